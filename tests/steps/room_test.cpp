#include <fmt/core.h>

#include <cmath>

#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace {

/// A click at sample 100, through the steps.
Output heard_click(const std::string& steps, double seconds, int id = 0, int rate = 16000) {
  Samples click(static_cast<std::size_t>(seconds * rate) + 200);
  click[100] = 0.5F;
  return graph_of(steps, {}, rate)(click, rate, {std::to_string(id)});
}

double band_rt60_s(const Samples& response, int low_hz, int high_hz) {
  const std::string band =
      fmt::format("{{type: band_pass, low_hz: {}, high_hz: {}}}", low_hz, high_hz);
  return schroeder_rt60_s(run_steps(band, response).audio, 16000);
}

/// The click's energy over that of all else.
double measured_drr_db(const Samples& response) {
  const double direct = response[100] * response[100];
  const double all = std::pow(10, power_db(response) / 10) * static_cast<double>(response.size());
  return 10 * std::log10(direct / (all - direct));
}

}  // namespace

TEST(Room, EveryDrawHasItsRt60WithinATenth) {
  for (const int rate : {8000, 16000, 48000}) {
    for (const double rt60_s : {0.15, 0.3, 0.6, 1.2}) {
      for (int id = 0; id < 8; ++id) {
        const Output out =
            heard_click(fmt::format("{{type: room, rt60_s: {}}}", rt60_s), 1.2 * rt60_s, id, rate);
        EXPECT_NEAR(schroeder_rt60_s(out.audio, rate) / rt60_s, 1, 0.1) << out.trace.to_json();
      }
    }
  }
}

TEST(Room, HallsCorridorsAndCloseTalkersHaveTheirRt60OrAreRefused) {
  for (const char* room : {"rt60_s: 0.16, length_m: 50, width_m: 3, height_m: 2, distance_m: 38",
                           "rt60_s: 0.4, length_m: 62, width_m: 57, height_m: 2.7, distance_m: 79",
                           "rt60_s: 0.6, length_m: 80, width_m: 38, height_m: 3.8, distance_m: 0.1",
                           "rt60_s: 0.2, length_m: 30, width_m: 20, height_m: 10, distance_m: 1",
                           "rt60_s: 0.6, length_m: 100, width_m: 100, height_m: 30, distance_m: 3",
                           "rt60_s: 0.2, distance_m: 0.02", "rt60_s: 0.05"}) {
    for (int id = 0; id < 8; ++id) {
      Output out = heard_click(fmt::format("{{type: room, {}}}", room), 0.8, id);
      const Value& entry = out.trace.steps[0];
      const double excess_db = std::max(0.0, entry.at("drr_db").number() - 15);
      out.audio[100] *= static_cast<float>(std::pow(10, -excess_db / 20));
      EXPECT_NEAR(schroeder_rt60_s(out.audio, 16000) / entry.at("rt60_s").number(), 1, 0.1)
          << entry.to_json();
    }
  }
  EXPECT_ERROR(graph_of("{type: room, rt60_s: {min: 0.1, max: 1}, length_m: 50}"),
               "before sound has crossed a room of 50 x 6 x 3.2 m; give 0.15 or more");
}

TEST(Room, HighFrequenciesDieAwaySooner) {
  double middle = 0;
  double high = 0;
  for (int id = 0; id < 8; ++id) {
    const Samples response = heard_click("{type: room, rt60_s: 0.6}", 0.8, id).audio;
    middle += band_rt60_s(response, 350, 1400) / 8;
    high += band_rt60_s(response, 5000, 7000) / 8;
  }
  EXPECT_NEAR(middle, 0.6, 0.06);
  EXPECT_LT(high, 0.88 * middle);
}

