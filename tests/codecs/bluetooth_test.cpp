#include <fmt/core.h>

#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {

TEST(Bluetooth, EachCodecAddsNoDelayAndItsOwnNoise) {
  const Samples voice = centred(speech());
  for (const auto& [step, packet_ms] :
       {std::pair("{type: msbc}", 7.5), {"{type: lc3}", 10}, {"{type: lc3, frame_ms: 7.5}", 7.5}}) {
    const Output out = run_steps(step, voice);
    EXPECT_EQ(lag(voice, out.audio), 0) << step;
    EXPECT_GT(snr_db(voice, out.audio), 15) << step;
    EXPECT_LT(snr_db(voice, out.audio), 45) << step;
    EXPECT_NEAR(out.trace.steps[0].at("packets").number(), voice.size() / 16.0 / packet_ms, 2);
  }
}

TEST(Bluetooth, Lc3RunsAtEveryRateAndGainsByItsBits) {
  for (const int rate : {8000, 22050, 32000, 48000}) {
    const Samples voice =
        resample(centred({speech().begin(), speech().begin() + 32000}), 16000, rate);
    const auto snr_at = [&](int kbps) {
      const Graph graph = graph_of(fmt::format("{{type: lc3, bitrate_kbps: {}}}", kbps), {}, rate);
      const Samples out = graph(voice, rate, {"a"}).audio;
      EXPECT_EQ(lag(voice, out, 8), 0);
      return snr_db(voice, out);
    };
    EXPECT_GT(snr_at(48), snr_at(16) + 6) << rate;
  }
  EXPECT_ERROR(graph_of("{type: lc3, frame_ms: 7.5, bitrate_kbps: 16}"), "must be 22 or more");
}

TEST(Bluetooth, ALostPacketIsFilledInAndALongGapFades) {
  const TempFolder folder;
  const Samples input = tone(200, 16000);
  for (const std::string codec : {"msbc", "lc3"}) {
    const int packet = codec == "msbc" ? 120 : 160;
    const auto losing = [&](std::size_t count) {
      const auto file =
          folder.write(fmt::format("{}-{}", codec, count),
                       std::string(40, '0') + std::string(count, '1') + std::string(200, '0'));
      const Output out =
          run_steps(fmt::format("{{type: {}, loss: {{pattern: {}, pattern_start: 0}}}}", codec,
                                file.string()),
                    input);
      EXPECT_EQ(out.trace.steps[0].at("lost_packets"), count);
      EXPECT_GT(
          snr_db(std::span(input).subspan(14000, 1000), std::span(out.audio).subspan(14000, 1000)),
          15);
      return power_db(std::span(out.audio).subspan((39 + count) * packet - 60, packet));
    };
    EXPECT_NEAR(losing(1), power_db(input), 6) << codec;
    EXPECT_LT(losing(30), power_db(input) - 20) << codec;
  }
}

TEST(Bluetooth, AFullScaleSquareWaveDoesNotWrap) {
  Samples square(8000);
  for (std::size_t i = 0; i < square.size(); ++i) square[i] = i % 80 < 40 ? 1 : -1;
  for (const char* step : {"{type: msbc}", "{type: lc3}"}) {
    EXPECT_GT(snr_db(square, run_steps(step, square).audio), 15) << step;
  }
}

}  // namespace badline::test
