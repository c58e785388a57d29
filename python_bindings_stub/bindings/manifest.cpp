#include "badline/manifest.hpp"
#include "clips/key.hpp"

#include <nanobind/stl/map.h>

#include "audio/fingerprint.hpp"
#include "augment/clip_writer.hpp"
#include "base/fields.hpp"
#include "clip_list.hpp"
#include "clips/time_names.hpp"
#include "clips/times.hpp"
#include "convert.hpp"
#include "read/row.hpp"

namespace badline::python {
namespace {

/// Whether `move_times` would find anything there. Other fields may hold what is no JSON.
bool holds_times(nb::handle labels, bool is_item = false, int depth = 0) {
  if (depth > 100) return false;
  if (nb::isinstance<nb::list>(labels)) {
    // A list of numbers may be the audio itself.
    if (nb::len(labels) == 0 || PyNumber_Check(labels[0].ptr())) return false;
    for (const nb::handle item : labels) {
      if (holds_times(item, true, depth + 1)) return true;
    }
  } else if (nb::isinstance(labels, nb::module_::import_("collections.abc").attr("Mapping"))) {
    for (const nb::handle key : labels) {
      if (is_item && detail::names_a_time(nb::str(key).c_str())) return true;
      if (holds_times(labels[key], false, depth + 1)) return true;
    }
  }
  return false;
}

}  // namespace

void bind_manifest(nb::module_& module) {
  using Path = std::filesystem::path;
  nb::class_<ClipList>(module, "Clips")
      .def("__init__",
           [](ClipList* self, const Path& input, const Path& exclude, std::optional<int> channel,
              const std::map<std::string, std::string>& columns, bool allow_commands,
              const Path& audio_root, const Path& recordings, bool each_channel, int threads) {
             const ReadOptions options{.exclude = exclude,
                                       .channel = channel,
                                       .columns = columns,
                                       .allow_commands = allow_commands,
                                       .audio_root = audio_root,
                                       .recordings = recordings,
                                       .threads = threads,
                                       .each_channel = each_channel};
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
        detail::MadeClip made = without_gil(
            [&] { return detail::training_clip(graph, self.clips.at(index), epoch, clean); });
        return nb::make_tuple(to_array(std::move(made.audio.samples)),
                              to_array(std::move(made.clean)), to_python(made.fields));
      });

  module.def("require_fields", [](const Graph& graph, const nb::list& lists) {
    if (graph.recipe().fields().empty()) return;
    std::vector<Clip> all;
    for (const nb::handle list : lists) {
      const auto& clips = nb::cast<const ClipList&>(list).clips;
      all.insert(all.end(), clips.begin(), clips.end());
    }
    detail::require_fields(graph.recipe(), all);
  });
  module.attr("speaker_names") = detail::speaker_field.names;
  module.def(
      "holds_times", [](nb::handle labels) { return holds_times(labels); }, nb::arg().none());
  module.def("locates_audio", [](const std::string& name) {
    return detail::time_named(name) || detail::channel_field.rank(name) >= 0 ||
           detail::same_field_name(name, "channel");
  });
  module.def("load_row", [](const Path& path, nb::handle fields) {
    Value row = to_value(fields);
    Audio audio = without_gil([&] { return detail::load_row(path, std::move(row)); });
    return nb::make_tuple(to_array(std::move(audio.samples)), audio.sample_rate);
  });
  module.def("part_meant_by", [](nb::handle fields, std::size_t frames, int sample_rate) {
    const Segment part = detail::part_meant_by(to_value(fields), frames, sample_rate);
    const std::size_t start = std::llround(part.offset_s * sample_rate);
    return nb::make_tuple(
        start, part.duration_s ? start + std::llround(*part.duration_s * sample_rate) : frames);
  });
  module.def("moved_times",
             [](nb::handle labels, nb::handle steps, double output_s, double input_s) {
               const Trace trace{to_value(steps).list()};
               Value moved = to_value(labels);
               detail::move_times(moved, detail::times_after(trace, output_s, input_s));
               return to_python(moved);
             });
  module.def("degraded_fields",
             [](nb::handle fields, nb::handle steps, std::size_t size, int sample_rate) {
               const Output output{std::vector<float>(size), sample_rate, {to_value(steps).list()}};
               return to_python(degraded_fields({.row = to_value(fields).to_json()}, output));
             });
}

}  // namespace badline::python
