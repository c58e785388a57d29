#include "steps/event.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "dsp/levels.hpp"
#include "steps/mixing.hpp"

namespace badline::detail {

Value::Map draw_event(DrawContext& step, const Excerpt& excerpt, double duration_s, double place) {
  const double rate = step.sample_rate();
  const std::size_t size = step.samples().size();
  const std::size_t count = std::min<std::size_t>(std::llround(duration_s * rate), size);
  const std::size_t start = std::llround(place * static_cast<double>(size - count));
  Value::Map event = excerpt.liveliest(count, step.random()).describe();
  event.emplace_back("start_s", static_cast<double>(start) / rate);
  event.emplace_back("end_s", static_cast<double>(start + count) / rate);
  return event;
}

void add_event(StepContext& step, const Bank& bank, const Value& event, float gain) {
  const double start_s = event.at("start_s").number();
  const double end_s = event.at("end_s").number();
  if (!(start_s >= 0 && start_s <= end_s && end_s < 1e9)) {
    fail("start_s is {} and end_s is {}, which is no stretch of time", start_s, end_s);
  }
  const int rate = step.sample_rate();
  std::vector<float>& samples = step.samples();
  const auto index = [&](double time_s) {
    return std::min<std::size_t>(std::llround(time_s * rate), samples.size());
  };
  std::vector<float> sound(index(end_s) - index(start_s));
  Excerpt::recall(bank, event, rate).add_to(sound, 1, {});
  remove_offset(sound);
  add_burst(step, index(start_s), sound, gain, rate / 200);
}

}  // namespace badline::detail
