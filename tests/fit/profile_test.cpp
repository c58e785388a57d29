#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/files.hpp"
#include "fit/calls.hpp"
#include "fit/spread.hpp"
#include "support/command.hpp"

namespace badline::test {
namespace {

double mean_mark(const Profile& made, const char* mark) {
  return detail::matching::average(made.values(mark));
}

TEST(Profile, MeasuresTheLevelAndTheBand) {
  const Profile made = profile_after(
      "{type: band_pass, low_hz: 400, high_hz: 3000}, {type: level, level_dbov: -31}");
  EXPECT_NEAR(made.median("level_dbov"), -31, 1);
  // The filter is 15 dB down at about 275 and 3180 Hz.
  EXPECT_NEAR(made.median("low_edge_hz"), 275, 60);
  EXPECT_NEAR(made.median("high_edge_hz"), 3180, 100);
  EXPECT_LT(made.median("band_3550_db"), -45);
}

TEST(Profile, FindsWhereSpeechEndsUnderNoise) {
  const Profile made =
      profile_after("{type: band_pass, high_hz: 2500}, {type: colored_noise, snr_db: 18}");
  EXPECT_NEAR(made.median("speech_edge_hz"), 2620, 120);
  EXPECT_GT(made.median("high_edge_hz"), 7800);
}

TEST(Profile, MeasuresTheSnrAndTheColourOfTheNoise) {
  for (const double snr_db : {0, 10, 20}) {
    for (const auto& [colour, slope_db] : {std::pair{"white", 0}, {"pink", -3}}) {
      const Profile made = profile_after(fmt::format(
          "{{type: colored_noise, color: {}, snr_db: {}, snr_reference: active}}", colour, snr_db));
      EXPECT_NEAR(made.median("snr_db"), snr_db, 2) << colour;
      EXPECT_NEAR(made.median("pause_slope_db"), slope_db, 1) << colour << snr_db;
    }
  }
}

TEST(Profile, SeesNoiseThatAGateHides) {
  const Profile made = profile_after(
      "{type: colored_noise, snr_db: 15, snr_reference: active}, "
      "{type: gate, threshold_db: -9, hold_ms: 50}");
  EXPECT_GT(made.median("pause_depth_db"), 40);
  EXPECT_NEAR(made.median("snr_db"), 15, 3);
  EXPECT_EQ(mean_mark(made, "dropout_percent"), 0);
}

TEST(Profile, MeasuresDropoutsAndDoesNotTakeThemForPauses) {
  const Output lossy = run_steps(
      "{type: colored_noise, snr_db: 15, snr_reference: active}, "
      "{type: packet_loss, rate: 0.1, burst: 2}",
      long_speech());
  const Value& loss = lossy.trace.steps[1];
  const double percent = 100 * loss.at("lost_packets").number() / loss.at("packets").number();
  const Profile made = profile_of(lossy.audio);
  EXPECT_NEAR(mean_mark(made, "dropout_percent"), percent, percent / 4);
  EXPECT_NEAR(mean_mark(made, "dropout_ms"), 40, 10);
  EXPECT_NEAR(made.median("snr_db"), 15, 2);
}

TEST(Profile, FindsClippingAndHumOnlyWhereTheyAre) {
  const Profile plain = profile_after("{type: colored_noise, snr_db: 30}, {type: g711}", 8000);
  EXPECT_EQ(mean_mark(plain, "clipped_percent"), 0);
  EXPECT_EQ(mean_mark(plain, "dropout_percent"), 0);
  EXPECT_TRUE(plain.values("hum_db").empty());

  const Samples cut = run_steps("{type: level}, {type: clip, threshold_db: -16}", speech()).audio;
  const auto at_limit = std::ranges::count_if(cut, [](float x) { return std::abs(x) > 0.158F; });
  const double percent = 100.0 * static_cast<double>(at_limit) / static_cast<double>(cut.size());
  EXPECT_NEAR(profile_of(cut).median("clipped_percent"), percent, percent / 5);

  for (const int hz : {50, 60}) {
    const Profile made = profile_after(
        fmt::format("{{type: band_pass, low_hz: 200}}, "  // The recording has a hum of its own.
                    "{{type: hum, frequency_hz: {}, snr_db: 25, snr_reference: active}}",
                    hz));
    EXPECT_EQ(made.median("hum_hz"), hz);
    EXPECT_NEAR(made.median("hum_db"), 25, 2);
  }
}

TEST(Profile, NamesALawOnlyWhereTheSamplesShowIt) {
  const auto law_after = [](const char* steps, int rate) {
    return profile_after(steps, rate).stretches.at(0).companding;
  };
  EXPECT_EQ(law_after("{type: g711, law: mu, loss: {rate: 0.05}}", 8000), Companding::mu);
  EXPECT_EQ(law_after("{type: g711, law: a}", 8000), Companding::a);
  EXPECT_EQ(law_after("{type: g711}", 16000), Companding::not_shown);
  EXPECT_EQ(law_after("{type: gsm}", 8000), Companding::not_shown);
}

TEST(Profile, IsTheSameWithHoldSilenceAnOffsetOrAHigherRate) {
  const Samples call = graph_of("{type: colored_noise, color: pink, snr_db: 20}, {type: g711}", {},
                                8000)(speech(), 16000, {.id = "call"})
                           .audio;
  const Profile plain = profile_of(call, 8000);
  Samples held(std::size_t{100} * 8000);
  held.insert(held.begin() + std::ptrdiff_t{20} * 8000, call.begin(), call.end());
  Samples hiss = white_noise(std::size_t{100} * 8000, 1, 0.004);
  hiss.insert(hiss.begin(), call.begin(), call.end());
  Samples offset = call;
  for (float& sample : offset) sample += 0.2F;
  for (const Profile& other :
       {profile_of(held, 8000), profile_of(hiss, 8000), profile_of(offset, 8000),
        profile_of(resample(call, 8000, 44100), 44100)}) {
    EXPECT_NEAR(other.talk_s, plain.talk_s, 1);
    EXPECT_NEAR(other.median("level_dbov"), plain.median("level_dbov"), 0.5);
    EXPECT_NEAR(other.median("snr_db"), plain.median("snr_db"), 1.5);
    EXPECT_NEAR(other.median("pause_depth_db"), plain.median("pause_depth_db"), 1.5);
    EXPECT_NEAR(other.median("band_2300_db"), plain.median("band_2300_db"), 1);
  }
}

TEST(Profile, MeasuresNoiseBesideTightSegmentsOrSaysThatItCannot) {
  const TempFolder folder;
  const Samples words = words_with_no_pause();
  Samples call = white_noise(words.size() + 32000, 1, 0.0001);
  for (std::size_t i = 0; i < words.size(); ++i) call[16000 + i] += words[i];
  save(folder / "call.wav", call, 16000, AudioFormat::wav_float);
  std::vector<Clip> rows = read_clips(folder / "call.wav");
  const double whole = profile(rows).median("pause_depth_db");
  rows[0].segment = {.offset_s = 1, .duration_s = static_cast<double>(words.size()) / 16000};
  EXPECT_NEAR(profile(rows).median("pause_depth_db"), whole, 1);

  const Profile cut = profile_of(words);
  EXPECT_EQ(cut.values("level_dbov").size(), 1);
  EXPECT_TRUE(cut.values("snr_db").empty());
  EXPECT_TRUE(cut.values("pause_depth_db").empty());
}

TEST(Profile, TakesEachSideApart) {
  const TempFolder folder;
  const auto at = [](int dbov) {
    return run_steps(fmt::format("{{type: level, level_dbov: {}}}", dbov), speech()).audio;
  };
  save_channels(folder / "call.wav", {at(-24), at(-40), Samples(speech().size())});
  const Profile made = profile(read_clips(folder.path()));
  EXPECT_EQ(made.sides, 3);
  EXPECT_EQ(made.sides_without_speech, 1);
  ASSERT_EQ(made.stretches.size(), 2);
  EXPECT_NEAR(made.values("level_dbov")[0], -24, 0.3);
  EXPECT_NEAR(made.values("level_dbov")[1], -40, 0.3);
  EXPECT_NEAR(profile(read_clips(folder.path(), {.channel = 1})).median("level_dbov"), -40, 0.3);
}

TEST(Profile, FindsNoSpeechInSilenceNoiseOrATone) {
  for (const Samples& samples : {Samples(), Samples(3), Samples(80000), Samples(80000, 0.3F),
                                 white_noise(80000), tone(425, 16000, 5)}) {
    const ProfileReport report{{profile_of(samples), profile_of(speech())}};
    EXPECT_EQ(report.profiles[0].sides_without_speech, 1);
    EXPECT_TRUE(contains(report.text(), "not measurable"));
    EXPECT_TRUE(report.to_value().at("inputs").list()[1].at("distance").is_null());
    EXPECT_FALSE(contains(report.page(), "nan,"));
  }
}

TEST(Profile, SaysWhichMarksMakeADistance) {
  const Profile plain = profile_after("{type: level}");
  EXPECT_EQ(profile_distance(plain, plain).total, 0);
  const ProfileDistance apart =
      profile_distance(plain, profile_after("{type: level, level_dbov: -34}"));
  EXPECT_EQ(apart.parts[0].mark, "level_dbov");
  EXPECT_GT(apart.parts[0].share, 0.9);
  EXPECT_DOUBLE_EQ(detail::matching::wasserstein({0, 1}, {0, 0, 3}), 1.0 / 6 + 2.0 / 3);
  EXPECT_ERROR(plain.values("snr"), "snr_db");
}

TEST(ProfileCommand, ListsABadFileAndWritesAPageWithNoAudioOrPath) {
  const TempFolder folder;
  make_calls(Graph("phone-line"), read_clips(speech_folder), 5, folder / "secret");
  folder.write("secret/private-bad.wav", "RIFF, and no more");
  const CommandResult run = run_badline(
      {"profile", folder / "secret", speech_folder, "--json", "-o", folder / "page.html"});
  EXPECT_EQ(run.status, 1);
  EXPECT_TRUE(contains(run.err, "private-bad.wav"));
  const Value::List inputs = Value::from_json(run.out).at("inputs").list();
  EXPECT_EQ(inputs[0].at("failed_clips").integer(), 1);
  EXPECT_GT(inputs[1].at("distance").number(), inputs[0].at("between_halves").number());
  const std::string page = detail::read_file(folder / "page.html");
  EXPECT_TRUE(contains(page, "<polyline"));
  for (const char* word : {"secret", "private", "librivox", "<audio", "base64"}) {
    EXPECT_FALSE(contains(page + run.out, word));
  }
  EXPECT_EQ(run_badline({"profile", speech_folder, "-o", folder / "secret/private-0.wav"}).status,
            2);
}

}  // namespace
}  // namespace badline::test
