#include "badline/dialogue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "support/command.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace {

constexpr int talk_rate = 8000;

/// Four speakers, each of whom says a tone of their own for 0.4 to 1.6 s between two silences.
class Talks : public testing::Test {
 protected:
  Talks() {
    std::string rows;
    for (int i = 0; i < 40; ++i) {
      const Samples said =
          tone(pitch_of(std::to_string(i % 4)), talk_rate, 0.4 + 0.1 * (i * 7 % 13), 0.2);
      Samples clip(said.size() + 2400);
      std::ranges::copy(said, clip.begin() + 1600);
      save(folder / fmt::format("{}.wav", i), clip, talk_rate);
      rows +=
          fmt::format(R"({{"audio_filepath": "{0}.wav", "speaker": "{1}", "text": "clip c{0}"}})"
                      "\n",
                      i, i % 4);
    }
    manifest = folder.write("clips.jsonl", rows);
    clips = read_clips(manifest);
  }

  static double pitch_of(const std::string& speaker) { return 500 + 600 * std::stoi(speaker); }

  /// Checks the labels against the audio, in which each speaker's tone is on or off.
  static void expect_true_turns(const Dialogue& dialogue, double speed = 1) {
    for (const Turn& turn : dialogue.turns) {
      const auto level_at = [&](double time_s) {
        const auto start = std::clamp<long>(std::lround((time_s - 0.02) * talk_rate), 0,
                                            std::ssize(dialogue.audio.samples) - 320);
        return fit_tone(std::span(dialogue.audio.samples).subspan(start, 320),
                        speed * pitch_of(turn.speaker), talk_rate)
            .level_db;
      };
      EXPECT_NEAR(level_at(turn.start + 0.025), -8, 1.5);
      EXPECT_NEAR(level_at(turn.end - 0.025), -8, 1.5);
      const bool spoke_just_before = std::ranges::any_of(dialogue.turns, [&](const Turn& other) {
        return other.speaker == turn.speaker && other.start < turn.start &&
               other.end > turn.start - 0.06;
      });
      if (!spoke_just_before) {
        EXPECT_LT(level_at(turn.start - 0.025), -18);
      }
    }
  }

  TempFolder folder;
  std::filesystem::path manifest;
  std::vector<Clip> clips;
};

TEST_F(Talks, HaveTheOverlapTheLengthAndTheSpeakersAskedFor) {
  for (const double overlap : {0.0, 0.05, 0.2, 0.5}) {
    for (const int speakers : {2, 3}) {
      const Dialogues dialogues(
          clips,
          {.duration_s = 6, .speakers = speakers, .overlap = overlap, .sample_rate = talk_rate});
      EXPECT_GE(dialogues.size(), 3);
      for (std::size_t i = 0; i < dialogues.size(); ++i) {
        const Dialogue dialogue = dialogues[i];
        EXPECT_NEAR(measure_overlap(dialogue.turns).share(), overlap, 0.0051);
        EXPECT_NEAR(dialogue.turns.back().end - dialogue.turns[0].start, 6, 1.201);
        std::set<std::string> heard;
        for (const Turn& turn : dialogue.turns) heard.insert(turn.speaker);
        EXPECT_EQ(heard.size(), speakers);
        if (i == 0) expect_true_turns(dialogue);
      }
    }
  }
}

TEST_F(Talks, PauseWithinTheRange) {
  const auto turns =
      Dialogues(clips, {.duration_s = 9, .overlap = 0, .min_pause_s = 0.3, .max_pause_s = 0.5})[0]
          .turns;
  for (std::size_t i = 1; i < turns.size(); ++i)
    EXPECT_NEAR(turns[i].start - turns[i - 1].end, 0.4, 0.101);
}

TEST_F(Talks, UseEachClipOnceOrSayThatTheyDidNot) {
  const Dialogues dialogues(clips, {.duration_s = 6});
  std::multiset<std::string> ids(dialogues.unused().begin(), dialogues.unused().end());
  for (std::size_t i = 0; i < dialogues.size(); ++i) {
    const Dialogue dialogue = dialogues[i];
    std::string text;
    for (const Value& source : dialogue.fields.at("sources").list()) {
      ids.insert(source.at("id").string());
      text += (text.empty() ? "clip c" : " <sc> clip c") + source.at("id").string();
    }
    EXPECT_EQ(dialogue.fields.at("text").string(), text);
  }
  EXPECT_EQ(ids.size(), clips.size());
  for (const Clip& clip : clips) EXPECT_EQ(ids.count(clip.id), 1);
}

