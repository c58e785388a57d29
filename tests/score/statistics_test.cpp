#include "badline/statistics.hpp"

#include <cmath>

#include "badline/random.hpp"
#include "support/fixtures.hpp"

namespace badline::test {
namespace {

struct SimulatedTest {
  std::vector<ErrorCounts> counts{2};
  std::vector<std::string> speakers;
};

/// Speakers whose error rates differ, around 0.2, and a second condition that is 0.05 worse.
SimulatedTest simulate_test(Random& random, int speakers, int clips_each) {
  SimulatedTest test;
  for (int speaker = 0; speaker < speakers; ++speaker) {
    const double rate = 0.05 + 0.15 * (random.uniform() + random.uniform());
    for (int clip = 0; clip < clips_each; ++clip) {
      const std::uint32_t words = 5 + random.below(20);
      test.speakers.push_back(std::to_string(speaker));
      for (int condition = 0; condition < 2; ++condition) {
        std::uint32_t errors = 0;
        for (std::uint32_t i = 0; i < words; ++i) errors += random.chance(rate + 0.05 * condition);
        test.counts[condition].errors.push_back(errors);
        test.counts[condition].lengths.push_back(words);
      }
    }
  }
  return test;
}

TEST(Bootstrap, CoversAtItsStatedRate) {
  constexpr int trials = 500;
  Random random(1);
  for (const int speakers : {5, 10, 40}) {
    double rates = 0;
    double changes = 0;
    for (int trial = 0; trial < trials; ++trial) {
      const SimulatedTest test = simulate_test(random, speakers, 4);
      const auto drawn =
          bootstrap(test.counts, test.speakers, {400, random.bits(), /*threads=*/1}).rates;
      const Interval rate = drawn[0].interval();
      const Interval change = (drawn[1] - drawn[0]).interval();
      rates += rate.low <= 0.2 && 0.2 <= rate.high;
      changes += change.low <= 0.05 && 0.05 <= change.high;
    }
    // Three standard errors of the simulation.
    EXPECT_NEAR(rates / trials, 0.95, 0.03) << speakers;
    EXPECT_NEAR(changes / trials, 0.95, 0.03) << speakers;
  }
}

TEST(Bootstrap, IsWiderOverSpeakersThanOverTheirClips) {
  Random random(2);
  const SimulatedTest test = simulate_test(random, 10, 60);
  const Bootstrap speakers = bootstrap(test.counts, test.speakers);
  const Bootstrap clips = bootstrap(test.counts);
  EXPECT_EQ(speakers.units, 10);
  EXPECT_EQ(clips.units, 600);
  const Interval wide = speakers.rates[0].interval();
  const Interval narrow = clips.rates[0].interval();
  EXPECT_GT(wide.high - wide.low, 2 * (narrow.high - narrow.low));
  EXPECT_FALSE(bootstrap(test.counts, std::vector<std::string>(600, "one")).over_speakers);
}

TEST(Bootstrap, DrawsTheSameOnAnyThreads) {
  Random random(3);
  const SimulatedTest test = simulate_test(random, 30, 20);
  const auto expected = bootstrap(test.counts, {}, {.resamples = 101, .threads = 1}).rates[1].draws;
  EXPECT_EQ(bootstrap(test.counts, {}, {.resamples = 101, .threads = 3}).rates[1].draws, expected);
}

TEST(Bootstrap, GivesNoIntervalForOneClip) {
  const std::vector<ErrorCounts> one{{{1}, {4}}};
  const Interval interval = bootstrap(one).rates[0].interval();
  EXPECT_EQ(interval.value, 0.25);
  EXPECT_TRUE(std::isnan(interval.low));
}

TEST(PairedTest, GivesTheShareOfSignsThatAreAsExtreme) {
  const std::vector<std::int64_t> changes = {3, -1, 0, 4, 1, -2, 5, 9, 2, 0, 6};
  double as_extreme = 0;
  for (unsigned signs = 0; signs < 1U << changes.size(); ++signs) {
    std::int64_t sum = 0;
    for (std::size_t i = 0; i < changes.size(); ++i)
      sum += signs >> i & 1 ? changes[i] : -changes[i];
    as_extreme += std::abs(sum) >= 27;
  }
  EXPECT_DOUBLE_EQ(paired_p_value(changes), as_extreme / 2048);
  EXPECT_EQ(paired_p_value({}), 1);

  // The exact and the normal form meet.
  std::vector<std::int64_t> many(1000);
  for (int i = 0; i < 1000; ++i) many[i] = (i < 535 ? 1 : -1) * (1 + i % 5);
  const double exact = paired_p_value(many);
  many.insert(many.end(), {1, -1});
  EXPECT_NEAR(paired_p_value(many), exact, 0.03 * exact);
}

}  // namespace
}  // namespace badline::test
