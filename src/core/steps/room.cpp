#include "steps/room.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "base/fail.hpp"
#include "dsp/convolve.hpp"
#include "dsp/filters.hpp"
#include "dsp/levels.hpp"
#include "dsp/shoebox.hpp"
#include "dsp/vector_math.hpp"
#include "steps/reverb.hpp"

namespace badline::detail {
namespace {

Shoebox shoebox_of(const Value& room) {
  return {{room.at("length_m").number(), room.at("width_m").number(), room.at("height_m").number()},
          room.at("rt60_s").number()};
}

Value::List listed(const Place& place) { return {place[0], place[1], place[2]}; }

Place place_in(const Shoebox& room, const Value& entry, std::string_view name) {
  const Value::List& given = entry.at(name).list();
  Place place{};
  for (std::size_t i = 0; i < place.size(); ++i) {
    if (given.size() == place.size()) place[i] = given[i].number();
    if (place[i] > 0 && place[i] < room.size[i]) continue;
    fail("{} is {}, which is no place inside the room", name, entry.at(name).to_json());
  }
  return place;
}

void check_room(const StepSetup& setup) {
  const Shoebox largest{
      {setup.highest("length_m"), setup.highest("width_m"), setup.highest("height_m")}};
  if (setup.lowest("rt60_s") < largest.shortest_rt60_s()) {
    fail(
        "an rt60_s of {} is over before sound has crossed a room of {} x {} x {} m; give {:.2f} or "
        "more, or a smaller room",
        setup.lowest("rt60_s"), largest.size[0], largest.size[1], largest.size[2],
        std::ceil(100 * largest.shortest_rt60_s()) / 100);
  }
  const Shoebox smallest{
      {setup.lowest("length_m"), setup.lowest("width_m"), setup.lowest("height_m")}};
  if (setup.highest("distance_m") <= smallest.longest_distance_m()) return;
  fail(
      "a distance_m of {} does not fit a room of {} x {} x {} m; keep it under {:.1f}, or raise "
      "length_m",
      setup.highest("distance_m"), smallest.size[0], smallest.size[1], smallest.size[2],
      std::floor(10 * smallest.longest_distance_m()) / 10);
}

void draw_room(DrawContext& step) {
  const auto [talker, microphone] =
      shoebox_of(step.values()).draw_pair(step.number("distance_m"), step.random());
  step.record("talker_m", listed(talker));
  step.record("microphone_m", listed(microphone));
}

void apply_room(StepContext& step) {
  const Shoebox room = shoebox_of(step.values());
  const Place talker = place_in(room, step.values(), "talker_m");
  const Place microphone = place_in(room, step.values(), "microphone_m");
  const double apart_m = distance_between(talker, microphone);
  if (std::abs(apart_m - step.number("distance_m")) > 0.005) {
    fail("talker_m and microphone_m are {:.2f} m apart, and distance_m is {}; make them agree",
         apart_m, step.number("distance_m"));
  }
  const auto [taps, direct] =
      shoebox_response(room, talker, microphone, step.sample_rate(), step.random());
  const double direct_energy = taps[direct] * taps[direct];
  const double rest = sum_of_squares(std::span(taps).first(direct)) +
                      sum_of_squares(std::span(taps).subspan(direct + 1));
  step.record("absorption", room.absorption());
  step.record("drr_db", power_to_db(direct_energy / std::max(rest, 1e-20)));
  reverberate(step, taps, direct);
}

Parameter room_side(const char* name, const char* help, double min, double max) {
  return {.name = name,
          .help = help,
          .min = 1,
          .max = 100,
          .default_value = Value::Map{{"min", min}, {"max", max}}};
}

/// The way to the microphone of the last room, from the step's `source_m`, which it may draw.
std::optional<RoomResponse> way_from_source(StepContext& step) {
  const Value* entry = nullptr;
  for (const Value& earlier : step.earlier().steps) {
    if (earlier.at("type") == "room") entry = &earlier;
  }
  if (!entry) {
    step.forget("source_m");
    return std::nullopt;
  }
  const Shoebox room = shoebox_of(*entry);
  const Place microphone = place_in(room, *entry, "microphone_m");
  step.random();
  // Streams of their own, so that the sound itself is the same in the room and out of it.
  const std::uint64_t seed = step.values().at("seed").integer();
  Random of_place(derive_seed(seed, "place"));
  Random of_tail(derive_seed(seed, "tail"));
  if (!step.has("source_m")) step.record("source_m", listed(room.draw_place(microphone, of_place)));
  return shoebox_response(room, place_in(room, step.values(), "source_m"), microphone,
                          step.sample_rate(), of_tail);
}

class SoundInRoom : public Sound {
 public:
  SoundInRoom(std::unique_ptr<Sound> sound, std::span<const float> response)
      : player_(std::move(sound)), room_(make_fft_filter(response, 0, block_.size())) {
    // The sound was there before the call began, so it fills the room first.
    for (std::size_t heard = 0; heard < response.size(); heard += block_.size())
      SoundInRoom::next();
  }

  std::span<const float> next() override {
    player_.fill(block_);
    room_->process(block_);
    return block_;
  }

 private:
  std::array<float, 512> block_{};
  Player player_;
  std::unique_ptr<Kernel> room_;
};

}  // namespace

SoundFactory placed_in_room(StepContext& step, SoundFactory make) {
  auto way = way_from_source(step);
  if (!way) return make;
  return [make = std::move(make), taps = std::move(way->taps)] {
    return std::make_unique<SoundInRoom>(make(), taps);
  };
}

void place_in_room(StepContext& step, std::span<float> sound) {
  const auto way = way_from_source(step);
  if (!way) return;
  const auto& [taps, direct] = *way;
  // The sound was there before the clip began, so its own end fills the room first.
  const auto lead_in = sound.last(std::min(sound.size(), taps.size()));
  std::vector<float> longer(lead_in.begin(), lead_in.end());
  longer.insert(longer.end(), sound.begin(), sound.end());
  longer = convolved(longer, taps, direct);
  std::ranges::copy(std::span(longer).last(sound.size()), sound.begin());
}

StepType room_step() {
  return {.name = "room",
          .summary = "Puts the talker and the microphone at drawn places in a rectangular room.",
          .parameters = {{.name = "rt60_s",
                          .help = "The time that the room takes to decay by 60 dB.",
                          .min = 0.05,
                          .max = 10,
                          .default_value = Value::Map{{"min", 0.2}, {"max", 0.6}}},
                         {.name = "distance_m",
                          .help = "From the talker to the microphone. The level stays the same.",
                          .min = 0.02,
                          .max = 100,
                          .default_value = Value::Map{{"min", 0.3}, {"max", 3}}},
                         room_side("length_m", "The room's length.", 4, 8),
                         room_side("width_m", "Its width.", 3, 6),
                         room_side("height_m", "Its height.", 2.4, 3.2)},
          .check = check_room,
          .draw = draw_room,
          .apply = apply_room,
          .streams = true};
}

}  // namespace badline::detail
