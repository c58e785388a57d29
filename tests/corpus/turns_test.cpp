#include "badline/turns.hpp"

#include <gtest/gtest.h>

namespace badline {
namespace {

TEST(Turns, AnInterruptionComesAfterTheWholeUtterance) {
  const std::vector<Turn> turns = {
      {"b", 1, 2, "mm"}, {"a", 0, 4, " so we left "}, {"b", 5, 6, "why"}, {"a", 7, 8, "rain"}};
  EXPECT_EQ(transcript_of(turns), "so we left <sc> mm why <sc> rain");
}

TEST(Turns, ATurnWithoutTextChangesNoSpeaker) {
  const std::vector<Turn> turns = {{"a", 0, 1, "one"}, {"b", 1, 2, " "}, {"a", 2, 3, "two"}};
  EXPECT_EQ(transcript_of(turns), "one two");
  EXPECT_EQ(transcript_of({}), "");
}

TEST(Turns, OverlapIsTheShareOfSpeechWithSeveralSpeakers) {
  const std::vector<Turn> turns = {{"a", 0, 4}, {"b", 3, 6}, {"c", 3.5, 5}, {"a", 8, 10}};
  const Overlap overlap = measure_overlap(turns);
  EXPECT_EQ(overlap.speech_s, 8);
  EXPECT_EQ(overlap.overlapped_s, 2);
  EXPECT_EQ(overlap.share(), 0.25);
}

TEST(Turns, ASpeakerCannotOverlapThemselves) {
  const std::vector<Turn> turns = {{"a", 0, 4}, {"a", 3, 6}};
  EXPECT_EQ(measure_overlap(turns).overlapped_s, 0);
  EXPECT_EQ(measure_overlap({}).share(), 0);
}

TEST(Turns, AreWrittenToTheMicrosecond) {
  EXPECT_EQ(turns_field({{{"a", 0.1 + 0.2, 1.5, "hi"}}}).to_json(),
            Value::from_json(R"([{"speaker":"a","start":0.3,"end":1.5,"text":"hi"}])").to_json());
}

}  // namespace
}  // namespace badline
