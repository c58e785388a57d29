#pragma once

#include <optional>

#include "badline/log_mel.hpp"
#include "badline/spec_augment.hpp"
#include "graph/document.hpp"

namespace badline::detail {

struct FeatureSettings {
  LogMel log_mel;
  std::optional<SpecAugmentOptions> spec_augment;
};

/// Reads and checks a recipe's `features`.
FeatureSettings read_features(const Node& map, int sample_rate);

}  // namespace badline::detail
