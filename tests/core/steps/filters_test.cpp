#include <fmt/core.h>

#include <set>

#include <algorithm>
#include <cmath>

#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {

TEST(Speed, ShiftsTonesFlatlyAndKeepsAliases80dBDown) {
  for (const double factor : {0.5, 0.9, 0.97, 1.1, 1.13, 3.0, 4.0, 1.03217}) {
    const Graph graph = graph_of(fmt::format("{{type: speed, factor: {}}}", factor));
    const double edge_hz = 8000 / std::max(1.0, factor);
    for (const double share : {0.05, 0.5, 0.9}) {
      const Samples out = graph(tone(share * edge_hz, 16000, 0.5), 16000, {"a"}).audio;
      EXPECT_EQ(out.size(), std::lround(8000 / factor));
      const ToneFit fit = fit_tone(out, share * edge_hz * factor, 16000);
      EXPECT_NEAR(fit.level_db, 0, 0.1) << factor;
      EXPECT_LT(fit.rest_db, -80) << factor;
    }
    for (int hz = static_cast<int>(edge_hz) + 10; hz < 8000; hz += 97) {
      const Samples out = graph(tone(hz, 16000, 0.25), 16000, {"a"}).audio;
      EXPECT_LT(power_db(middle(out)) + 9.03, -80) << factor << " at " << hz;
    }
  }
}

TEST(Speed, OfOneChangesNothing) {
  EXPECT_EQ(run_steps("{type: speed, factor: 1}", speech()).audio, speech());
}

TEST(Speed, RecordsWhereTimesMove) {
  Samples click(16000);
  click[11000] = 0.5;
  const Output out = run_steps("{type: speed, factor: 1.1}, {type: speed, factor: 0.8}", click);
  EXPECT_EQ(std::ranges::max_element(out.audio) - out.audio.begin(), 12500);
  EXPECT_NEAR(out.trace.map_time(11000 / 16000.0), 12500 / 16000.0, 1e-12);
}

TEST(Speed, RangesDrawEveryHundredthAndNothingElse) {
  const Graph graph = graph_of("{type: speed, factor: {min: 1.07, max: 1.1}}");
  std::set<double> factors;
  for (int id = 0; id < 100; ++id) {
    factors.insert(graph({}, 16000, {std::to_string(id)}).trace.steps[0].at("factor").number());
  }
  EXPECT_EQ(factors, (std::set{1.07, 1.08, 1.09, 1.1}));
}

TEST(BandPass, IsFlatToItsEdgesAndStopsBeyond) {
  const auto level_at = [](const char* edges, double hz) {
    const Output out = run_steps(fmt::format("{{type: band_pass, {}}}", edges), tone(hz, 16000));
    return fit_tone(out.audio, hz, 16000).level_db;
  };
  const char* const phone = "low_hz: 300, high_hz: 3400";
  for (const double hz : {300, 1000, 3400}) EXPECT_NEAR(level_at(phone, hz), 0, 0.05) << hz;
  for (const double hz : {20, 150, 3740, 7000}) EXPECT_LT(level_at(phone, hz), -60) << hz;
  EXPECT_NEAR(level_at("low_hz: 100", 7900), 0, 0.05);
  EXPECT_NEAR(level_at("high_hz: 7000", 30), 0, 0.05);
  EXPECT_LT(level_at("high_hz: 7000", 7700), -60);
  EXPECT_NEAR(level_at("high_hz: 7600", 7600), 0, 0.05);
  for (int hz = 100; hz <= 3500; hz += 200) EXPECT_LT(level_at("low_hz: 7000", hz), -60) << hz;
}

TEST(BandPass, AddsNoDelay) {
  EXPECT_EQ(
      lag(speech(), run_steps("{type: band_pass, low_hz: 300, high_hz: 3400}", speech()).audio), 0);
}

TEST(BandPass, RefusesEdgesThatCannotWork) {
  EXPECT_ERROR(graph_of("{type: band_pass}"), "give low_hz, high_hz or both");
  EXPECT_ERROR(graph_of("{type: band_pass, high_hz: 9000}"), "above half the sample rate (8000)");
  EXPECT_ERROR(graph_of("{type: band_pass, low_hz: {min: 100, max: 900}, high_hz: 800}"),
               "low_hz (900) must be below");
}

}  // namespace badline::test
