#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "codecs/spandsp.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {

/// SpanDSP's concealment, for 8 kHz codecs that have none of their own. It must see every frame, of
/// 20 ms.
class NarrowbandConcealer {
 public:
  NarrowbandConcealer() { plc_init(&state_); }

  /// Passes on a decoded frame, blending it in if a loss came before it.
  void pass(std::span<std::int16_t> decoded, std::span<float> frame) {
    plc_rx(&state_, decoded.data(), static_cast<int>(decoded.size()));
    from_int16(decoded, frame.data());
  }

  void fill(std::span<float> frame) {
    // SpanDSP would straighten its ring buffer with a memcpy whose ends overlap.
    std::rotate(std::begin(state_.history), state_.history + std::exchange(state_.buf_ptr, 0),
                std::end(state_.history));
    std::array<std::int16_t, 160> made;
    plc_fillin(&state_, made.data(), static_cast<int>(made.size()));
    from_int16(made, frame.data());
  }

 private:
  plc_state_t state_{};
};

}  // namespace badline::detail
