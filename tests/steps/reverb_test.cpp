#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "badline/manifest.hpp"
#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace {

Samples click_at(std::size_t position, std::size_t size) {
  Samples samples(size);
  samples[position] = 0.5;
  return samples;
}

Samples decaying_room(unsigned seed) {
  Samples room = white_noise(6000, seed, 0.05);
  for (std::size_t i = 0; i < room.size(); ++i) room[i] *= std::exp(i / -700.0F);
  room[seed] = 0.9F;
  return room;
}

TEST(Reverb, ARoomWithSeveralMicrophonesIsOneOfThem) {
  const TempFolder folder;
  save_channels(folder / "array.wav", {decaying_room(1), decaying_room(2), decaying_room(3)});
  const Graph graph = graph_of("{type: reverb, source: bank}", {.rirs = folder / "array.wav"});
  const Samples clip = white_noise(4000);
  std::set<int> drawn;
  for (std::uint64_t epoch = 0; epoch < 16; ++epoch) {
    const Output output = graph(clip, 16000, {"clip", epoch});
    const int channel = *drawn.insert(output.trace.steps[0].at("channel").integer()).first;
    const Bank alone(folder / "array.wav", ReadOptions{.channel = channel});
    EXPECT_EQ(
        output.audio,
        graph_of("{type: reverb, source: bank}", {.rirs = alone})(clip, 16000, {"clip"}).audio);
    EXPECT_EQ(graph.replay(clip, 16000, output.trace).audio, output.audio);
  }
  EXPECT_EQ(drawn.size(), 3);
}

TEST(Reverb, PassesOverADeadMicrophone) {
  const TempFolder folder;
  save_channels(folder / "pair.wav", {Samples(decaying_room(1).size()), decaying_room(1)});
  const Graph graph = graph_of("{type: reverb, source: bank}", {.rirs = folder / "pair.wav"});
  for (std::uint64_t epoch = 0; epoch < 8; ++epoch) {
    EXPECT_EQ(graph(white_noise(4000), 16000, {"a", epoch}).trace.steps[0].at("channel"), 1);
  }
}

TEST(Reverb, ANoiseRecordingIsNotARoom) {
  const TempFolder folder;
  save(folder / "steady.wav", white_noise(320000), 16000);
  save(folder / "short.wav", white_noise(8000), 16000);
  save(folder / "talk.wav", speech(), 16000);
  const auto draw = [&](std::uint64_t epoch) {
    return graph_of("{type: reverb, source: bank}", {.rirs = folder.path()})(white_noise(800),
                                                                             16000, {"clip", epoch})
        .trace.steps[0];
  };
  EXPECT_ERROR(draw(0), "no recording in the rirs bank is a room");
  save(folder / "room.wav", decaying_room(1), 16000);
  bool noted = false;
  for (std::uint64_t epoch = 0; epoch < 8; ++epoch) {
    const Value entry = draw(epoch);
    EXPECT_EQ(entry.at("file"), "room");
    noted |= entry.find("not_rooms") != nullptr;
  }
  EXPECT_TRUE(noted);
}

}  // namespace

TEST(Reverb, HasTheAskedRt60) {
  for (const int rate : {8000, 16000, 44100}) {
    for (const double rt60_s : {0.2, 0.35, 0.7, 1.2}) {
      const Graph graph = graph_of(
          fmt::format("{{type: reverb, rt60_s: {}, drr_db: {{min: -10, max: 12}}}}", rt60_s), {},
          rate);
      for (const char* id : {"a", "b", "c"}) {
        const Samples response = graph(click_at(0, 2 * rate), rate, {id}).audio;
        EXPECT_NEAR(schroeder_rt60_s(response, rate), rt60_s, 0.1 * rt60_s) << rate;
      }
    }
  }
}

TEST(Reverb, HasTheAskedDirectToReverberantRatio) {
  for (const double drr_db : {-6, 0, 10}) {
    const Samples response =
        run_steps(fmt::format("{{type: reverb, rt60_s: 0.5, drr_db: {}}}", drr_db),
                  click_at(0, 16000))
            .audio;
    const auto rest = std::span(response).subspan(1);
    EXPECT_NEAR(power_db({response.data(), 1}) - power_db(rest) - 10 * std::log10(rest.size()),
                drr_db, 0.05);
  }
}

TEST(Reverb, KeepsLengthLevelAndTiming) {
  const Samples out = run_steps("{type: reverb, rt60_s: 0.7}", speech()).audio;
  ASSERT_EQ(out.size(), speech().size());
  EXPECT_NEAR(power_db(out), power_db(speech()), 0.01);
  const Samples hiss = white_noise(8000);
  EXPECT_EQ(lag(hiss, run_steps("{type: reverb, rt60_s: 0.7}", hiss).audio), 0);
}

TEST(Reverb, AlignsOnTheFirstArrivalThoughAnEchoIsLouder) {
  const TempFolder folder;
  Samples room(2000);
  room[500] = -0.6;
  room[900] = 0.9;
  save(folder / "room.wav", room, 16000);
  const Samples out = graph_of("{type: reverb, source: bank}", {.rirs = folder.path()})(
                          click_at(100, 3000), 16000, {"a"})
                          .audio;
  EXPECT_GT(out[100], 0.2);
  EXPECT_NEAR(out[500] / out[100], -1.5, 0.001);
}

TEST(Reverb, DropsTheLeadInOfMeasuredRooms) {
  SKIP_WITHOUT_DATA();
  for (const Clip& room : read_clips(data_folder() / "rirs")) {
    const Graph graph = graph_of("{type: reverb, source: bank}", {.rirs = room.path});
    const Samples out = graph(click_at(1000, 16000), 16000, {"a"}).audio;
    const float highest = std::abs(std::ranges::max(out, {}, [](float x) { return std::abs(x); }));
    EXPECT_GE(out[1000], highest / 2) << room.id;
    EXPECT_LT(power_db(std::span(out).first(950)), -120) << room.id;
    const Samples dry = centred(speech());
    EXPECT_NEAR(power_db(graph(dry, 16000, {"a"}).audio), power_db(dry), 0.01);
  }
}

TEST(Reverb, RefusesSettingsThatWouldBeIgnored) {
  EXPECT_ERROR(graph_of("{type: reverb}"), "give rt60_s, or source: bank");
  EXPECT_ERROR(graph_of("{type: reverb, source: bank, rt60_s: 1}"), "has its own rt60_s");
  EXPECT_ERROR(graph_of("{type: reverb, source: bank}"), "rirs=");
}

}  // namespace badline::test
