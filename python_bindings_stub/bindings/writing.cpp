#include "augment/clip_writer.hpp"
#include "clip_list.hpp"
#include "convert.hpp"

namespace badline::python {
namespace {

nb::bytes bytes_of(const std::string& text) { return nb::bytes(text.data(), text.size()); }

std::string string_of(nb::handle object) {
  const auto bytes = nb::cast<nb::bytes>(object);
  return {bytes.c_str(), bytes.size()};
}

/// `write(first, count)` gives what `write_clips` does for those of the clips.
std::vector<detail::WrittenClip> write_in_python(nb::handle write, std::size_t first,
                                                 std::size_t count) {
  const nb::gil_scoped_acquire acquired;
  std::vector<detail::WrittenClip> written;
  for (const nb::handle clip : write(first, count)) {
    written.push_back({string_of(clip[0]), string_of(clip[1]), nb::cast<double>(clip[2])});
  }
  return written;
}

nb::tuple augment_list(const Graph& graph, const ClipList& list,
                       const std::filesystem::path& folder, AugmentOptions options,
                       const std::optional<nb::callable>& report,
                       const std::optional<nb::callable>& write) {
  options.progress = report ? interruptible(*report) : interruptible();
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

void bind_writing(nb::module_& module) {
  nb::class_<AugmentOptions>(module, "Options")
      .def("__init__",
           [](AugmentOptions* self, std::uint64_t epoch, int threads, std::string_view shard,
              AudioFormat format, bool overwrite, const std::filesystem::path& input,
              std::size_t copies, std::string_view manifest_format, bool clean) {
             new (self) AugmentOptions{.epoch = epoch,
                                       .threads = threads,
                                       .shard = Shard::parse(shard),
                                       .format = format,
                                       .overwrite = overwrite,
                                       .input = input,
                                       .copies = copies,
                                       .manifest_format = manifest_format_named(manifest_format),
                                       .clean = clean};
           });
  module.def("augment", augment_list);
  module.def("write_clips", [](const Graph& graph, const ClipList& list, std::size_t first,
                               std::size_t count, const std::filesystem::path& folder,
                               const AugmentOptions& options) {
    if (first + count > list.clips.size()) throw nb::index_error();
    const auto part = std::span(list.clips).subspan(first, count);
    nb::list written;
    for (const auto& clip :
         without_gil([&] { return detail::write_clips(graph, part, folder, options); })) {
      written.append(nb::make_tuple(bytes_of(clip.row), bytes_of(clip.cause), clip.duration_s));
    }
    return written;
  });
}

}  // namespace badline::python
