#include "badline/loader.hpp"

#include "audio/fingerprint.hpp"
#include "clip_list.hpp"
#include "keywords.hpp"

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

void make_loader(Loader* self, const Graph& graph, const ClipList& list, nb::dict given) {
  const Keywords field{std::move(given)};
  LoaderOptions options;
  BADLINE_FIELDS(options.batch_size, options.batch_duration_s, options.buckets, options.shuffle,
                 options.rank, options.world_size, options.threads, options.prefetch,
                 options.skip_bad_clips, options.clean);
  const Progress progress = interruptible();
  without_gil([&] { new (self) Loader(graph, list.clips, options, progress); });
}

}  // namespace

void bind_loader(nb::module_& module) {
  nb::class_<BatchStream>(module, "BatchStream")
      .def("stop", &BatchStream::stop, WithoutGil())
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

  nb::class_<Loader>(module, "Loader")
      .def("__init__", make_loader)
      .def("__len__", &Loader::size)
      .def("fingerprint", &Loader::fingerprint)
      .def("audio_fingerprint", &Loader::audio_fingerprint, WithoutGil())
      .def("batches", &Loader::batches, WithoutGil());

  module.def("stamp_of_banks", stamp_of_banks, WithoutGil());
  module.def("stamp_of_files", stamp_of_files, WithoutGil());
}

}  // namespace badline::python
