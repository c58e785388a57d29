#include "badline/stream.hpp"

#include <atomic>

#include "base/fail.hpp"
#include "clip_key.hpp"
#include "convert.hpp"

namespace badline::python {
namespace {

/// The memory of a flat float32 array. The buffer protocol costs a fraction of what nanobind's
/// arrays do, which counts when a frame is a microsecond's work.
class FloatBuffer {
 public:
  FloatBuffer(nb::handle array, int flags) {
    if (PyObject_GetBuffer(array.ptr(), &view_, flags) != 0) throw nb::python_error();
  }
  FloatBuffer(const FloatBuffer&) = delete;
  FloatBuffer& operator=(const FloatBuffer&) = delete;
  ~FloatBuffer() { PyBuffer_Release(&view_); }

  std::span<float> samples() const {
    return {static_cast<float*>(view_.buf), view_.len / sizeof(float)};
  }

 private:
  Py_buffer view_;
};

/// A stream works without the GIL, so nothing else keeps two threads from being in it at once.
struct GuardedStream {
  Stream stream;
  std::atomic<bool> in_use = false;
};

/// One thread's turn with a stream. A second is refused, since frames need an order.
class Turn {
 public:
  explicit Turn(GuardedStream& guarded) : guarded_(guarded) {
    if (!guarded.in_use.exchange(true, std::memory_order_acquire)) return;
    detail::fail("another thread is using this stream; use it from one thread at a time");
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() { guarded_.in_use.store(false, std::memory_order_release); }

  Stream* operator->() const { return &guarded_.stream; }

 private:
  GuardedStream& guarded_;
};

}  // namespace

void bind_stream(nb::module_& module) {
  nb::class_<GuardedStream>(module, "Stream")
      .def("__init__",
           [](GuardedStream* self, const Graph& graph, int sample_rate, const nb::tuple& key,
              double speech_level_dbov, int output_rate, bool pad_start) {
             const ClipKey clip = clip_key_of(key);
             const StreamOptions options{speech_level_dbov, output_rate, pad_start};
             new (self) GuardedStream{
                 without_gil([&] { return graph.stream(sample_rate, clip, options); })};
           })
      // `new_array(size, dtype)` is NumPy's `empty`.
      .def("process",
           [](GuardedStream& self, nb::handle frame, nb::handle new_array, nb::handle dtype) {
             const Turn stream(self);
             const FloatBuffer input(frame, PyBUF_SIMPLE);
             nb::object array = new_array(stream->output_size(input.samples().size()), dtype);
             const FloatBuffer output(array, PyBUF_WRITABLE);
             const std::size_t size = without_gil(
                 [&] { return stream->process(input.samples(), output.samples()).size(); });
             if (size < output.samples().size()) array = array[nb::slice(size)];
             return array;
           })
      .def("output_size",
           [](GuardedStream& self, std::size_t size) { return Turn(self)->output_size(size); })
      .def("finish",
           [](GuardedStream& self) {
             const Turn stream(self);
             return to_array(without_gil([&] { return stream->finish(); }));
           })
      .def("trace", [](GuardedStream& self) { return to_python(Turn(self)->trace().steps); })
      .def("latency", [](const GuardedStream& self) { return self.stream.latency(); })
      .def("sample_rate", [](const GuardedStream& self) { return self.stream.sample_rate(); });
}

}  // namespace badline::python
