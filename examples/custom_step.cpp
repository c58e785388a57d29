// Adds a step of its own, which recipes then use like any other, on clips and in streams.
//   custom_step clip.wav crackly.wav
#include <badline/badline.hpp>
#include <iostream>

namespace {

// A kernel takes audio a piece at a time and keeps its own state, so it serves both.
class Crackle : public badline::Kernel {
 public:
  Crackle(double chance, badline::Random random) : chance_(chance), random_(random) {}

  void process(std::span<float> samples) override {
    for (float& sample : samples) {
      if (!random_.chance(chance_)) continue;
      sample += static_cast<float>(random_.uniform(-0.3, 0.3));
      ++clicks_;
    }
  }
  badline::Value::Map measurements() const override { return {{"clicks", clicks_}}; }

 private:
  double chance_;
  badline::Random random_;
  int clicks_ = 0;
};

void add_crackle(badline::StepContext& step) {
  const double chance = step.number("clicks_per_s") / step.sample_rate();
  step.run([&] { return std::make_unique<Crackle>(chance, step.random()); });
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw badline::UsageError("usage: custom_step INPUT OUTPUT");

  badline::register_step({.name = "crackle",
                          .summary = "Clicks, as from a loose contact.",
                          .parameters = {{.name = "clicks_per_s", .min = 0, .max = 1000}},
                          .apply = add_crackle,
                          .streams = true});
  const badline::Graph graph(badline::Recipe::from_yaml(R"(
steps:
  - {type: gain, gain_db: -6}
  - {type: crackle, clicks_per_s: {min: 5, max: 20}}
  - {type: g711}
)"));
  const badline::Audio clip = badline::load(argv[1]);
  const badline::Output out = graph(clip.samples, clip.sample_rate, {.id = "call-7"});
  badline::save(argv[2], out.audio, out.sample_rate);
  std::cout << out.trace.to_json() << '\n';

  badline::Stream stream = graph.stream(clip.sample_rate, {.id = "call-7"});
  std::vector<float> live = stream.process(clip.samples);
  for (const float sample : stream.finish()) live.push_back(sample);
  std::cout << "A stream gave " << (live == out.audio ? "the same" : "other") << " audio.\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
