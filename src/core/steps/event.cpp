#include "steps/event.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "dsp/levels.hpp"
#include "steps/mixing.hpp"

namespace badline::detail {
namespace {

Burst burst_of(const StepContext& step, const Bank& bank, const Value& event, std::size_t size,
               float gain) {
  std::vector<float> sound(size);
  Excerpt::recall(bank, event, step.sample_rate()).add_to(sound, 1, {});
  remove_offset(sound);
  return {step, std::move(sound), gain, static_cast<std::size_t>(step.sample_rate() / 200)};
}

/// Each period's event is drawn from its number, so there is no state but the time.
struct EndlessEvents {
  void operator()(std::span<float> samples) {
    const auto end = static_cast<double>(now + samples.size());
    const double earliest = std::floor((static_cast<double>(now) - size) / period);
    for (auto i = static_cast<std::uint64_t>(std::max(0.0, earliest)); i * period < end; ++i) {
      Random random(derive_seed(seed, i));
      const double span = i == 0 ? std::min(period, first_period) : period;
      const double start = i * period + random.uniform() * (size <= span ? span - size : span);
      const Burst& burst = (*pool)[random.below(pool->size())];
      burst.add_to(samples, std::llround(start) - static_cast<std::ptrdiff_t>(now));
    }
    now += samples.size();
  }

  std::shared_ptr<const std::vector<Burst>> pool;
  std::uint64_t seed;
  double size;  ///< In samples, as the periods are.
  double period;
  double first_period;
  std::size_t now = 0;
};

}  // namespace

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
  burst_of(step, bank, event, index(end_s) - index(start_s), gain)
      .add_to(samples, static_cast<std::ptrdiff_t>(index(start_s)));
}

void draw_event_pool(DrawContext& step, double duration_s,
                     const std::function<void(std::size_t, const ExcerptTaker&)>& draw) {
  const std::size_t size = std::llround(duration_s * step.sample_rate());
  Value::List pool;
  draw(std::lround(std::clamp(60 / duration_s, 2.0, 24.0)), [&](const Excerpt& excerpt) {
    pool.emplace_back(excerpt.liveliest(size, step.random()).describe());
  });
  step.record("pool", std::move(pool));
}

void add_events_for_ever(StepContext& step, const Bank& bank, double duration_s, double period_s,
                         float gain) {
  const double rate = step.sample_rate();
  const double size = std::round(duration_s * rate);
  auto pool = std::make_shared<std::vector<Burst>>();
  for (const Value& event : step.values().at("pool").list()) {
    pool->push_back(burst_of(step, bank, event, static_cast<std::size_t>(size), gain));
  }
  constexpr double never_s = 1e9;
  step.run(EndlessEvents{std::move(pool), step.random().bits(), size,
                         std::min(period_s, never_s) * rate,
                         static_cast<double>(step.view().size())});
}

}  // namespace badline::detail
