#include "badline/steps.hpp"
#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace {

TEST(TypedRecipe, IsTheRecipeThatYamlGives) {
  const Recipe typed(
      8000,
      {steps::Speed{.factor = choice(0.9, 1.0, 1.1), .p = 0.5},
       steps::OneOf{{steps::G711{.law = choice("mu", "a"), .weight = 2},
                     steps::Opus{.bitrate_kbps = range(6, 12), .loss = {{.rate = 0.1}}}}}},
      steps::Features{.log_mel = {.mels = 40}});
  const Recipe written = Recipe::from_yaml(R"(
sample_rate: 8000
steps:
  - {type: speed, factor: {choice: [0.9, 1.0, 1.1]}, p: 0.5}
  - type: one_of
    steps:
      - {type: g711, law: {choice: [mu, a]}, weight: 2}
      - {type: opus, bitrate_kbps: {min: 6, max: 12}, loss: {rate: 0.1}}
features: {log_mel: {mels: 40}}
)");
  EXPECT_EQ(typed.definition(), written.definition());
  EXPECT_ERROR(Recipe(16000, {steps::Speed{.factor = 99}}), "factor: is 99");
}

template <class Typed>
concept HasBitrate = requires {
  Typed{.bitrate = 8};
};
template <class Complexity>
concept IsComplexity = requires(Complexity given) {
  steps::Opus{.bitrate_kbps = 8, .complexity = given};
};

static_assert(!HasBitrate<steps::Opus>);
static_assert(IsComplexity<int> && IsComplexity<Drawn<int>>);
static_assert(!IsComplexity<double> && !IsComplexity<bool> && !IsComplexity<const char*>);
static_assert(!std::is_default_constructible_v<steps::Speed>);

TEST(Apply, RunsOneStepAtTheAudiosRate) {
  const Samples input = tone(440, 44100);
  const Output out = badline::apply(steps::Gain{.gain_db = -6}, input, 44100);
  EXPECT_EQ(out.sample_rate, 44100);
  EXPECT_NEAR(power_db(out.audio) - power_db(input), -6, 1e-3);
}

TEST(Apply, DrawsAnewForOtherSamplesOnly) {
  const auto trace_of = [](double hz) {
    return badline::apply(steps::Gain{.gain_db = range(-9, 0)}, tone(hz, 8000), 8000).trace.steps;
  };
  EXPECT_EQ(trace_of(440), trace_of(440));
  EXPECT_NE(trace_of(440), trace_of(441));
}

TEST(Graph, WritesIntoTheCallersBufferIfItFits) {
  const Graph graph(Recipe(16000, {steps::Speed{.factor = 1.1}}));
  Samples buffer = speech();
  const OutputView out = graph(buffer, 16000, {"a"}, buffer);
  EXPECT_EQ(out.audio.data(), buffer.data());
  EXPECT_EQ(Samples(out.audio.begin(), out.audio.end()), graph(speech(), 16000, {"a"}).audio);
  EXPECT_ERROR(graph(speech(), 16000, {"a"}, std::span(buffer).first(9)), "its buffer only 9");
}

}  // namespace
}  // namespace badline::test
