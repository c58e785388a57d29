#include "badline/loader.hpp"

#include "clip_list.hpp"
#include "convert.hpp"

namespace badline::python {

void bind_loader(nb::module_& module) {
  nb::class_<BatchStream>(module, "BatchStream")
      .def("stop", &BatchStream::stop, nb::call_guard<nb::gil_scoped_release>())
      .def("next", [](BatchStream& self) -> nb::object {
        const Progress progress = interruptible();
        std::optional<Batch> batch = without_gil([&] { return self.next(progress); });
        if (!batch) return nb::none();
        nb::object audio = to_array(std::move(batch->audio), {batch->size(), batch->width});
        return nb::make_tuple(audio, to_array(std::move(batch->lengths)), to_python(batch->fields),
                              failure_tuples(batch->failures));
      });

  nb::class_<Loader>(module, "Loader")
      .def("__init__",
           [](Loader* self, const Graph& graph, const ClipList& list, std::size_t batch_size,
              double batch_duration_s, std::size_t buckets, bool shuffle, std::size_t rank,
              std::size_t world_size, int threads, std::size_t prefetch, bool skip_bad_clips) {
             const LoaderOptions options{batch_size,    batch_duration_s, buckets, shuffle,
                                         rank,          world_size,       threads, prefetch,
                                         skip_bad_clips};
             const Progress progress = interruptible();
             without_gil([&] { new (self) Loader(graph, list.clips, options, progress); });
           })
      .def("__len__", &Loader::size)
      .def("fingerprint", &Loader::fingerprint)
      .def("batches", &Loader::batches, nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace badline::python
