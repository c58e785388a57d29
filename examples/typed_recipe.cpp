// Builds a recipe in code, and runs it on samples in memory. It needs only badline::core.
#include <badline/steps.hpp>
#include <cmath>
#include <iostream>

namespace steps = badline::steps;
using badline::choice;
using badline::range;

int main() try {
  std::vector<float> samples(16000);
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = 0.1F * std::sin(0.2F * i);

  const badline::Output phone = badline::apply(steps::G711{.law = "a"}, samples, 16000);

  const badline::Recipe recipe(16000, {steps::Speed{.factor = choice(0.9, 1.0, 1.1)},
                                       steps::Noise{.snr_db = range(10, 30), .p = 0.5},
                                       steps::Opus{.bitrate_kbps = 8, .loss = {{.rate = 0.03}}}});
  const std::vector<badline::BankEntry> noises = {{"whine", {phone.audio, 16000}}};
  const badline::Graph graph(recipe, {.seed = 7, .noise = badline::Bank(noises)});

  std::vector<float> buffer(2 * samples.size());
  const badline::OutputView out = graph(samples, 16000, {.id = "clip-17"}, buffer);

  for (const badline::Value& step : out.trace.steps)
    std::cout << "ran " << step.at("type").string() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
