#pragma once

#include <memory>
#include <string_view>
#include <vector>

namespace badline::detail {

struct StandardFilter {
  std::vector<float> taps;  ///< An odd number, symmetric.

  std::size_t bytes() const { return taps.size() * sizeof(float); }
};

/// A handset's sending response ("irs", "modified_irs", "msin" or "p341"), or a weighting ("a" or
/// "telephone"). Each has 0 dB at 1 kHz.
std::shared_ptr<const StandardFilter> standard_filter(std::string_view name, int sample_rate);

}  // namespace badline::detail
