#include "badline/manifest.hpp"

#include <nanobind/stl/map.h>

#include "audio/fingerprint.hpp"
#include "badline/augment.hpp"
#include "clip_list.hpp"
#include "convert.hpp"
#include "loader/example.hpp"

namespace badline::python {

void bind_manifest(nb::module_& module) {
  using Path = std::filesystem::path;
  nb::class_<ClipList>(module, "Clips")
      .def("__init__",
           [](ClipList* self, const Path& input, const Path& exclude, std::optional<int> channel,
              const std::map<std::string, std::string>& columns, bool allow_commands,
              const Path& audio_root, const Path& recordings, int threads) {
             const ReadOptions options{.exclude = exclude,
                                       .channel = channel,
                                       .columns = columns,
                                       .allow_commands = allow_commands,
                                       .audio_root = audio_root,
                                       .recordings = recordings,
                                       .threads = threads};
             new (self) ClipList{without_gil([&] { return read_clips(input, options); })};
           })
      .def("__len__", [](const ClipList& self) { return self.clips.size(); })
      .def("fingerprint",
           [](const ClipList& self) { return detail::fingerprint_of_ids(self.clips); })
      .def("describe",
           [](const ClipList& self, std::size_t index) {
             const Clip& clip = self.clips.at(index);
             return nb::make_tuple(to_text(clip.id), to_text(clip.path), clip.segment.offset_s,
                                   to_text(clip.speaker), to_python(clip.fields()),
                                   to_python(clip.text ? Value(*clip.text) : Value()));
           })
      .def("load",
           [](const ClipList& self, std::size_t index) {
             Audio audio = without_gil([&] { return load(self.clips.at(index)); });
             return nb::make_tuple(to_array(std::move(audio.samples)), audio.sample_rate);
           })
      .def("degrade", [](const ClipList& self, std::size_t index, const Graph& graph,
                         std::uint64_t epoch, bool clean) {
        detail::TrainingExample example = without_gil(
            [&] { return detail::make_example(graph, self.clips.at(index), epoch, clean); });
        return nb::make_tuple(to_array(std::move(example.audio)),
                              to_array(std::move(example.clean)), to_python(example.fields));
      });

  module.def("degraded_fields",
             [](nb::handle fields, nb::handle steps, std::size_t size, int sample_rate) {
               const Output output{std::vector<float>(size), sample_rate, {to_value(steps).list()}};
               return to_python(degraded_fields({.row = to_value(fields).to_json()}, output));
             });
}

}  // namespace badline::python
