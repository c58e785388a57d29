#include "badline/graph.hpp"
#include "base/fail.hpp"
#include "features/shared.hpp"
#include "graph/plan.hpp"

namespace badline {

const LogMel& Graph::log_mel() const {
  const auto& settings = recipe_.plan().features;
  if (!settings) {
    detail::fail("the recipe has no features; add, for example, features: {{log_mel: {{}}}}");
  }
  return settings->log_mel;
}

std::optional<SpecAugment> Graph::spec_augment() const {
  const auto& settings = recipe_.plan().features;
  if (!settings || !settings->spec_augment) return std::nullopt;
  return SpecAugment(*settings->spec_augment, options_.seed);
}

Features Graph::features(std::span<const float> padded, std::span<const std::int64_t> lengths,
                         std::span<const std::string> ids, const FeatureOptions& options) const {
  detail::require_count("ids", ids.size(), static_cast<std::int64_t>(lengths.size()));
  Features made = log_mel()(padded, lengths, options);
  if (const auto masks = spec_augment()) (*masks)(made, ids, options.epoch, options.threads);
  return made;
}

}  // namespace badline
