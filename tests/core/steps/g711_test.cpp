#include <fmt/core.h>

#include <set>

#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {

TEST(G711, EqualsTheItuSweepOnEveryInput) {
  SKIP_WITHOUT_DATA();
  const Samples sweep = read_raw_vector(data_folder() / "itu/g711/sweep.src");
  ASSERT_EQ(std::set(sweep.begin(), sweep.end()).size(), 65536);
  EXPECT_EQ(run_steps("{type: g711, law: a, filter: false}", sweep, 8000).audio,
            read_raw_vector(data_folder() / "itu/g711/sweep-r.a-a"));
  EXPECT_EQ(run_steps("{type: g711, law: mu, filter: false}", sweep, 8000).audio,
            read_raw_vector(data_folder() / "itu/g711/sweep-r.u-u"));
}

TEST(G711, TheLineIsFlatFrom300To3400HzAndStopsOutside) {
  for (const int rate : {8000, 16000, 44100}) {
    const Graph line = graph_of("{type: g711}", {}, rate);
    for (int hz = 300; hz <= 3400; hz += 50) {
      const Samples out = line(tone(hz, rate, 0.2), rate, {"a"}).audio;
      EXPECT_NEAR(fit_tone(out, hz, rate).level_db, 0, 0.5) << hz << " at " << rate;
    }
    for (const int hz : {50, 60, 4000, 4100, 4700, 7500}) {
      if (2 * hz >= rate) continue;
      const Samples input = tone(hz, rate, 0.4);
      EXPECT_LT(power_db(middle(line(input, rate, {"a"}).audio)), power_db(input) - 25) << hz;
    }
  }
}

TEST(G711, HasTheQuantisingNoiseOfEightBits) {
  for (const char* law : {"mu", "a"}) {
    const Output out = run_steps(fmt::format("{{type: g711, law: {}}}", law), tone(1013, 16000));
    EXPECT_NEAR(fit_tone(out.audio, 1013, 16000).rest_db, -38.5, 2) << law;
  }
}

TEST(G711, KeepsLengthAndTiming) {
  for (const int rate : {8000, 16000, 22050}) {
    Samples input = resample(speech(), 16000, rate);
    input.resize(3 * rate + 1);
    const Samples out = run_steps("{type: g711}", input, rate).audio;
    EXPECT_EQ(out.size(), input.size());
    EXPECT_EQ(lag(input, out), 0);
  }
}

TEST(G711, ConcealsLostPackets) {
  const Samples input = tone(500, 16000, 4);
  const Output out = run_steps("{type: g711, loss: {rate: 0.1}}", input);
  EXPECT_NEAR(out.trace.steps[0].at("lost_packets").number(), 20, 12);
  // Silence in a tenth of the packets would give 10 dB, and no loss 35 dB.
  EXPECT_NEAR(snr_db(input, out.audio), 22, 7);
}

}  // namespace badline::test
