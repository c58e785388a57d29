#include "dsp/line_filter.hpp"

#include <algorithm>

#include "base/cache.hpp"
#include "dsp/filter_design.hpp"
#include "dsp/polyphase.hpp"

namespace badline::detail {

void filter_as_phone_line(std::span<float> samples) {
  static auto& by_width = *new Cache<std::size_t, Polyphase>(std::size_t{1} << 20);
  const auto filter = by_width.get(polyphase_lanes(), [] {
    constexpr double rate = 8000;
    return Polyphase(band_taps({60 / rate, 300 / rate, 3400 / rate, 3800 / rate, 36}));
  });
  AlignedFloats filtered(samples.size());
  filter->apply(zero_padded(samples), filtered.span());
  std::ranges::copy(filtered.span(), samples.begin());
}

}  // namespace badline::detail
