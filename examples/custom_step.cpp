// Adds a step of its own, which recipes then use like any other.
//   custom_step clip.wav crackly.wav
#include <badline/badline.hpp>
#include <iostream>

namespace {

void add_crackle(badline::StepContext& step) {
  const double chance = step.number("clicks_per_s") / step.sample_rate();
  badline::Random& random = step.random();
  int clicks = 0;
  for (float& sample : step.samples()) {
    if (!random.chance(chance)) continue;
    sample += static_cast<float>(random.uniform(-0.3, 0.3));
    ++clicks;
  }
  step.record("clicks", clicks);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw badline::UsageError("usage: custom_step INPUT OUTPUT");

  badline::register_step({.name = "crackle",
                          .summary = "Clicks, as from a loose contact.",
                          .parameters = {{.name = "clicks_per_s", .min = 0, .max = 1000}},
                          .apply = add_crackle});
  const badline::Graph graph(badline::Recipe::from_yaml(R"(
steps:
  - {type: crackle, clicks_per_s: {min: 5, max: 20}}
  - {type: g711}
)"));
  const badline::Output out = graph(badline::read_clips(argv[1]).front());
  badline::save(argv[2], out.audio, out.sample_rate);
  std::cout << out.trace.to_json() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
