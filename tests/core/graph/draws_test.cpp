// Normal draws, weighted choices, draws that go together, and values that change by epoch.
#include <cmath>
#include <numbers>
#include <numeric>

#include "badline/steps.hpp"
#include "base/normal.hpp"
#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace {

constexpr int many_clips = 2000;

/// For each clip, a value from the trace entry of the step at `index`.
std::vector<double> draws_of(const std::string& steps, std::size_t index = 0,
                             const char* name = "gain_db", std::uint64_t epoch = 0) {
  const Graph graph = graph_of(steps);
  std::vector<double> draws;
  for (int id = 0; id < many_clips; ++id) {
    const Trace trace = graph(Samples(), 16000, {std::to_string(id), epoch}).trace;
    if (index < trace.steps.size()) draws.push_back(trace.steps[index].at(name).number());
  }
  return draws;
}

double mean_draw(const std::vector<double>& a) {
  return std::accumulate(a.begin(), a.end(), 0.0) / static_cast<double>(a.size());
}

double covariance(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) / static_cast<double>(a.size()) -
         mean_draw(a) * mean_draw(b);
}

std::string gain_of(const std::string& draw) { return "{type: gain, gain_db: " + draw + "}"; }

TEST(Draws, TheNormalDistributionAgreesWithTheMathsLibrary) {
  for (int tenths = -59; tenths <= 59; ++tenths) {
    const double z = tenths / 10.0;
    const double share = std::erfc(-z / std::numbers::sqrt2) / 2;
    EXPECT_NEAR(detail::normal_share(z), share, 1e-14);
    EXPECT_NEAR(detail::normal_deviate(share), z, 1e-6);
  }
}

TEST(Draws, ANormalDrawHasItsMeanAndSpreadAndPilesNothingOnItsLimits) {
  const auto free = draws_of(gain_of("{mean: 12, sd: 4}"));
  EXPECT_NEAR(mean_draw(free), 12, 0.3);
  EXPECT_NEAR(std::sqrt(covariance(free, free)), 4, 0.2);
  const auto half = draws_of(gain_of("{mean: 0, sd: 4, min: 0}"));
  EXPECT_GT(std::ranges::min(half), 0);
  EXPECT_NEAR(mean_draw(half), 4 * std::sqrt(2 / std::numbers::pi), 0.2);
  const auto whole =
      draws_of("{type: hum, snr_db: 9, harmonics: {mean: 2.5, sd: 9}}", 0, "harmonics");
  EXPECT_EQ(std::ranges::min(whole), 1);
  EXPECT_ERROR(graph_of(gain_of("{mean: 3}")), "'sd' is missing");
  EXPECT_ERROR(graph_of(gain_of("{mean: 3, sd: 1, min: 5}")),
               "mean: is 3, and must be a number from 5");
  EXPECT_ERROR(graph_of("{type: g711, law: {mean: 3, sd: 1}}"), "takes no mean and sd");
}

TEST(Draws, AChoiceGoesByItsWeights) {
  const auto draws = draws_of(gain_of("{choice: [5, 10, 20, 30], weights: [0, 1, 3, 0]}"));
  EXPECT_EQ(std::ranges::count(draws, 10) + std::ranges::count(draws, 20), many_clips);
  EXPECT_NEAR(std::ranges::count(draws, 20), 0.75 * many_clips, 60);
  EXPECT_ERROR(graph_of(gain_of("{choice: [1, 2], weights: [1]}")),
               "2 numbers, one for each choice");
  EXPECT_ERROR(graph_of(gain_of("{choice: [1, 2], weights: [0, 0]}")), "not all 0");
}

TEST(Draws, ValuesThatGoTogetherTakeTheSamePlaceInTheirOwnDistributions) {
  const std::string steps = gain_of("{min: 0, max: 10, together: q}") + ", " +
                            gain_of("{min: 0, max: 20, together: {q: -1}}") + ", " +
                            gain_of("{choice: [1, 2], weights: [1, 4], together: q}");
  const auto rising = draws_of(steps, 0);
  const auto falling = draws_of(steps, 1);
  const auto chosen = draws_of(steps, 2);
  EXPECT_NEAR(covariance(rising, rising), 100.0 / 12, 0.5);
  for (int i = 0; i < many_clips; ++i) {
    ASSERT_NEAR(falling[i], 20 - 2 * rising[i], 1e-6);
    ASSERT_EQ(chosen[i], rising[i] < 2 ? 1 : 2);
  }
  EXPECT_EQ(rising, draws_of(gain_of("{min: 0, max: 10, together: q}") + ", " +
                             gain_of("{mean: 0, sd: 1, together: q}")));
}

TEST(Draws, CorrelationsMultiplyAndAddOverTheSharedDraws) {
  const std::string steps = gain_of("{mean: 0, sd: 1, together: {a: 0.8, b: 0.5}}") + ", " +
                            gain_of("{mean: 0, sd: 1, together: {a: 0.9, b: -0.4}}");
  const auto first = draws_of(steps, 0);
  EXPECT_NEAR(covariance(first, first), 1, 0.1);
  EXPECT_NEAR(covariance(first, draws_of(steps, 1)), 0.8 * 0.9 - 0.5 * 0.4, 0.08);
  EXPECT_ERROR(graph_of(gain_of("{min: 0, max: 1, together: {a: 1, b: 1}}")), "add up to 2");
  EXPECT_ERROR(graph_of(gain_of("{min: 0, max: 1, together: a}")), "no other value");
}

