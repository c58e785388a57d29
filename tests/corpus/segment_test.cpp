#include <set>
#include <tuple>

#include "badline/corpus_tools.hpp"
#include "corpus_fixtures.hpp"

namespace badline::test {
namespace {

Value turn_row(double start, double end, const std::string& speaker, const std::string& text) {
  return Value::Map{{"id", text},         {"path", "talk.wav"}, {"start", start},  {"end", end},
                    {"speaker", speaker}, {"text", text},       {"domain", "talk"}};
}

/// Every turn is in exactly one segment, at its own time, and no two segments overlap.
void expect_whole_turns(const std::vector<Clip>& turns, const std::vector<Clip>& segments) {
  std::multiset<std::tuple<long, long, std::string>> wanted;
  std::multiset<std::tuple<long, long, std::string>> found;
  const auto ms = [](double seconds) { return std::lround(seconds * 1000); };
  for (const Clip& turn : turns) {
    const double start = turn.segment.offset_s;
    wanted.emplace(ms(start), ms(start + *turn.duration_s), field_text(turn, "text"));
  }
  double previous_end = 0;
  for (const Clip& segment : segments) {
    const double start = segment.segment.offset_s;
    EXPECT_GE(ms(start), ms(previous_end));
    previous_end = start + *segment.segment.duration_s;
    const Value fields = segment.fields();
    for (const Value& turn : fields.at("turns").list()) {
      const long end = ms(start + turn.at("end").number());
      EXPECT_LE(end, ms(previous_end));
      found.emplace(ms(start + turn.at("start").number()), end, turn.at("text").string());
    }
  }
  EXPECT_EQ(found, wanted);
}

TEST(SegmentClips, MergesTurnsToAboutThirtySecondsWithEachWhole) {
  Random random(0);
  std::vector<Value> rows;
  for (int i = 0, start = 0; i < 400; ++i) {
    const auto length = static_cast<int>(100 + random.below(400));
    rows.push_back(
        turn_row(start / 100.0, (start + length) / 100.0, i % 2 ? "a" : "b", std::to_string(i)));
    start += length + static_cast<int>(random.below(120)) - 30;
  }
  const auto turns = clips_of_rows(rows);
  const auto made = segment_clips(turns);
  expect_whole_turns(turns, made.clips);
  for (const Clip& segment : made.clips) EXPECT_LE(segment.duration_s, 30.0);
  EXPECT_GT(made.report.hours * 3600 / made.clips.size(), 24);
  EXPECT_EQ(segment_clips(reordered(turns)).clips.back().fields(), made.clips.back().fields());
}

TEST(SegmentClips, AnInterruptionFollowsTheUtteranceAndALongGapEndsTheSegment) {
  const auto made = segment_clips(
      clips_of_rows({turn_row(1, 5, "a", "did you get it"), turn_row(2, 3, "b", "yes"),
                     turn_row(6, 7, "b", "today"), turn_row(20, 60, "a", "a speech")}));
  ASSERT_EQ(ids_in(made.clips), (IdList{"talk-00001000", "talk-00020000"}));
  EXPECT_EQ(field_text(made.clips[0], "text"), "did you get it <sc> yes today");
  EXPECT_EQ(field_text(made.clips[0], "domain"), "talk");
  EXPECT_EQ(made.clips[0].speaker, "");
  EXPECT_EQ(made.clips[1].speaker, "a");
  EXPECT_EQ(made.report.too_long, 1);
}

TEST(SegmentClips, UntimedAudioIsCutInItsPauses) {
  std::vector<float> samples = exact_hiss(50 * 8000);
  std::fill_n(&samples[22 * 8000], 8000, 0.0F);
  const TempFolder folder;
  folder.write("long.wav", wav_of_channels({samples}));
  const auto made = segment_clips(read_clips(folder.write("m.jsonl", R"(
{"id":"timed","path":"long.wav","words":[{"word":"one","start":1,"end":2},{"word":"two","start":40,"end":41}]}
{"id":"untimed","path":"long.wav","text":"one two"})")));
  ASSERT_EQ(made.clips.size(), 4);
  EXPECT_NEAR(made.clips[1].segment.offset_s, 22.5, 0.5);
  EXPECT_EQ(load(made.clips[0]).samples.size() + load(made.clips[1]).samples.size(),
            samples.size());
  EXPECT_EQ(field_text(made.clips[1], "text"), "two");
  EXPECT_EQ(made.clips[3].fields().find("text"), nullptr);
  EXPECT_EQ(made.report.cut_without_text, 1);
}

TEST(SegmentClips, KeepsEveryUtteranceOfARealMeeting) {
  SKIP_WITHOUT_DATA();
  const auto turns = read_clips(data_folder() / "files/manifests/lhotse/ami_ES2011a_sups.jsonl.gz");
  expect_whole_turns(turns, segment_clips(turns).clips);
}

}  // namespace
}  // namespace badline::test
