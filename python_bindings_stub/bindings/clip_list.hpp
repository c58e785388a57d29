#pragma once

#include <span>
#include <vector>

#include "badline/augment.hpp"
#include "convert.hpp"

namespace badline::python {

/// Clips that stay in C++: as Python objects, each forked worker would come to own a copy of them.
struct ClipList {
  std::vector<Clip> clips;
};

/// From the keywords of badline.augment, and `input`.
AugmentOptions augment_options(nb::dict given);

/// The fields of each badline.ClipFailure, in order.
inline nb::list failure_tuples(std::span<const ClipFailure> failures) {
  nb::list tuples;
  for (const ClipFailure& each : failures) {
    tuples.append(nb::make_tuple(to_text(each.id), to_text(each.path), to_text(each.cause)));
  }
  return tuples;
}

/// The fields of a badline.AugmentSummary, in order.
inline nb::tuple summary_tuple(const AugmentSummary& summary) {
  return nb::make_tuple(summary.clips, summary.duration_s, failure_tuples(summary.failures),
                        summary.manifest, summary.shards_merged);
}

}  // namespace badline::python