TEST(Room, TheDirectSoundFallsWithDistanceAsInADiffuseField) {
  // Where the direct sound equals the rest, by Sabine's theory.
  const double critical_m = 0.057 * std::sqrt(6 * 5 * 3 / 0.6);
  for (const double distance_m : {0.25, 1.0, 4.0}) {
    double mean_db = 0;
    for (int id = 0; id < 8; ++id) {
      const Output out = heard_click(
          fmt::format(
              "{{type: room, rt60_s: 0.6, length_m: 6, width_m: 5, height_m: 3, distance_m: {}}}",
              distance_m),
          0.8, id);
      EXPECT_NEAR(measured_drr_db(out.audio), out.trace.steps[0].at("drr_db").number(), 0.1);
      mean_db += measured_drr_db(out.audio) / 8;
    }
    EXPECT_NEAR(mean_db, 20 * std::log10(critical_m / distance_m), 2) << distance_m;
  }
}

TEST(Room, KeepsTheLevelAndTheTiming) {
  const Samples voice = centred(speech());
  const Samples out = run_steps("{type: room, distance_m: 0.3}", voice).audio;
  EXPECT_NEAR(power_db(out), power_db(voice), 0.01);
  EXPECT_EQ(lag(voice, out), 0);
}

TEST(Room, FindsPlacesForAnyDistanceThatFitsAndRefusesTheRest) {
  const std::string room = "{type: room, rt60_s: 0.1, length_m: 2.4, width_m: 2.4, height_m: 1.4, ";
  for (int id = 0; id < 20; ++id) {
    const Value entry = heard_click(room + "distance_m: 2.999}", 0, id).trace.steps[0];
    double squared = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double talker = entry.at("talker_m").list()[axis].number();
      const double microphone = entry.at("microphone_m").list()[axis].number();
      EXPECT_GE(std::min(talker, microphone), 0.2);
      EXPECT_LE(std::max(talker, microphone), axis == 2 ? 1.2 : 2.2);
      squared += std::pow(talker - microphone, 2);
    }
    EXPECT_NEAR(std::sqrt(squared), 2.999, 1e-9);
  }
  EXPECT_ERROR(graph_of(room + "distance_m: 3.1}"), "does not fit a room of 2.4 x 2.4 x 1.4 m");
  Trace edited = heard_click("{type: room}", 0).trace;
  edited.steps[0]["talker_m"] = Value::List{1, 1, 9};
  EXPECT_ERROR(graph_of("").replay(speech(), 16000, edited), "no place inside the room");
}

TEST(Room, NoisePlacedInItRingsWithItsRt60AtTheSnrAskedFor) {
  // A recording as long as the clip, so that its one click stays where it is.
  Samples click(32000);
  click[100] = 0.5F;
  const GraphOptions banks{.noise = Bank({{"click", {click, 16000}}})};
  const Samples voice(speech().begin(), speech().begin() + 32000);
  const auto through = [&](const std::string& steps) {
    return graph_of(steps, banks)(centred(voice), 16000, {"a"});
  };
  const std::string room = "{type: room, rt60_s: 0.5}";
  const Output noisy = through(room + ", {type: noise, snr_db: 20, in_room: true}");
  const Samples wet = through(room).audio;
  EXPECT_NEAR(snr_db(wet, noisy.audio), 20, 0.01);
  EXPECT_NEAR(schroeder_rt60_s(difference(noisy.audio, wet), 16000), 0.5, 0.05);
  EXPECT_EQ(noisy.trace.steps[1].at("source_m").list().size(), 3);
  EXPECT_EQ(through("{type: room, p: 0}, {type: noise, snr_db: 20, in_room: true}").audio,
            through("{type: noise, snr_db: 20}").audio);
  EXPECT_ERROR(through("{type: noise, snr_db: 20, in_room: true}, " + room), "needs a room step");
  const std::string noise = "{type: noise, snr_db: 20, in_room: true}";
  EXPECT_ERROR(through("{type: one_of, steps: [" + room + ", " + noise + "]}"), "needs a room");
  EXPECT_EQ(through("{type: one_of, steps: [" + room + "]}, " + noise).audio, noisy.audio);
}

}  // namespace badline::test