TEST(ByEpoch, EachValueHoldsFromItsEpochOnAndDrawsAsItWouldAlone) {
  const std::string steps = gain_of("{by_epoch: {10: {min: -9, max: 0}, 0: 3}}");
  EXPECT_EQ(draws_of(steps, 0, "gain_db", 9), std::vector<double>(many_clips, 3));
  EXPECT_EQ(draws_of(steps, 0, "gain_db", 10),
            draws_of(gain_of("{min: -9, max: 0}"), 0, "gain_db", 10));
  EXPECT_ERROR(graph_of(gain_of("{by_epoch: {1: 3}}")), "give a value for epoch 0 too");
  EXPECT_ERROR(graph_of(gain_of("{by_epoch: {0: 3, 1.5: 2}}")), "the epoch must be a whole number");
  EXPECT_ERROR(graph_of("{type: band_pass, high_hz: {by_epoch: {0: 3000, 5: 9000}}}"),
               "above half");
}

TEST(ByEpoch, ChancesAndWeightsChangeToo) {
  const std::string chance = "{type: gain, gain_db: 1, p: {by_epoch: {0: 0.1, 10: 0.5}}}";
  EXPECT_NEAR(draws_of(chance, 0, "gain_db", 9).size(), 0.1 * many_clips, 45);
  EXPECT_NEAR(draws_of(chance, 0, "gain_db", 99).size(), 0.5 * many_clips, 70);
  const std::string early = "{type: gain, gain_db: 1, weight: {by_epoch: {0: 1, 2: 0}}}";
  const std::string either = "{type: one_of, steps: [" + early + ", " + gain_of("0") + "]}";
  EXPECT_NEAR(mean_draw(draws_of(either, 0, "gain_db", 1)), 0.5, 0.04);
  EXPECT_EQ(mean_draw(draws_of(either, 0, "gain_db", 2)), 0);
  EXPECT_ERROR(graph_of("{type: one_of, steps: [" + early + "]}"), "above 0 in epoch 2");
  const Graph lossy = graph_of("{type: g711, loss: {rate: 0.1, p: {by_epoch: {0: 0, 1: 1}}}}");
  EXPECT_FALSE(lossy(Samples(), 16000, {"a", 0}).trace.steps[0].find("loss"));
  EXPECT_TRUE(lossy(Samples(), 16000, {"a", 1}).trace.steps[0].find("loss"));
}

TEST(Equalizer, FollowsACurveWhosePointsMayBeDrawn) {
  const Graph graph =
      graph_of("{type: equalizer, curve: {3000: {min: -9, max: -3}, 100: -20, 400: 0}}");
  const Trace trace = graph(Samples(), 16000, {"a"}).trace;
  const double drawn_db = trace.steps[0].at("curve").at("3000").number();
  for (const auto& [hz, gain_db] :
       {std::pair(50, -20.0), {200, -10.0}, {400, 0.0}, {7000, drawn_db}}) {
    EXPECT_NEAR(fit_tone(graph.replay(tone(hz, 16000), 16000, trace).audio, hz, 16000).level_db,
                gain_db, 0.2);
  }
  EXPECT_EQ(lag(speech(), graph(speech(), 16000, {"a"}).audio), 0);
  EXPECT_ERROR(graph_of("{type: equalizer, curve: {low: -3}}"), "the frequency in Hz must be");
  EXPECT_ERROR(graph_of("{type: equalizer, curve: {100: -3, 100.0: 2}}"), "100 is given twice");
}

TEST(TypedRecipe, HasEveryKindOfDrawAndKey) {
  const Recipe typed(
      16000, {steps::Noise{.bank = "car",
                           .snr_db = normal(12, 4).together("q"),
                           .when = {{"domain", "car"}},
                           .if_bank = true},
              steps::Hum{.harmonics = normal<int>(5, 2, 1, 9),
                         .snr_db = choice(10, 20).weights(1, 3),
                         .p = by_epoch({{0, 0.1}, {10, 0.5}})},
              steps::Equalizer{.curve = {{100, -20}, {300, range(-3, 3).together("q", -0.5)}}},
              steps::Gain{.gain_db = by_epoch({{0, 1}, {5, range(2, 3)}})},
              steps::Recipe{.from = "phone-line"}});
  EXPECT_EQ(typed.to_yaml(), R"(sample_rate: 16000
steps:
  - type: noise
    bank: car
    snr_db: {mean: 12.0, sd: 4.0, together: {q: 1.0}}
    when: {domain: car}
    if_bank: true
  - type: hum
    harmonics: {mean: 5.0, sd: 2.0, min: 1, max: 9}
    snr_db: {choice: [10, 20], weights: [1, 3]}
    p: {by_epoch: {0: 0.1, 10: 0.5}}
  - {type: equalizer, curve: {100.0: -20.0, 300.0: {min: -3, max: 3, together: {q: -0.5}}}}
  - {type: gain, gain_db: {by_epoch: {0: 1.0, 5: {min: 2, max: 3}}}}
  - type: recipe
    name: phone-line
    steps:
      - {type: g711, law: {choice: [mu, a]}}
)");
}

}  // namespace
}  // namespace badline::test
