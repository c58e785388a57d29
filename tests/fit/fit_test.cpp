#include "badline/fit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "badline/random.hpp"
#include "base/files.hpp"
#include "fit/calls.hpp"
#include "fit/kinds.hpp"
#include "fit/spread.hpp"
#include "support/command.hpp"

namespace badline::test {
namespace {

/// The values that a step draws for a parameter, over many clips.
std::vector<double> drawn_by(const Recipe& recipe, const char* type, const char* parameter) {
  const Graph graph(recipe);
  std::vector<double> values;
  for (int i = 0; i < 100; ++i) {
    const Output out = graph(tone(500, 8000, 0.1), 8000, {.id = std::to_string(i)});
    for (const Value& step : out.trace.steps) {
      if (step.at("type") == type) values.push_back(step.at(parameter).number());
    }
  }
  return values;
}

double median_drawn(const Recipe& recipe, const char* type, const char* parameter) {
  return detail::matching::quantile(drawn_by(recipe, type, parameter), 0.5);
}

class HiddenRecipe : public testing::TestWithParam<int> {};

TEST_P(HiddenRecipe, IsRecoveredFromOtherSpeakers) {
  SKIP_WITHOUT_DATA();
  Random random(GetParam());
  const double high_hz = random.uniform(2500, 3200);
  const double snr_db = random.uniform(0, 25);
  const double level_dbov = random.uniform(-36, -26);
  const double loss = random.uniform(0.04, 0.12);
  const Graph hidden = graph_of(
      fmt::format("{{type: band_pass, low_hz: 300, high_hz: {}}}, "
                  "{{type: colored_noise, snr_db: {}, snr_reference: active}}, "
                  "{{type: level, level_dbov: {}}}, {{type: g711, law: a, filter: false}}, "
                  "{{type: packet_loss, rate: {}, burst: 2}}",
                  high_hz, snr_db, level_dbov, loss),
      {}, 8000);
  const TempFolder folder;
  const Fit found =
      fit(make_calls(hidden, read_clips(data_folder() / "speech/train.jsonl"), 40, folder.path()),
          read_clips(data_folder() / "speech/test.jsonl"), {.sample_rate = 8000, .draws = 10});
  const Recipe recipe = found.recipe();
  SCOPED_TRACE(found.yaml);
  EXPECT_NEAR(median_drawn(recipe, "level", "level_dbov"), level_dbov, 1);
  EXPECT_NEAR(median_drawn(recipe, "band_pass", "high_hz"), high_hz, 100);
  EXPECT_NEAR(median_drawn(recipe, "colored_noise", "snr_db"), snr_db, 2);
  const std::vector<double> rates = drawn_by(recipe, "packet_loss", "rate");
  EXPECT_NEAR(detail::matching::average(rates) * static_cast<double>(rates.size()) / 100, loss,
              loss / 5);
  EXPECT_TRUE(contains(found.yaml, "law: a,"));
  ASSERT_TRUE(found.check);
  EXPECT_LT(found.check->after, found.check->before / 3);
}

INSTANTIATE_TEST_SUITE_P(Fit, HiddenRecipe, testing::Values(1, 2));

TEST(Fit, AddsNoFaultThatTheSpeechAlreadyHas) {
  const TempFolder folder;
  const std::vector<Clip> clips = make_calls(
      graph_of("{type: colored_noise, snr_db: 15}, {type: packet_loss, rate: 0.05}", {}, 8000),
      read_clips(speech_folder), 3, folder.path());
  const Fit found = fit(clips, clips, {.sample_rate = 8000, .draws = 12});
  SCOPED_TRACE(found.yaml);
  EXPECT_FALSE(contains(found.yaml, "type: packet_loss"));
  EXPECT_FALSE(contains(found.yaml, "type: colored_noise"));
  EXPECT_FALSE(found.check);
}

TEST(Fit, PartsTwoHumpsAndNotOneWideSpread) {
  using namespace detail::matching;
  const auto kinds = [](const std::function<double(Random&)>& snr_db) {
    Random random(1);
    std::vector<MarkedStretch> calls;
    for (std::size_t i = 0; i < 100; ++i) {
      calls.push_back({.marks = std::vector<double>(mark::count), .side = i, .group = i});
      calls.back().marks[mark::snr_db] = snr_db(random);
    }
    return kinds_of(calls).size();
  };
  EXPECT_EQ(kinds([](Random& random) { return random.uniform(0, 60); }), 1);
  EXPECT_EQ(kinds([](Random& random) { return random.uniform(5, 15) + 40 * random.chance(0.3); }),
            2);
}

TEST(Fit, PartsByTheBandOnlyWhereSpeechEndsInTwoPlaces) {
  using namespace detail::matching;
  const auto kinds = [](double other_speech_edge_hz) {
    std::vector<MarkedStretch> calls;
    for (std::size_t i = 0; i < 20; ++i) {
      calls.push_back({.marks = std::vector<double>(mark::count), .side = i, .group = i});
      calls.back().marks[mark::high_edge_hz] = i < 10 ? 6500 : 8000;
      calls.back().marks[mark::speech_edge_hz] = i < 10 ? 6500 : other_speech_edge_hz;
    }
    return kinds_of(calls).size();
  };
  EXPECT_EQ(kinds(6500), 1);
  EXPECT_EQ(kinds(8000), 2);
}

TEST(Fit, WritesKindsOfCallAsBranches) {
  const TempFolder folder;
  const std::vector<Clip> clean = read_clips(speech_folder);
  make_calls(graph_of("{type: g711}"), clean, 4, folder / "narrow");
  make_calls(graph_of("{type: clean}"), clean, 4, folder / "wide");
  const Fit found = fit(read_clips(folder.path()), clean, {.draws = 4});
  EXPECT_EQ(found.kinds, 2) << found.yaml;
  EXPECT_TRUE(contains(found.yaml, "type: one_of"));
  EXPECT_NEAR(static_cast<double>(drawn_by(found.recipe(), "g711", "packets").size()), 50, 15);
}

TEST(Fit, HarvestsPausesWithNoSpeechInThem) {
  const TempFolder folder;
  // Talk, a pause with a faint echo of speech in it, talk, and a shorter pause with none.
  Samples call = centred(speech());
  for (const float sample : centred(speech())) call.push_back(sample / 100);
  const Samples talk = centred(speech());
  call.insert(call.end(), talk.begin(), talk.end());
  call.resize(call.size() + std::size_t{3} * 16000);
  const Samples noise = white_noise(call.size(), 1, 0.0005);
  for (std::size_t i = 0; i < call.size(); ++i) call[i] += noise[i];
  save(folder / "private.wav", call, 16000);
  const std::vector<Clip> calls = read_clips(folder / "private.wav");
  const Fit found =
      fit(calls, read_clips(speech_folder), {.harvest_noise = folder / "bank", .draws = 4});
  ASSERT_EQ(found.harvested, 1);
  const Audio pause = load(folder / "bank/noise-001.wav");
  EXPECT_GT(pause.duration_s(), 1);
  EXPECT_LT(pause.duration_s(), 3);
  EXPECT_NEAR(power_db(pause.samples), power_db(noise), 0.2);
  EXPECT_TRUE(found.recipe().needs_bank("noise"));
  EXPECT_ERROR(fit(calls, calls, {.harvest_noise = folder / "bank"}), "new or empty folder");
}

TEST(Fit, FillsPausesFromTheBankThatItIsGiven) {
  const TempFolder folder;
  const std::vector<Clip> clean = read_clips(speech_folder);
  const Graph line = graph_of("{type: colored_noise, snr_db: 12, snr_reference: active}", {}, 8000);
  const Bank bank(std::vector<BankEntry>{{"private-hiss", {white_noise(80000), 8000}}});
  const Fit found = fit(make_calls(line, clean, 3, folder.path()), clean,
                        {.sample_rate = 8000, .noise = bank, .draws = 5});
  SCOPED_TRACE(found.yaml);
  EXPECT_TRUE(found.recipe().needs_bank("noise"));
  for (const char* word : {"colored_noise", "private"}) EXPECT_FALSE(contains(found.yaml, word));
  const Graph fitted(found.recipe(), {.noise = bank});
  EXPECT_NEAR(profile(make_calls(fitted, clean, 10, folder / "made")).median("snr_db"), 12, 2);
}

TEST(Fit, RefusesCallsThatHoldNoPause) {
  const TempFolder folder;
  save(folder / "cut.wav", words_with_no_pause(), 16000);
  EXPECT_ERROR(fit(read_clips(folder.path()), read_clips(speech_folder)), "hold no pause");
}

TEST(Fit, SaysWhenThereIsNoSpeechAndCanBeStopped) {
  const TempFolder folder;
  save(folder / "silent.wav", Samples(16000), 8000);
  const std::vector<Clip> silent = read_clips(folder.path());
  const std::vector<Clip> clean = read_clips(speech_folder);
  EXPECT_ERROR(fit(silent, clean), "no speech was found in the calls");
  EXPECT_ERROR(fit(clean, silent), "no speech was found in the clean clips");
  const Progress stop = [](std::size_t done, std::size_t) { return done <= 20; };
  EXPECT_THROW(fit(clean, clean, {.draws = 4, .progress = stop}), Cancelled);
}

TEST(FitCommand, GivesTheSameRecipeAnywhereAndNamesNoCall) {
  const TempFolder folder;
  make_calls(graph_of("{type: g711}", {}, 8000), read_clips(speech_folder), 5, folder / "secret");
  const auto recipe_from = [&](const char* calls, const char* threads) {
    const CommandResult run =
        run_badline({"fit", folder / calls, "--speech", speech_folder, "-o", folder / "mine.yaml",
                     "--overwrite", "--sample-rate", "8000", "--draws", "4", "--threads", threads});
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_TRUE(contains(run.out, "between halves"));
    return detail::read_file(folder / "mine.yaml");
  };
  const std::string yaml = recipe_from("secret", "1");
  std::filesystem::rename(folder / "secret", folder / "moved");
  EXPECT_EQ(recipe_from("moved", "3"), yaml);
  for (const char* word : {"secret", "private", "librivox"}) EXPECT_FALSE(contains(yaml, word));
  EXPECT_TRUE(contains(yaml, "# Measured: the samples lie on the levels of G.711."));
  EXPECT_EQ(visible_files(folder.path()).size(), 6);
}

}  // namespace
}  // namespace badline::test
