// What every binding file shares. Bindings are private and plain: the modules of the package give
// them keywords, defaults and documentation.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "badline/progress.hpp"
#include "badline/value.hpp"

namespace badline::python {
namespace nb = nanobind;

/// Makes each kind of Error arrive as the classes of badline.errors.
void translate_errors();

/// Text that may not be UTF-8, such as a file name, in the form that os.fsdecode gives.
nb::str to_text(std::string_view text);
std::string from_text(nb::handle text);

/// None, bool, int, float, str, list and dict.
nb::object to_python(const Value& value);
nb::list to_python(const Value::List& values);
/// Also takes tuples, other mappings, paths and NumPy's scalars. Throws UsageError at the rest.
Value to_value(nb::handle object);

/// An argument that badline._arrays.as_samples has prepared. It is never copied.
using Samples = nb::ndarray<const float, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

inline std::span<const float> span_of(const Samples& samples) {
  return {samples.data(), samples.size()};
}

/// A NumPy array that takes over `values` without copying them. With no `shape` it is flat.
template <class Number>
nb::object to_array(std::vector<Number> values, std::initializer_list<std::size_t> shape = {}) {
  using Vector = std::vector<Number>;
  using Array = nb::ndarray<nb::numpy, Number>;
  auto held = std::make_unique<Vector>(std::move(values));
  const nb::capsule owner(held.get(),
                          [](void* vector) noexcept { delete static_cast<Vector*>(vector); });
  Vector& kept = *held.release();
  return (shape.size() == 0 ? Array(kept.data(), {kept.size()}, owner)
                            : Array(kept.data(), shape, owner))
      .cast();
}

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

/// Runs `work`, which must not touch Python, while other Python threads go on.
template <class Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release released;
  return work();
}

/// For a job that runs without the GIL: lets Ctrl-C stop it, and calls `callback(done, total)`
/// unless that is None, 20 times a second at most and at the end. What either raises ends the job
/// and reaches the caller. `callback` must outlive the job.
Progress interruptible(nb::handle callback = nb::none());

}  // namespace badline::python
