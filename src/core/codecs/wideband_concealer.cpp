#include "codecs/wideband_concealer.hpp"

#include <algorithm>
#include <vector>

#include "dsp/conceal.hpp"

namespace badline::detail {

void WidebandConcealer::pass(std::span<float> frame) {
  if (gap_ > 0) mend(frame, false);
  gap_ = 0;
  remember(frame);
}

void WidebandConcealer::fill(std::span<float> frame) {
  if (gap_ == 0) std::copy_n(&played_[played_end_ - history], history, before_gap_.begin());
  gap_ = std::min(gap_, faded_out) + frame.size();
  mend(frame, true);
  remember(frame);
}

void WidebandConcealer::mend(std::span<float> frame, bool frame_is_lost) const {
  std::vector<float> line(before_gap_.begin(), before_gap_.end());
  line.resize(history + gap_);
  if (!frame_is_lost) line.insert(line.end(), frame.begin(), frame.end());
  conceal_gap(line, history, history + gap_, rate);
  std::ranges::copy(std::span(line).last(frame.size()), frame.begin());
}

void WidebandConcealer::remember(std::span<const float> frame) {
  if (played_end_ + frame.size() > played_.size()) {
    std::copy_n(&played_[played_end_ - history], history, played_.begin());
    played_end_ = history;
  }
  std::ranges::copy(frame, &played_[played_end_]);
  played_end_ += frame.size();
}

}  // namespace badline::detail
