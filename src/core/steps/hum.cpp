#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "dsp/vector_math.hpp"
#include "steps/mixing.hpp"

namespace badline::detail {
namespace {

/// As many samples as the hum takes to repeat exactly.
std::vector<float> hum_cycle(int frequency_hz, int harmonics, int rate, Random& random) {
  constexpr double turn = 2 * std::numbers::pi;
  struct Oscillator {
    double now;
    double before;
    double twice_cosine;
  };
  std::vector<Oscillator> oscillators;
  for (int k = 1; k <= harmonics && 2 * k * frequency_hz < rate; ++k) {
    const double phase = random.uniform(0, turn);
    const double advance = turn * k * frequency_hz / rate;
    oscillators.push_back(
        {std::sin(phase) / k, std::sin(phase - advance) / k, 2 * std::cos(advance)});
  }
  std::vector<float> cycle(rate / std::gcd(rate, frequency_hz));
  for (float& sample : cycle) {
    double sum = 0;
    for (Oscillator& each : oscillators) {
      sum += each.now;
      each = {each.twice_cosine * each.now - each.before, each.now, each.twice_cosine};
    }
    sample = static_cast<float>(sum);
  }
  return cycle;
}

class Cycle : public Sound {
 public:
  explicit Cycle(std::vector<float> samples) : samples_(std::move(samples)) {}
  std::span<const float> next() override { return samples_; }

 private:
  std::vector<float> samples_;
};

void apply_hum(StepContext& step) {
  const std::vector<float> cycle = hum_cycle(
      step.integer("frequency_hz"), step.integer("harmonics"), step.sample_rate(), step.random());
  const SoundFactory make = [&] { return std::make_unique<Cycle>(cycle); };
  if (step.is_live() || !mixes_plainly(step)) return mix_at_snr(step, make, 8 * step.sample_rate());
  const std::span<float> samples = step.samples();
  const std::size_t whole_cycles = samples.size() / cycle.size();
  const std::span<const float> rest(cycle.data(), samples.size() % cycle.size());
  const float gain = gain_for_snr(
      step, static_cast<double>(whole_cycles) * sum_of_squares(cycle) + sum_of_squares(rest));
  Player(make()).add_to(samples, gain);
}

}  // namespace

StepType hum_step() {
  return {.name = "hum",
          .summary = "Adds mains hum, whose harmonics fall by 6 dB per octave.",
          .parameters = with_snr({{.name = "frequency_hz",
                                   .help = "The mains frequency.",
                                   .kind = Parameter::Kind::integer,
                                   .min = 10,
                                   .max = 1000,
                                   .default_value = Value::Map{{"choice", Value::List{50, 60}}}},
                                  {.name = "harmonics",
                                   .help = "How many multiples of it sound, counting itself.",
                                   .kind = Parameter::Kind::integer,
                                   .min = 1,
                                   .max = 100,
                                   .default_value = 10}}),
          .apply = apply_hum,
          .streams = true};
}

}  // namespace badline::detail
