#include "badline/loader.hpp"

#include "audio/fingerprint.hpp"
#include "clip_list.hpp"
#include "convert.hpp"

namespace badline::python {
namespace {

std::string stamp_of_banks(const Graph& graph) {
  detail::Fingerprint all;
  for (const Bank& bank : {graph.options().noise, graph.options().speech, graph.options().rirs}) {
    all.add(detail::stamp_of_clips(clips_of(bank)));
  }
  return all.hex();
}

/// None if one of them is not a local file.
std::optional<std::string> stamp_of_files(const std::vector<std::filesystem::path>& paths) {
  detail::Fingerprint all;
  for (const std::filesystem::path& path : paths) {
    const std::uint64_t stamp = detail::stamp_of({.path = path});
    if (stamp == 0) return std::nullopt;
    all.add(std::to_string(stamp));
  }
  return all.hex();
}

}  // namespace

void bind_loader(nb::module_& module) {
  nb::class_<BatchStream>(module, "BatchStream")
      .def("stop", &BatchStream::stop, nb::call_guard<nb::gil_scoped_release>())
      .def("next", [](BatchStream& self) -> nb::object {
        const Progress progress = interruptible();
        std::optional<Batch> batch = without_gil([&] { return self.next(progress); });
        if (!batch) return nb::none();
        nb::object audio = to_array(std::move(batch->audio), {batch->size(), batch->width});
        const std::size_t clean_rows = batch->clean.empty() ? 0 : batch->size();
        nb::object clean = to_array(std::move(batch->clean), {clean_rows, batch->width});
        return nb::make_tuple(audio, clean, to_array(std::move(batch->lengths)),
                              to_python(batch->fields), failure_tuples(batch->failures));
      });

  using namespace nb::literals;
  nb::class_<Loader>(module, "Loader")
      .def(
          "__init__",
          [](Loader* self, const Graph& graph, const ClipList& list, std::size_t rank,
             std::size_t world_size, std::size_t batch_size, double batch_duration_s,
             std::size_t buckets, bool shuffle, int threads, std::size_t prefetch,
             bool skip_bad_clips, bool clean) {
            const LoaderOptions options{
                batch_size, batch_duration_s, buckets,  shuffle,        rank,
                world_size, threads,          prefetch, skip_bad_clips, clean};
            const Progress progress = interruptible();
            without_gil([&] { new (self) Loader(graph, list.clips, options, progress); });
          },
          "graph"_a, "clips"_a, "rank"_a, "world_size"_a, "batch_size"_a, "batch_duration_s"_a,
          "buckets"_a, "shuffle"_a, "threads"_a, "prefetch"_a, "skip_bad_clips"_a, "clean"_a)
      .def("__len__", &Loader::size)
      .def("fingerprint", &Loader::fingerprint)
      .def("audio_fingerprint", &Loader::audio_fingerprint,
           nb::call_guard<nb::gil_scoped_release>())
      .def("batches", &Loader::batches, nb::call_guard<nb::gil_scoped_release>());

  module.def("stamp_of_banks", stamp_of_banks, nb::call_guard<nb::gil_scoped_release>());
  module.def("stamp_of_files", stamp_of_files, nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace badline::python
