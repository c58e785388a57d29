#include "badline/corpus_tools.hpp"
#include "badline/transcripts.hpp"
#include "corpus_fixtures.hpp"

namespace badline::test {
namespace {

class TimedTextFiles : public testing::Test {
 protected:
  TempFolder folder;
  std::filesystem::path audio = folder.write("c1.flac", hiss_wav(32000));
};

TEST_F(TimedTextFiles, GiveTheSameTurnsToEveryCommand) {
  const std::pair<const char*, const char*> files[] = {
      {"c1.stm", ";; c\nc1 1 bob 2 3 is closed\nc1 1 anna 0.5 1.5 <o,f0,female> the mill\n"},
      {"c1.vtt",
       "WEBVTT\nKind: captions\n\nNOTE so\nit is\n\none\n00:00.500 --> 00:01.500 line:0\n"
       "<v anna>the\n<b>mill</b>\n\n00:00:02.000 --> 00:00:03.000\n<v.loud bob>is&nbsp;closed"},
      {"c1.TextGrid",
       "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\nxmin = 0\nxmax = 4\n"
       "tiers? <exists>\nsize = 3\nitem []:\n item [1]:\n class = \"IntervalTier\"\n"
       "name = \"anna\"\n0 4 2\n0 0.5 \"\"\n0.5 1.5 \"the mill\"\n"
       "\"IntervalTier\" \"bob\" 0 4 1 2 3 \"is closed\"\n"
       "\"IntervalTier\" \"bob - phones\" 0 4 1 2 3 \"IH\"\n"},
      {"c1.nlp",
       "token|speaker|ts|endTs|punctuation\nthe|anna|0.5|1|\nmill|anna|1|1.5|\n"
       "is|bob|2|2.5|\nclosed|bob|2.5|3|\n"},
      {"c1.json",
       R"([{"session_id":"c1","speaker":"anna","start_time":"0.5","end_time":"1.5","words":"the mill"},
                      {"session_id":"c1","speaker":"bob","start_time":2,"end_time":3,"words":"is closed"}])"}};
  const auto heard = folder.write("heard.tsv", "c1\tthe hill is closed\n");
  for (const auto& [name, text] : files) {
    const auto clips = read_clips(folder.write(name, text));
    ASSERT_EQ(ids_in(clips), IdList{"c1"}) << name;
    EXPECT_EQ(clips[0].path, audio);
    EXPECT_EQ(clips[0].turns,
              (std::vector<Turn>{{"anna", 0.5, 1.5, "the mill"}, {"bob", 2, 3, "is closed"}}))
        << name;
    EXPECT_EQ(clips[0].text, "the mill <sc> is closed");
    EXPECT_EQ(segment_clips(clips, {.max_duration_s = 1}).clips.at(1).text, "is closed");
    EXPECT_EQ(score_files(folder / name, heard).wer(), 0.25) << name;
  }
}

TEST_F(TimedTextFiles, LabelTheAudioBesideThem) {
  folder.write("c1.srt",
               "1\r\n00:00:00,500 --> 00:00:01,500\r\n{\\an8}<i>room</i>\r\n12\r\n\r\n"
               "2\r\n00:00:02,000 --> 00:00:03,000\r\na < b\r\n");
  folder.write("c1.ctm", "c1 1 1 0.5 twelve 0.9\nc1 1 0.5 0.5 room\n");
  const Clip clip = read_clips(folder.path())[0];
  EXPECT_EQ(clip.text, "room 12 a < b");
  EXPECT_EQ(clip.words, (std::vector<Word>{{"room", 0.5, 1}, {"twelve", 1, 1.5}}));
  const auto lines = folder.write("h.txt", "room\n12 a c\n");
  EXPECT_EQ(score_files(folder / "c1.srt", lines, {.format = "lines"}).wer(), 0.25);
  folder.write("heard/c1.txt", "room 12\na c");
  folder.write("said/c1.srt", detail::read_file(folder / "c1.srt"));
  EXPECT_EQ(score_files(folder / "said", folder / "heard").wer(), 0.25);
}

TEST_F(TimedTextFiles, RttmHasSpeakersAndNoText) {
  const auto file = folder.write("a.rttm", "SPEAKER c1 1 0.5 1 <NA> <NA> anna <NA> <NA>\n");
  const Clip clip = read_clips(file)[0];
  EXPECT_EQ(clip.turns, (std::vector<Turn>{{"anna", 0.5, 1.5, ""}}));
  EXPECT_EQ(clip.text, std::nullopt);
  EXPECT_ERROR(read_transcripts(file, Side::reference), "who speaks, and no words");
}

TEST_F(TimedTextFiles, WordsAreScoredInTheTurnAndOnTheSideWhereTheyFall) {
  const auto said = folder.write("r.stm",
                                 "c1 A p 0 1 a b\nc1 A p 1 2 c\nc1 B q 0 1 d\n"
                                 "c1 B q 1 2 IGNORE_TIME_SEGMENT_IN_SCORING\n");
  const auto heard = folder.write("h.ctm",
                                  "c1 A 0 0.2 a\nc1 A 0.9 0.4 b\nc1 A 1.5 0.2 c\n"
                                  "c1 B 0 1 d\nc1 B 1.2 0.2 music\n");
  const FileScores result = score_files(said, heard, {.by = {"speaker"}});
  EXPECT_EQ(result.word_edits, (Edits{0, 1, 1}));
  EXPECT_EQ(result.breakdowns.at(0).groups.at(1).pooled.wer(), 0);
  EXPECT_EQ(ids_in(read_clips(said)), (IdList{"c1#0", "c1#1"}));
  EXPECT_EQ(read_clips(said)[1].segment.channel, 1);
}

TEST_F(TimedTextFiles, ASideThatACtmLacksIsAllDeletions) {
  const auto said =
      folder.write("r.stm", "c1 A p 0 1 a b\nc1 B q 0 1 c\nc2 A r 0 1 d e\nc2 A s 1 2 f g\n");
  const auto heard = folder.write("h.ctm", "C1 b 0 1 c\n");
  const FileScores result = score_files(said, heard, {.by = {"speaker"}});
  EXPECT_EQ(result.word_edits, (Edits{0, 6, 0}));
  EXPECT_EQ(result.breakdowns.at(0).groups.size(), 4);
  EXPECT_EQ(
      score_files(folder.write("text", "c1 c\nc2 d e\n"), folder.write("h.ctm", "c1 1 0 1 c\n"))
          .word_edits,
      (Edits{0, 2, 0}));
  EXPECT_ERROR(score_files(said, folder.write("h.ctm", "c3 A 0 1 d\n")), "'c3' is missing");
  EXPECT_ERROR(score_files(said, folder.write("h.ctm", "c1 C 0 1 d\n")), "'c1' is missing");
}

TEST_F(TimedTextFiles, FaultsAreNamedWithTheirLine) {
  const auto read = [&](const char* name, const char* text) {
    read_clips(folder.write(name, text));
  };
  EXPECT_ERROR(read("a.stm", "\nc1 A 0 1 the mill"), "a.stm:2: a line must be RECORDING CHANNEL");
  EXPECT_ERROR(read("a.ctm", "c1 A 1 -1 the"), "a.ctm:1: it lasts from 1 s to 0 s");
  EXPECT_ERROR(read("a.ctm", "c1 A 1 1 the mill"), "'mill' follows the word");
  EXPECT_ERROR(read("a.srt", "1\n00:00:01,0 -> 00:00:02,0\nhi"), "a.srt:1: expected a cue's times");
  EXPECT_ERROR(read("a.textgrid", "\"ooTextFile\" \"TextGrid\"\n0 1 2"),
               "a.textgrid:2: it ends before");
  EXPECT_ERROR(read("a.nlp", "the|0"), "starts with the header");
  EXPECT_ERROR(
      read("a.json", R"([{"session_id":"c1","start_time":0,"end_time":"n/a","words":"a"}])"),
      "a.json: row 1: its start_time and end_time");
  folder.write("c1.wav", "");
  EXPECT_ERROR(read("a.ctm", "c1 A 1 1 the"), "its audio may be c1.");
}

}  // namespace
}  // namespace badline::test
