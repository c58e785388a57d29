#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "badline/error.hpp"
#include "badline/features.hpp"
#include "convert.hpp"

// Arrays as the feature bindings take them. None is ever converted: a copy would lose an edit.
namespace badline::python {

using AnyArray = nb::ndarray<nb::ro>;
using WritableArray = nb::ndarray<>;
using HostLengths = std::optional<std::vector<std::int64_t>>;

template <class Array>
bool is_dense(const Array& array, std::initializer_list<int> axes_inner_first) {
  std::int64_t step = 1;
  for (const int axis : axes_inner_first) {
    if (array.shape(axis) > 1 && array.stride(axis) != step) return array.size() == 0;
    step *= static_cast<std::int64_t>(array.shape(axis));
  }
  return true;
}

/// The shape in memory of a batch, or of one clip, whose last axis is mels or else frames. A
/// transposed view is a dense array in the other layout.
template <class Array>
FeatureShape feature_shape(const Array& array, bool mels_last) {
  const int last = static_cast<int>(array.ndim()) - 1;
  if (last != 1 && last != 2) throw UsageError("features must have 2 or 3 axes");
  const int mel_axis = mels_last ? last : last - 1;
  const int frame_axis = mels_last ? last - 1 : last;
  const auto runs_along = [&](int inner, int outer) {
    return last == 1 ? is_dense(array, {inner, outer}) : is_dense(array, {inner, outer, 0});
  };
  const bool transposed = !runs_along(last, last - 1);
  if (transposed && !runs_along(last - 1, last)) {
    throw UsageError(
        "these features have gaps in memory, so they cannot be changed in place; leave in_place "
        "off, or make them contiguous first");
  }
  return {last == 1 ? 1 : static_cast<std::int64_t>(array.shape(0)),
          static_cast<std::int64_t>(array.shape(mel_axis)),
          static_cast<std::int64_t>(array.shape(frame_axis)),
          mels_last != transposed ? Layout::frames_mels : Layout::mels_frames};
}

}  // namespace badline::python