TEST_F(Talks, DependOnTheSeedAndNotOnOrderThreadsOrCount) {
  const Dialogue first = Dialogues(clips, {.duration_s = 6, .threads = 1})[1];
  std::ranges::reverse(clips);
  const Dialogues more(clips, {.count = 50, .duration_s = 6, .threads = 3});
  EXPECT_EQ(more.size(), 50);
  EXPECT_EQ(more[1].audio.samples, first.audio.samples);
  EXPECT_EQ(more[1].fields, first.fields);
  EXPECT_NE(Dialogues(clips, {.seed = 1, .duration_s = 6})[1].turns, first.turns);
}

TEST_F(Talks, GiveEachSpeakerTheirOwnRecipe) {
  const Dialogue dialogue =
      Dialogues(clips, {.duration_s = 6,
                        .overlap = 0,
                        .graphs = {graph_of("{type: gain, gain_db: -12}", {}, talk_rate),
                                   graph_of("", {}, talk_rate)}})[0];
  for (std::size_t i = 0; i < dialogue.turns.size(); ++i) {
    const auto said = std::span(dialogue.audio.samples)
                          .subspan(std::lround(dialogue.turns[i].start * talk_rate), 3000);
    EXPECT_NEAR(power_db(said), i % 2 == 0 ? -29 : -17, 0.1);
  }
  EXPECT_EQ(dialogue.fields.at("traces").list()[0].at("speaker").string(),
            dialogue.turns[0].speaker);
}

TEST_F(Talks, KeepTheirOverlapAndTrueTurnsUnderRecipesThatMoveTime) {
  for (const char* moved : {"{type: pad, before_s: {min: 0.5, max: 2}}",
                            "{type: shift, shift_ms: {min: -900, max: 900}}"}) {
    const Graph graph =
        graph_of(std::string("{type: speed, factor: 1.2}, ") + moved, {}, talk_rate);
    const Dialogues dialogues(clips,
                              {.count = 3, .duration_s = 6, .overlap = 0.15, .graphs = {graph}});
    for (std::size_t i = 0; i < dialogues.size(); ++i) {
      EXPECT_NEAR(measure_overlap(dialogues[i].turns).share(), 0.15, 0.0051);
      expect_true_turns(dialogues[i], 1.2);
    }
  }
}

TEST_F(Talks, HaveNoTranscriptIfAClipLacksItsText) {
  for (Clip& clip : clips) {
    if (clip.speaker != "0") clip.text.reset();
  }
  EXPECT_EQ(Dialogues(clips, {.duration_s = 6, .speakers = 4})[0].fields.find("text"), nullptr);
}

TEST_F(Talks, RefuseWhatCannotBeMade) {
  EXPECT_ERROR(Dialogues(clips, {.speakers = 5}), "needs 5 speakers, and the input has 4");
  EXPECT_ERROR(Dialogues(clips, {.overlap = 10}), "the overlap is 10, and must be from 0 to 0.5");
  EXPECT_ERROR(Dialogues(clips, {.duration_s = 1, .speakers = 4}), "allow a longer duration");
  EXPECT_ERROR(Dialogues(clips, {.graphs = {graph_of(""), graph_of("", {}, 8000)}}), "sample_rate");
  clips[3].speaker.clear();
  EXPECT_ERROR(Dialogues{clips}, "'3' has no speaker");
}

TEST_F(Talks, AreWrittenByTheCommandInShardsAlikeAndPastABadClip) {
  folder.write("7.wav", "not audio");
  const auto run = [&](const char* name, std::vector<std::string> more) {
    more.insert(more.begin(), {"dialogue", manifest, "-o", folder / name, "--duration", "6",
                               "--recipe", "phone-line"});
    return run_badline(more);
  };
  const CommandResult whole = run("whole", {});
  EXPECT_EQ(whole.status, 1);
  EXPECT_TRUE(contains(whole.err, "clip '7'"));
  const std::vector<Value> rows = read_json_rows(folder / "whole/manifest.jsonl");
  ASSERT_GE(rows.size(), 4);
  EXPECT_EQ(load(folder / "whole" / rows[0].at("audio_filepath").string()).duration_s(),
            rows[0].at("duration").number());
  run("parts", {"--shard", "1/2"});
  run("parts", {"--shard", "0/2"});
  EXPECT_TRUE(visible_files(folder / "parts") == visible_files(folder / "whole"));
  EXPECT_TRUE(contains(run("whole", {"--overlap", "0.2"}).err, "a different overlap"));
}

}  // namespace
}  // namespace badline::test
