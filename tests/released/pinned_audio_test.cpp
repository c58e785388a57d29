// The audio for a given recipe, seed and id stays as it was released. See README.md here.
#include <fmt/core.h>

#include <cmath>
#include <map>
#include <set>

#include "badline/audio.hpp"
#include "badline/graph.hpp"
#include "badline/manifest.hpp"
#include "badline/step.hpp"
#include "base/files.hpp"
#include "base/table.hpp"
#include "steps/built_in.hpp"
#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace {

/// For each recipe, its hash under each set of library versions.
using Pins = std::map<std::string, std::map<std::string, std::string>>;

const Pins& pins() {
  static const Pins all = [] {
    Pins read;
    detail::read_table(detail::read_text(BADLINE_PINNED_AUDIO), '\t', "audio.tsv", [&](auto& row) {
      read[row.cells.at(0)][row.cells.at(1)] = row.cells.at(2);
      return true;
    });
    return read;
  }();
  return all;
}

std::vector<std::string> libraries_of(const std::string& step) {
  static const std::map<std::string, std::vector<std::string>> libraries = {
      {"amr_nb", {"opencore-amr"}},
      {"amr_wb", {"opencore-amr", "vo-amrwbenc"}},
      {"dtmf", {"spandsp"}},
      {"g711", {"spandsp"}},
      {"g722", {"spandsp"}},
      {"g726", {"spandsp"}},
      {"g729", {"bcg729"}},
      {"gsm", {"spandsp"}},
      {"mp3", {"lame", "mpg123"}},
      {"opus", {"opus"}},
      {"pitch", {"soundtouch"}},
      {"tempo", {"soundtouch"}},
      {"vorbis", {"vorbis"}},
      {"lc3", {"lc3"}},
      {"msbc", {"sbc"}},
      {"denoise", {"webrtc-audio-processing"}}};
  const auto found = libraries.find(step);
  return found == libraries.end() ? std::vector<std::string>() : found->second;
}

/// A recipe is the name of a preset, or steps in YAML.
std::vector<Recipe> pinned_recipes(const std::string& recipe) {
  if (recipe.starts_with('{')) return {Recipe::from_yaml("steps: [" + recipe + "]")};
  if (preset(recipe).summary().starts_with("Recipe")) return {Recipe::load(recipe)};
  std::vector<Recipe> recipes;
  for (const Condition& condition : load_conditions(recipe)) recipes.push_back(condition.recipe);
  return recipes;
}

class PinnedAudio : public testing::TestWithParam<Pins::value_type> {
 protected:
  PinnedAudio() {
    Samples room = white_noise(4000, 2);
    for (std::size_t i = 0; i < room.size(); ++i) room[i] = std::ldexp(room[i], -(i / 400.0));
    room[0] = 0.9F;
    save(folder_ / "room.wav", room, 16000);
    save(folder_ / "noise.wav", white_noise(50000), 22050);
    std::filesystem::create_directory(folder_ / "speech");
    for (const Clip& clip : read_clips(speech_folder)) {
      save(folder_ / "speech" / (clip.id + ".wav"), centred(load(clip).samples), 16000);
    }
    options_ = {7, folder_ / "noise.wav", folder_ / "speech", folder_ / "room.wav"};
  }

  TempFolder folder_;
  GraphOptions options_;
};

TEST_P(PinnedAudio, IsAsReleased) {
  const auto& [name, hashes] = GetParam();
  const Value version = versions();
  if (!version.at("vector_target").string().starts_with("AVX")) GTEST_SKIP() << "needs AVX2";
  const std::vector<Recipe> recipes = pinned_recipes(name);
  // Enough clips to take each branch of a recipe.
  const int clips = name.starts_with('{') ? 3 : recipes.size() == 1 ? 32 : 1;
  const Samples voice = centred(speech());
  std::uint64_t hash = 0;
  std::set<std::string> libraries;
  for (const Recipe& recipe : recipes) {
    const Graph graph(recipe, options_);
    for (int i = 0; i < clips; ++i) {
      const auto clip = std::span(voice).subspan(i * 2000, 20000 + i);
      const Output output = graph(clip, i % 3 == 2 ? 22050 : 16000, {std::to_string(i), i / 2U});
      hash = derive_seed(hash, {reinterpret_cast<const char*>(output.audio.data()),
                                output.audio.size() * sizeof(float)});
      for (const Value& step : output.trace.steps) {
        for (const std::string& used : libraries_of(step.at("type").string()))
          libraries.insert(used);
      }
    }
  }
  std::string key;
  for (const std::string& used : libraries) key += used + "=" + version.at(used).string() + ";";
  if (key.empty()) key = "any";
  const std::string hex = fmt::format("{:016x}", hash);
  const std::string row = fmt::format("{}\t{}\t{}", name, key, hex);
  if (!hashes.contains(key)) GTEST_SKIP() << "audio.tsv lacks this row:\n" << row;
  EXPECT_EQ(hex, hashes.at(key)) << row;
}

INSTANTIATE_TEST_SUITE_P(Released, PinnedAudio, testing::ValuesIn(pins()),
                         [](const auto& each) { return std::to_string(each.index); });

TEST(Released, EveryStepAndPresetIsPinned) {
  for (const Preset& each : presets()) EXPECT_TRUE(pins().contains(std::string(each.name)));
  std::string all;
  for (const auto& [recipe, hashes] : pins()) all += recipe;
  for (const StepType& type : detail::built_in_steps()) {
    EXPECT_TRUE(contains(all, "{type: " + type.name + ","));
  }
}

}  // namespace
}  // namespace badline::test
