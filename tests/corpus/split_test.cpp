#include <set>

#include "badline/corpus_tools.hpp"
#include "corpus_fixtures.hpp"

namespace badline::test {
namespace {

/// About 30 hours, by speakers of very different sizes.
std::vector<Clip> monologues(int speakers = 60) {
  Random random(0);
  std::vector<Value> rows;
  for (int i = 0; i < 1800; ++i) {
    const auto speaker = static_cast<int>(speakers * random.uniform() * random.uniform());
    rows.emplace_back(Value::Map{{"path", fmt::format("{}.wav", i)},
                                 {"duration", random.uniform(20, 100)},
                                 {"speaker", speaker},
                                 {"Channel", speaker % 20}});
  }
  return clips_of_rows(rows);
}

/// 60 informants of an hour each, linked into one set by 6 interviewers.
std::vector<Clip> interviews() {
  std::vector<Value> rows;
  for (int i = 0; i < 600; ++i) {
    const int informant = i / 10;
    const int interviewer = (informant + (i % 10 == 0 ? informant / 6 : 0)) % 6;
    const Value::List turns = {
        Value::Map{{"speaker", fmt::format("i{}", interviewer)}, {"start", 0}, {"end", 60}},
        Value::Map{{"speaker", fmt::format("p{}", informant)}, {"start", 60}, {"end", 360}}};
    rows.emplace_back(Value::Map{{"path", fmt::format("{}.wav", informant)},
                                 {"offset", i % 10 * 360},
                                 {"duration", 360},
                                 {"turns", turns}});
  }
  return clips_of_rows(rows);
}

double part_hours(const std::vector<Clip>& clips) {
  double seconds = 0;
  for (const Clip& clip : clips) seconds += clip.fields().at("duration").number();
  return seconds / 3600;
}

/// Whether the values that `of` gives for a row are each on one side.
template <class Values>
bool sides_are_apart(const Split& split, const Values& of) {
  std::map<std::string, std::set<const void*>> sides;
  for (const auto* part : {&split.train, &split.dev, &split.test}) {
    for (const Clip& clip : *part) {
      for (const Value& value : of(clip.fields())) sides[value.to_text()].insert(part);
    }
  }
  return std::ranges::all_of(sides, [](const auto& entry) { return entry.second.size() == 1; });
}

TEST(SplitClips, ComesCloseToTheAskedHoursWithNoValueOnTwoSides) {
  const auto clips = monologues();
  for (const char* field : {"speaker", "Channel"}) {
    for (std::uint64_t seed = 0; seed < 3; ++seed) {
      const Split split =
          split_clips(clips, {.by = field, .dev_hours = 2, .test_hours = 5, .seed = seed});
      EXPECT_NEAR(part_hours(split.dev), 2, 0.1);
      EXPECT_NEAR(part_hours(split.test), 5, 0.1);
      EXPECT_EQ(split.train.size() + split.dev.size() + split.test.size(), clips.size());
      EXPECT_TRUE(
          sides_are_apart(split, [&](const Value& row) { return std::vector{row.at(field)}; }));
    }
  }
  const Split limited = split_clips(clips, {.dev_hours = 0, .train_hours = 10});
  EXPECT_NEAR(part_hours(limited.train), 10, 0.1);
  EXPECT_TRUE(limited.dev.empty());
  EXPECT_EQ(limited.train.size() + limited.test.size() + limited.unused.size(), clips.size());
}

TEST(SplitClips, DependsOnTheSeedAndNotOnOrderOrThreads) {
  for (const auto& clips : {monologues(), interviews()}) {
    EXPECT_EQ(ids_in(split_clips(reordered(clips)).test), ids_in(split_clips(clips).test));
    const auto test = ids_in(split_clips(clips, {.threads = 1, .share_recordings = true}).test);
    EXPECT_TRUE(std::ranges::is_sorted(test));
    EXPECT_EQ(ids_in(split_clips(reordered(clips), {.threads = 3, .share_recordings = true}).test),
              test);
    EXPECT_NE(ids_in(split_clips(clips, {.seed = 1, .share_recordings = true}).test), test);
  }
}

TEST(SplitClips, StrictDialoguesKeepEveryoneApartAtTheCostOfHours) {
  const Split strict =
      split_clips(interviews(), {.dev_hours = 8, .test_hours = 8, .share_recordings = true});
  const Split primary = split_clips(interviews(), {.dev_hours = 8,
                                                   .test_hours = 8,
                                                   .dialogues = DialogueRule::primary,
                                                   .share_recordings = true});
  const auto speakers_from = [](std::size_t first) {
    return [first](const Value& row) {
      Value::List speakers;
      for (std::size_t i = first; i < 2; ++i)
        speakers.push_back(row.at("turns").list()[i].at("speaker"));
      return speakers;
    };
  };
  EXPECT_TRUE(sides_are_apart(strict, speakers_from(0)));
  EXPECT_TRUE(sides_are_apart(primary, speakers_from(1)));
  EXPECT_FALSE(sides_are_apart(primary, speakers_from(0)));
  EXPECT_NEAR(part_hours(strict.dev), 8, 0.8);
  EXPECT_NEAR(part_hours(strict.test), 8, 0.8);
  EXPECT_LT(part_hours(strict.unused), 7);
  for (const Split* split : {&strict, &primary}) {
    const Value kept = split->report.to_value().at("hours_kept");
    EXPECT_NEAR(kept.at("strict").number(), 60 - part_hours(strict.unused), 1e-6);
    EXPECT_NEAR(kept.at("primary").number(), 60, 1e-6);
  }
}

TEST(SplitClips, RefusesWhatCannotBeTrusted) {
  EXPECT_ERROR(split_clips(monologues(), {.by = "chanel"}), "did you mean 'Channel'");
  EXPECT_ERROR(split_clips(monologues(2)), "the 2 values of 'speaker' are too few");
  EXPECT_ERROR(split_clips(monologues(), {.test_hours = 40}), "leaves none");
  auto clips = monologues();
  clips[5].speaker = "";
  EXPECT_ERROR(split_clips(clips), "'5' has no value for 'speaker'");
}

TEST(SplitClips, ARerunReplacesItsOwnFilesAndNoOthers) {
  const TempFolder folder;
  write_split(split_clips(monologues()), folder / "out");
  write_split(split_clips(monologues(), {.dev_hours = 0}), folder / "out");
  EXPECT_EQ(split_parts(folder / "out"),
            (std::vector{folder / "out/train.jsonl", folder / "out/test.jsonl"}));
  const Split split = split_clips(monologues());
  EXPECT_ERROR(write_split(split, folder / "out", {.input = folder / "out/train.jsonl"}),
               "would overwrite the input");
  folder.write("mine/test.jsonl", "mine");
  EXPECT_ERROR(write_split(split, folder / "mine"), "no split by badline wrote it");
  EXPECT_EQ(visible_files(folder / "mine").size(), 1);
}

TEST(CheckSplits, FindsSharedSpeakersCopiesAndOverlaps) {
  const TempFolder folder;
  folder.write("a.wav", hiss_wav(8000, 1));
  folder.write("long.wav", hiss_wav(32000, 2));
  save(folder / "copy.flac", exact_hiss(8000, 1), 8000);
  const std::string header = "id,path,offset,duration,speaker\n";
  const auto train = folder.write("train.csv", header + "a,a.wav,,,anna\nb,long.wav,0,2,bob\n");
  const auto check = [&](const std::string& rows) {
    const auto test = folder.write("test.csv", header + rows);
    return run_badline({"split", "--check", train, test});
  };
  EXPECT_EQ(check("c,long.wav,2,2,cleo\n").status, 0);
  for (const auto& [rows, finding] : {std::pair{"c,long.wav,2,2,bob\n", "speaker 'bob' is in"},
                                      {"c,copy.flac,,,cleo\n", "identical audio: 'a' in"},
                                      {"c,./long.wav,1,2,cleo\n", "overlapping audio: 'b' in"},
                                      {"c,absent.wav,,,cleo\n", "absent.wav: No such file"}}) {
    const CommandResult result = check(rows);
    EXPECT_EQ(result.status, 1);
    EXPECT_TRUE(contains(result.out + result.err, finding));
  }
}

}  // namespace
}  // namespace badline::test
