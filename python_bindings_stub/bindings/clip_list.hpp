#pragma once

#include <span>
#include <vector>

#include "badline/manifest.hpp"
#include "convert.hpp"

namespace badline::python {

/// Clips that stay in C++: as Python objects, each forked worker would come to own a copy of them.
struct ClipList {
  std::vector<Clip> clips;
};

/// The fields of each badline.ClipFailure, in order.
inline nb::list failure_tuples(std::span<const ClipFailure> failures) {
  nb::list tuples;
  for (const ClipFailure& each : failures) {
    tuples.append(nb::make_tuple(to_text(each.id), to_text(each.path), to_text(each.cause)));
  }
  return tuples;
}

}  // namespace badline::python
