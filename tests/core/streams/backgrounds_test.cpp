#include <cmath>
#include <map>

#include "core/streams/streaming.hpp"
#include "support/fixtures.hpp"

namespace badline::test {
namespace {

GraphOptions live_banks(std::size_t noise_samples = 48000) {
  return {.noise = Bank({BankEntry{"hiss", {white_noise(noise_samples), 16000}}}),
          .speech = speech_bank()};
}

/// What the steps add to a call in which nobody speaks.
Samples added_by(const std::string& steps, double seconds, double level_dbov = -26) {
  const Samples silence(std::lround(seconds * 16000));
  return stream_through(graph_of(steps, live_banks()), silence, {level_dbov}).audio;
}

/// The seconds of the call in which there is sound.
double sounding_s(const Samples& samples) {
  double blocks = 0;
  for (std::size_t i = 0; i + 160 <= samples.size(); i += 160) {
    blocks += std::any_of(&samples[i], &samples[i] + 160, [](float x) { return x != 0; });
  }
  return blocks / 100;
}

}  // namespace

TEST(StreamBackground, LiesTheSnrUnderTheSpeechLevel) {
  for (const std::string step : {"noise", "colored_noise", "colored_noise, color: brown", "hum",
                                 "babble, voices: 2", "noise, snr_reference: active"}) {
    for (const double level_dbov : {-26, -40}) {
      EXPECT_NEAR(power_db(added_by("{snr_db: 10, type: " + step + "}", 30, level_dbov)),
                  level_dbov - 10, 0.4)
          << step;
    }
  }
  EXPECT_NEAR(power_db(added_by("{type: room}, {type: noise, snr_db: 10, in_room: true}", 9)), -36,
              0.3);
}

TEST(StreamBackground, FollowsTheLevelThatEarlierStepsLeave) {
  const std::string noise = ", {type: colored_noise, snr_db: 10}";
  EXPECT_NEAR(power_db(added_by("{type: gain, gain_db: -12}" + noise, 2)), -48, 0.1);
  EXPECT_NEAR(power_db(added_by("{type: level, level_dbov: -15}" + noise, 2)), -25, 0.1);
  EXPECT_NEAR(power_db(added_by("{type: packet_loss, rate: 0.9}" + noise, 2)), -36, 0.1);

  const Samples voice = run_steps("{type: level, level_dbov: -32}", speech()).audio;
  for (const std::string before : {"{type: clean}", "{type: handset}", "{type: g711}"}) {
    const Output live = stream_through(graph_of(before + ", {type: level}"), voice, {-32});
    EXPECT_NEAR(run_steps("{type: level}", live.audio).trace.steps[0].at("gain_db").number(), 0,
                before == "{type: clean}" ? 0.05 : 2)
        << before;
  }
}

TEST(StreamBackground, GoesOnAtOneLevelAndNeverLoops) {
  // The recording lasts 3 s. Its samples all differ, so each says where it came from.
  const Samples sound = added_by("{type: noise, snr_db: 0}", 90);
  for (std::size_t start = 0; start < sound.size(); start += 1600) {
    ASSERT_NEAR(power_db(std::span(sound).subspan(start, 1600)), -26, 0.8) << start;
  }
  std::map<std::pair<float, float>, std::size_t> last_heard;
  std::map<std::size_t, std::size_t> repeats_by_lag;
  for (std::size_t i = 0; i + 1 < sound.size(); ++i) {
    if (sound[i] < 0.08) continue;
    std::size_t& last = last_heard[{sound[i], sound[i + 1]}];
    if (last > 0) ++repeats_by_lag[i - last];
    last = i;
  }
  std::size_t all = 0;
  std::size_t most = 0;
  for (const auto& [lag, count] : repeats_by_lag) {
    all += count;
    most = std::max(most, count);
  }
  EXPECT_GT(all, 10000U);
  EXPECT_LT(most, all / 20);  // In a loop, all would share one lag.
}

TEST(StreamBackground, PlaysARecordingOfAnyLength) {
  for (const std::size_t size : {2, 3, 19, 20, 41, 700}) {
    const Graph graph = graph_of("{type: noise, snr_db: 0}", live_banks(size));
    EXPECT_NEAR(power_db(stream_through(graph, Samples(16000)).audio), -26, 0.5) << size;
  }
}

TEST(StreamBackground, EventsKeepComingAtTheirRate) {
  const Samples events = added_by("{type: noise_events, per_minute: 30, snr_db: 0}", 60);
  EXPECT_NEAR(sounding_s(events), 15, 0.4);
  EXPECT_NEAR(power_db(events), -26 - 6.02, 0.1);
  EXPECT_NEAR(sounding_s(added_by("{type: noise_events, per_minute: 0, snr_db: 0}", 20)), 0.5,
              0.02);
  EXPECT_NEAR(sounding_s(added_by("{type: overlap, share: 0.3, snr_db: 0}", 60)), 18, 0.3);
}

TEST(StreamBackground, KeysArePressedAtTheirTime) {
  const Graph graph = graph_of("{type: dtmf, keys: '12', start_s: 8, snr_db: 0}");
  EXPECT_EQ(stream_through(graph, Samples(16000)).trace.steps[0].at("keys_past_the_end"), 2);
  const Output dialled = stream_through(graph, Samples(9 * 16000));
  EXPECT_FALSE(dialled.trace.steps[0].find("keys_past_the_end"));
  EXPECT_NEAR(power_db(std::span(dialled.audio).subspan(8 * 16000, 1600)), -26, 0.1);
  EXPECT_NEAR(sounding_s(dialled.audio), 0.2, 0.001);
}

}  // namespace badline::test
