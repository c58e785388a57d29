#include "badline/augment.hpp"
#include "badline/corpus_tools.hpp"
#include "corpus_fixtures.hpp"

namespace badline::test {
namespace {

Clip clip_of(std::string_view json) { return clips_of_rows({Value::from_json(json)})[0]; }

TEST(Clip, HasItsLabelsAsMembersUnderAnyOfTheirNames) {
  const Clip clip = clip_of(
      R"({"Key":"u1","wav":"a.wav","Sentence":"hi you","SPK ID":7,"channel_selector":"B",)"
      R"("Words":[{"word":"hi","start":0,"end":1},{"word":"2"},{"text":"you","start":1,"duration":2}],)"
      R"("turns":[{"speaker_id":7,"start_time":0,"end_time":3,"Text":"hi you"}]})");
  EXPECT_EQ(clip.id, "u1");
  EXPECT_EQ(clip.text, "hi you");
  EXPECT_EQ(clip.speaker, "7");
  EXPECT_EQ(clip.segment.channel, 1);
  EXPECT_EQ(clip.words, (std::vector<Word>{{"hi", 0, 1}, {"you", 1, 3}}));
  EXPECT_EQ(clip.turns, (std::vector<Turn>{{"7", 0, 3, "hi you"}}));
}

TEST(Clip, GivesItsRowBackInOrderWithWhatNoMemberHolds) {
  const std::string json =
      R"({"z":{},"text":"a","sentence":"a","transcript":null,"speaker":7,"audio_filepath":"a.wav",)"
      R"("words":[{"end":1,"word":"a","start":0,"conf":0.5},{"word":"2"}],)"
      R"("turns":[{"start":0,"end":1,"role":"agent"}]})";
  EXPECT_EQ(clip_of(json).fields().to_json(), json);
}

TEST(Clip, ItsFieldsFollowItsMembers) {
  Clip clip = clip_of(R"({"text":"a","audio_filepath":"a.wav","speaker":7,)"
                      R"("words":[{"word":"a","start":0,"end":1,"conf":0.5}]})");
  clip.text = "b";
  clip.speaker = "anna";
  clip.words[0].text = "b";
  clip.turns = {{"anna", 0, 1, "b"}};
  EXPECT_EQ(clip.fields().to_json(),
            R"({"text":"b","audio_filepath":"a.wav","speaker":"anna",)"
            R"("words":[{"word":"b","start":0.0,"end":1.0}],)"
            R"("turns":[{"speaker":"anna","start":0.0,"end":1.0,"text":"b"}]})");
}

TEST(Clip, WithoutATextHasTheTranscriptOfItsTurns) {
  const std::string turns = R"("turns":[{"speaker":"a","start":0,"end":1,"text":"one"},)"
                            R"({"speaker":"b","start":1,"end":2,"text":"two"}]})";
  EXPECT_EQ(clip_of(R"({"path":"a.wav",)" + turns).text, "one <sc> two");
  EXPECT_EQ(clip_of(R"({"path":"a.wav","text":"",)" + turns).text, "");
  EXPECT_EQ(clip_of(R"({"path":"a.wav","turns":[{"start":0,"end":1}]})").text, std::nullopt);
}

TEST(Clip, MadeInCodeTakesTheTextOfItsRow) {
  EXPECT_EQ((Clip{.row = R"({"text": "ten of clubs"})"}.text), "ten of clubs");
  EXPECT_EQ(Clip().text, std::nullopt);
}

TEST(Clip, TurnsWithoutTimesAreKeptAndStopOnlyWorkThatNeedsThem) {
  const Clip clip = clip_of(R"({"path":"a.wav","speaker":"a","turns":[{"speaker":"b"}]})");
  EXPECT_EQ(field_text(clip, "turns"), R"([{"speaker":"b"}])");
  EXPECT_ERROR(split_clips({clip}), "the turns of 'a' must each have a start and a later end");
}

TEST(Clip, TimesThatLayWithinItStayWithinIt) {
  const Clip clip = clip_of(R"({"path":"a.wav","turns":[{"start":-2,"end":0.25},)"
                            R"({"start_s":1,"duration_s":4,"words":[{"start":1,"end":2}]}]})");
  const Output output{std::vector<float>(8000 * 6), 8000,
                      Trace::from_json(R"([{"type":"x","time_scale":2,"time_shift_s":-1}])")};
  EXPECT_EQ(degraded_fields(clip, output).at("turns").to_json(),
            R"([{"start":-5.0,"end":0.0},)"
            R"({"start_s":1.0,"duration_s":5.0,"words":[{"start":1.0,"end":3.0}]}])");
}

}  // namespace
}  // namespace badline::test
