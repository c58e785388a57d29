#include "badline/dialogue.hpp"

#include "clip_list.hpp"
#include "convert.hpp"

namespace badline::python {

void bind_dialogue(nb::module_& module) {
  nb::class_<Dialogues>(module, "Dialogues")
      .def(
          "__init__",
          [](Dialogues* self, const ClipList& list, std::uint64_t seed, std::uint64_t epoch,
             std::size_t count, double duration_s, int speakers, double overlap, double min_pause_s,
             double max_pause_s, const std::vector<Graph>& graphs, int sample_rate, int threads) {
            const DialogueOptions options{seed,     epoch,       count,       duration_s,
                                          speakers, overlap,     min_pause_s, max_pause_s,
                                          graphs,   sample_rate, threads,     interruptible()};
            new (self) Dialogues(without_gil([&] { return Dialogues(list.clips, options); }));
          })
      .def("__len__", &Dialogues::size)
      .def("mix",
           [](const Dialogues& self, std::size_t index) {
             Dialogue dialogue = without_gil([&] { return self[index]; });
             return nb::make_tuple(to_array(std::move(dialogue.audio.samples)),
                                   dialogue.audio.sample_rate, to_python(dialogue.fields));
           })
      .def("failures", [](const Dialogues& self) { return failure_tuples(self.failures()); })
      .def("unused",
           [](const Dialogues& self) {
             return to_python(Value::List(self.unused().begin(), self.unused().end()));
           })
      .def("write",
           [](const Dialogues& self, const std::filesystem::path& folder, AugmentOptions options) {
             options.progress = interruptible();
             return summary_tuple(without_gil([&] { return self.write(folder, options); }));
           });
}

}  // namespace badline::python
