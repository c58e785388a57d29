#include "badline/dialogue.hpp"

#include "clip_list.hpp"
#include "keywords.hpp"

namespace badline::python {
namespace {

void make_dialogues(Dialogues* self, const ClipList& list, nb::dict given) {
  const Keywords field{std::move(given)};
  DialogueOptions options{.progress = interruptible()};
  BADLINE_FIELDS(options.seed, options.epoch, options.count, options.duration_s, options.speakers,
                 options.overlap, options.min_pause_s, options.max_pause_s, options.graphs,
                 options.sample_rate, options.threads);
  without_gil([&] { new (self) Dialogues(list.clips, options); });
}

}  // namespace

void bind_dialogue(nb::module_& module) {
  nb::class_<Dialogues>(module, "Dialogues")
      .def("__init__", make_dialogues)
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
           [](const Dialogues& self, const std::filesystem::path& folder, const nb::dict& given) {
             const AugmentOptions options = augment_options(given);
             return summary_tuple(without_gil([&] { return self.write(folder, options); }));
           });
}

}  // namespace badline::python
