#include "audio/audio_writer.hpp"
#include "augment/clip_writer.hpp"
#include "clip_list.hpp"
#include "keywords.hpp"

namespace badline::python {
namespace {

/// `write(first, count)` gives what `write_clips` does for those of the clips.
std::vector<detail::WrittenClip> write_in_python(nb::handle write, std::size_t first,
                                                 std::size_t count) {
  const nb::gil_scoped_acquire acquired;
  std::vector<detail::WrittenClip> written;
  for (const nb::handle clip : write(first, count)) {
    written.push_back({from_text(clip[0]), from_text(clip[1]), nb::cast<double>(clip[2])});
  }
  return written;
}

nb::tuple augment_list(const Graph& graph, const ClipList& list,
                       const std::filesystem::path& folder, const nb::dict& given,
                       const std::optional<nb::callable>& report,
                       const std::optional<nb::callable>& write) {
  AugmentOptions options = augment_options(given);
  if (report) options.progress = interruptible(*report);
  const auto elsewhere = [&](std::span<const Clip> own) {
    return write_in_python(*write, own.data() - list.clips.data(), own.size());
  };
  const AugmentSummary summary = without_gil([&] {
    return write ? detail::augment_through(elsewhere, graph, list.clips, folder, options)
                 : augment(graph, list.clips, folder, options);
  });
  return summary_tuple(summary);
}

}  // namespace

AugmentOptions augment_options(nb::dict given) {
  const Keywords field{std::move(given)};
  AugmentOptions options{
      .shard = Shard::parse(field.get<std::string>("shard", "0/1")),
      .format = detail::audio_format_named(field.get<std::string>("format")),
      .progress = interruptible(),
      .manifest_format = manifest_format_named(field.get<std::string>("manifest_format", "nemo"))};
  BADLINE_FIELDS(options.epoch, options.threads, options.overwrite, options.input, options.copies,
                 options.clean);
  return options;
}

void bind_writing(nb::module_& module) {
  module.def("augment", augment_list);
  module.def("write_clips", [](const Graph& graph, const ClipList& list, std::size_t first,
                               std::size_t count, const std::filesystem::path& folder,
                               const nb::dict& given) {
    const AugmentOptions options = augment_options(given);
    if (first + count > list.clips.size()) throw nb::index_error();
    const auto part = std::span(list.clips).subspan(first, count);
    nb::list written;
    for (const auto& clip :
         without_gil([&] { return detail::write_clips(graph, part, folder, options); })) {
      written.append(nb::make_tuple(to_text(clip.row), to_text(clip.cause), clip.duration_s));
    }
    return written;
  });
}

}  // namespace badline::python
