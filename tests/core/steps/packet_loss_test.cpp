#include <fmt/core.h>

#include <algorithm>

#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {

TEST(PacketLoss, HasTheAskedRateAndBurstLength) {
  struct Case {
    const char* settings;
    double rate, burst;
  };
  constexpr std::size_t packets = 200'000;
  const Samples steady(8 * packets, 0.5F);
  for (const Case c : {Case{"rate: 0.02", 0.02, 1 / 0.98}, Case{"rate: 0.3", 0.3, 1 / 0.7},
                       Case{"rate: 0.1, burst: 1", 0.1, 1}, Case{"rate: 0.1, burst: 4", 0.1, 4}}) {
    const Output out =
        run_steps(fmt::format("{{type: packet_loss, frame_ms: 1, {}}}", c.settings), steady, 8000);
    double lost = 0;
    double bursts = 0;
    for (std::size_t i = 0; i < steady.size(); i += 8) {
      lost += out.audio[i] == 0;
      bursts += out.audio[i] == 0 && (i == 0 || out.audio[i - 1] != 0);
    }
    EXPECT_NEAR(lost / packets, c.rate, 0.05 * c.rate) << c.settings;
    EXPECT_NEAR(lost / bursts, c.burst, 0.04 * c.burst) << c.settings;
    EXPECT_EQ(out.trace.steps[0].at("lost_packets").number(), lost);
  }
}

TEST(PacketLoss, HitsShortClipsAtTheSameRate) {
  const Graph graph = graph_of("{type: packet_loss, rate: 0.2, burst: 10}");
  const Samples one_packet(320, 0.5F);
  int lost = 0;
  for (int id = 0; id < 4000; ++id)
    lost += graph(one_packet, 16000, {std::to_string(id)}).audio[0] == 0;
  EXPECT_NEAR(lost, 800, 90);
}

TEST(PacketLoss, ConcealmentContinuesALowVoiceAtAnyRate) {
  for (const int rate : {8000, 16000, 44100}) {
    const Samples voice = tone(90, rate, 4);
    const auto snr_with = [&](const char* conceal) {
      const auto step =
          fmt::format("{{type: packet_loss, rate: 0.1, burst: 1, conceal: {}}}", conceal);
      return snr_db(middle(voice), middle(run_steps(step, voice, rate).audio));
    };
    EXPECT_GT(snr_with("plc"), snr_with("zero") + 15) << rate;
  }
}

TEST(PacketLoss, ConcealmentKeepsTheLevelOfSpeechAndFadesInLongGaps) {
  const auto lossy = [](const char* settings) {
    return run_steps(fmt::format("{{type: packet_loss, {}}}", settings), speech()).audio;
  };
  EXPECT_LT(power_db(lossy("rate: 0.4, burst: 1, frame_ms: 10")), power_db(speech()) - 1.7);
  EXPECT_NEAR(power_db(lossy("rate: 0.4, burst: 1, frame_ms: 10, conceal: plc")),
              power_db(speech()), 0.6);
  const Samples gaps = lossy("rate: 0.5, burst: 40, conceal: plc");
  EXPECT_GT(std::ranges::count(gaps, 0.0F), 16000);
}

TEST(PacketLoss, RefusesARateThatItsBurstsCannotReach) {
  EXPECT_ERROR(graph_of("{type: packet_loss, rate: 0.8, burst: 2}"), "at most 0.667, not 0.8");
  EXPECT_ERROR(graph_of("{type: g711, loss: {rate: 0.8, burst: 2}}"), "at most 0.667, not 0.8");
}

}  // namespace badline::test
