#include <fmt/core.h>

#include <fmt/core.h>

#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace {

Output through_opus(std::string_view settings, std::span<const float> audio = speech(),
                    int rate = 16000) {
  return run_steps(fmt::format("{{type: opus, complexity: 2, {}}}", settings), audio, rate);
}

double opus_measured(const Output& out, std::string_view name) {
  return out.trace.find("opus")->at(name).number();
}

}  // namespace

TEST(Opus, AddsNoDelay) {
  const auto start = std::span(speech()).first(40001);
  for (const char* settings :
       {"bitrate_kbps: 6", "bitrate_kbps: 8", "bitrate_kbps: 12", "bitrate_kbps: 32",
        "bitrate_kbps: 128", "bitrate_kbps: 16, frame_ms: 10", "bitrate_kbps: 16, frame_ms: 60",
        "bitrate_kbps: 16, bandwidth: medium", "bitrate_kbps: 24, bandwidth: narrow"}) {
    const Samples out = through_opus(settings, start).audio;
    EXPECT_EQ(out.size(), start.size());
    EXPECT_LE(std::abs(lag(start, out)), 1) << settings;
  }
}

TEST(Opus, WorksAtAnySampleRate) {
  for (const int rate : {8000, 11025, 22050, 44100, 48000}) {
    const Samples input = resample(std::span(speech()).first(32000), 16000, rate);
    const Samples out = through_opus("bitrate_kbps: 32", input, rate).audio;
    EXPECT_EQ(out.size(), input.size());
    EXPECT_LE(std::abs(lag(input, out)), 1) << rate;
  }
}

TEST(Opus, FlushesTheEndOfTheClip) {
  const Samples input = tone(500, 16000, 0.2);
  const Samples out = through_opus("bitrate_kbps: 32", input).audio;
  EXPECT_NEAR(power_db(std::span(out).last(64)), power_db(input), 3);
}

TEST(Opus, SpendsTheAskedBitRateAndGainsByIt) {
  double last_snr = -100;
  for (const double kbps : {6, 12, 24, 48}) {
    const Output out = through_opus(fmt::format("bitrate_kbps: {}", kbps));
    EXPECT_NEAR(opus_measured(out, "coded_kbps"), kbps, 0.12 * kbps);
    EXPECT_GT(snr_db(speech(), out.audio), last_snr);
    last_snr = snr_db(speech(), out.audio);
  }
}

TEST(Opus, TheTracedBandwidthIsWhatComesOut) {
  const Samples hiss = white_noise(16000);
  for (const auto& [kbps, name] : {std::pair{8, "narrow"}, {16, "wide"}}) {
    const Output out = through_opus(fmt::format("bitrate_kbps: {}", kbps), hiss);
    EXPECT_EQ(out.trace.steps[0].at("coded_bandwidth").string(), name);
    const double fall = band_density_db(out.audio, 1000, 3000, 16000) -
                        band_density_db(out.audio, 5500, 7000, 16000);
    EXPECT_EQ(fall > 25, kbps == 8) << fall;
  }
  EXPECT_ERROR(graph_of("{type: opus, bitrate_kbps: 32, bandwidth: full}"), "sample_rate of 48000");
}

TEST(Opus, CanHoldTheBandwidthOfAHigherComplexity) {
  const auto start = std::span(speech()).first(4000);
  const auto bandwidth = [&](double kbps, const char* effort) {
    const std::string step = fmt::format("{{type: opus, bitrate_kbps: {}, {}}}", kbps, effort);
    return run_steps(step, start).trace.steps[0].at("coded_bandwidth").string();
  };
  int differing_without = 0;
  for (int tenths = 80; tenths <= 130; tenths += 2) {
    const std::string wanted = bandwidth(tenths / 10.0, "complexity: 5");
    EXPECT_EQ(bandwidth(tenths / 10.0, "complexity: 0, bandwidth_complexity: 5"), wanted) << tenths;
    differing_without += bandwidth(tenths / 10.0, "complexity: 0") != wanted;
  }
  EXPECT_GT(differing_without, 0);
}

TEST(Opus, ConcealsLostPacketsWithSoundNotSilence) {
  const Samples voiced = tone(200, 16000, 4);
  const Output out = through_opus("bitrate_kbps: 24, loss: {rate: 0.1, burst: 1}", voiced);
  EXPECT_NEAR(opus_measured(out, "lost_packets"), 20, 12);
  EXPECT_LT(snr_db(through_opus("bitrate_kbps: 24", voiced).audio, out.audio), 25);
  for (std::size_t start = 3200; start + 160 < voiced.size(); start += 160) {
    EXPECT_GT(power_db(std::span(out.audio).subspan(start, 160)), -40) << start;
  }
}

TEST(Opus, FecRecoversPacketsAndTheTraceCountsOnlyThose) {
  const Samples clean = through_opus("bitrate_kbps: 32").audio;
  const Output plain = through_opus("bitrate_kbps: 32, loss: {rate: 0.15}");
  const Output with_fec = through_opus("bitrate_kbps: 32, loss: {rate: 0.15}, fec: true");
  EXPECT_EQ(opus_measured(with_fec, "lost_packets"), opus_measured(plain, "lost_packets"));
  EXPECT_GT(opus_measured(with_fec, "recovered_packets"), opus_measured(plain, "lost_packets") / 2);
  EXPECT_LT(opus_measured(with_fec, "recovered_packets"), opus_measured(plain, "lost_packets"));
  EXPECT_GT(snr_db(clean, with_fec.audio), snr_db(clean, plain.audio) + 2);
}

TEST(Opus, RefusesFecThatIsNeverSent) {
  EXPECT_ERROR(through_opus("bitrate_kbps: 8, loss: {rate: 0.03}, fec: true"),
               "sends none at 8 kbps");
  EXPECT_ERROR(through_opus("bitrate_kbps: 32, fec: true"), "without loss");
  EXPECT_ERROR(through_opus("bitrate_kbps: 32, bandwidth: wide, bandwidth_complexity: 5"),
               "no effect");
  // What is refused never recovers a packet of real speech, and what is accepted does.
  for (const int kbps : {8, 12, 16, 20, 24}) {
    for (const char* rate : {"0.05", "0.2"}) {
      const std::string step = fmt::format(
          R"({{"type": "opus", "complexity": 5, "fec": true, "bitrate_kbps": {}, "loss": {{"rate": {}}}}})",
          kbps, rate);
      const Output replayed =
          graph_of("").replay(speech(), 16000, Trace::from_json("[" + step + "]"));
      EXPECT_EQ(error_of([&] { graph_of(step); }) == "no error",
                opus_measured(replayed, "recovered_packets") > 0)
          << step;
    }
  }
}

TEST(Opus, DtxPacketsAreNotNetworkLoss) {
  Samples paused(speech().begin(), speech().begin() + 16000);
  paused.resize(5 * 16000);
  const Output out = through_opus("bitrate_kbps: 16, dtx: true, loss: {rate: 1}", paused);
  EXPECT_GT(opus_measured(out, "dtx_packets"), 150);
  EXPECT_EQ(opus_measured(out, "lost_packets"), opus_measured(out, "packets"));
  EXPECT_EQ(opus_measured(out, "packets") + opus_measured(out, "dtx_packets"), 251);
}

}  // namespace badline::test
