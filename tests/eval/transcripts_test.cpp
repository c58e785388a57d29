#include "badline/transcripts.hpp"

#include "badline/manifest.hpp"
#include "base/fail.hpp"
#include "storage/gzip.hpp"
#include "support/command.hpp"

namespace badline::test {
namespace {

TEST(Transcripts, ReadAlikeInEveryFormat) {
  const TempFolder folder;
  const auto references = folder.write("ref", "u1 Hello, there (aside)\nu2 two words\nu3\n");
  const std::pair<const char*, std::string> files[] = {
      {"b.csv", "u1;hello, there aside\nu2;\nu3;oh\n"},
      {"a.csv.gz", detail::gzip("u1,hello there aside\nu2,\nu3,oh\n")},
      {"list.json", R"([{"id": "u1", "text": "hello there aside"}, {"id": "u2", "text": ""},
                        {"id": "u3", "text": "oh"}])"},
      {"text", "u3 oh\r\nu2\r\n\r\nu1\thello there aside\r\n"},
      {"a.tsv", "\xEF\xBB\xBFu1\thello \"there\" aside\nu2\t\nu3\toh\n"},
      {"a.csv", "Run 7\nID;Ref;Hyp\nu1;x;\"hello; there aside\"\nu2;x;\nu3;x;oh\n"},
      {"a.trn", "hello there (aside) (u1)\n(u2)\n<s> oh </s> (u3 -1234)\n"},
      {"a.hyp", "hello there aside (u1)\n (u2)\noh (u3)\n"},
      {"a.json", R"({"audio_filepath": "x/u1.wav", "text": "no", "pred_text": "hello there aside"}
                    {"id": "u2", "text": "two words", "pred_text": ""}
                    {"id": "u3", "pred_text": "oh"})"}};
  for (const auto& [name, text] : files) {
    const FileScores result = score_files(references, folder.write(name, text));
    EXPECT_EQ(result.words, 5) << name;
    EXPECT_EQ(result.word_edits.deletions, 2) << name;
    EXPECT_EQ(result.word_errors(), 3) << name;
  }
}

TEST(Transcripts, NeverScoreTheReferencesInPlaceOfHypotheses) {
  const TempFolder folder;
  const auto errors = [&](const char* text) {
    const auto references = folder.write("ref.csv", "id,label\na,x\nb,y\n");
    return score_files(references, folder.write("hyp.csv", text)).word_errors();
  };
  EXPECT_ERROR(errors("id,text,whisper\na,x,no\nb,y,no\n"), "are the references themselves");
  EXPECT_ERROR(errors("id,sentence,transcription\na,x,no\nb,y,no\n"), "under one of: pred_text");
  EXPECT_EQ(errors("id,text,pred\na,x,no\nb,y,no\n"), 2);
  EXPECT_EQ(errors("id,text,model\na,x,v7\nb,no,v7\n"), 1);
  EXPECT_EQ(errors("id,text\na,x\nb,y\n"), 0);
  EXPECT_EQ(errors("id,text,path,speaker\na,x,a.wav,s1\nb,y,b.wav,s2\n"), 0);
  EXPECT_EQ(errors("id,output\na,x\nb,y\n"), 0);
  EXPECT_ERROR(errors("id\na\nb\n"), "hyp.csv:1: expected an id and a text");
  EXPECT_ERROR(errors("clip,text\na,x\nb,y\n"), "hyp.csv:1: this may be a header");
}

TEST(Transcripts, HaveTheFieldsOfAManifest) {
  const TempFolder folder;
  const auto references = folder.write(
      "ref.jsonl",
      R"({"Key": "a", "audio_filepath": "1.wav", "Gender": "f", "Sentence": "x <Sc> y"})"
      "\n"
      R"({"audio_filepath": "2.wav", "offset": 1, "Gender": "m", "turns": [{"speaker": "s", "start": 0, "end": 1, "text": "z"}]})");
  const std::vector<Clip> clips = read_clips(references);
  const auto hypotheses = folder.write("hyp", clips.at(0).id + " x y\n" + clips.at(1).id + " w\n");
  const FileScores result = score_files(references, hypotheses, {.by = {"gender"}});
  EXPECT_EQ(result.words, 3);
  EXPECT_EQ(result.speaker_changes, 1);
  EXPECT_EQ(result.breakdowns.at(0).groups.at(1).value, "m");
  EXPECT_EQ(result.breakdowns.at(0).groups.at(1).pooled.wer(), 1);
  EXPECT_ERROR(score_files(references, hypotheses, {.by = {"gendre"}}), "Gender");
}

TEST(Transcripts, NameAMissingOrRepeatedId) {
  const TempFolder folder;
  const auto score = [&](const char* name, const char* text) {
    score_files(folder.write("text", "a x\nb y\n"), folder.write(name, text));
  };
  EXPECT_ERROR(score("hyp", "a x\n"), "text:2: the id 'b' is missing from");
  EXPECT_ERROR(score("hyp", "a x\nb y\nc z\n"), "hyp:3: the id 'c' is missing from");
  EXPECT_ERROR(score("hyp", "a x\nb y\na z\n"), "hyp:3: the id 'a' is also on line 1");
  EXPECT_ERROR(score("h.txt", "a\t0.9\tx\n"), "h.txt:1: expected an id and a text");
  EXPECT_ERROR(score("h.txt", "a|x y\nb|y z\n"), "the first word of every line holds '|'");
  EXPECT_ERROR(score("h.tsv", "Clip\tWords\nu1\tx\nu2\ty\n"),
               "h.tsv:1: 'Clip' is unlike the other");
  EXPECT_ERROR(score("h.tsv", "a\t0.9\tx\n"), "h.tsv:1: expected an id and a text");
  EXPECT_ERROR(
      score("h.jsonl", "{\"id\":\"a\",\"pred_text\":\"x\"}\n{\"id\":\"b\",\"text\":\"y\"}"),
      "h.jsonl:2: the row has no text under any of: pred_text");
  EXPECT_ERROR(
      score("h.jsonl", "{\"id\":\"a\",\"text\":\"x\"}\n{\"id\":\"b\",\"pred_text\":\"y\"}"),
      "h.jsonl:2: the rows above have no 'pred_text'");
  EXPECT_ERROR(score("h.jsonl", R"({"id": "a", "pred_text": null, "error": "oom"})"),
               "no hypothesis: oom");
}

TEST(Transcripts, AreNotScoredAgainstThemselvesInAnotherSpelling) {
  const TempFolder folder;
  const auto said = folder.write("r.tsv", "u1\tHello, world.\n");
  EXPECT_ERROR(
      score_files(said, folder.write("h.csv", "id,text,asr\nu1,hello world,yellow word\n")),
      "are the references themselves");
  EXPECT_ERROR(score_files(said, said), "is given twice");
  const auto both = folder.write("both.csv", "id,text,hyp\nu1,a b,a c\n");
  EXPECT_EQ(score_files(both, both).word_errors(), 1);
}

TEST(Transcripts, PlainLinesAreNeverTakenForKaldiText) {
  const TempFolder folder;
  const auto said = folder.write("r.txt", "the cat sat\nshe went home\n");
  const auto heard = folder.write("h.txt", "the cat sat\n\n\n");
  EXPECT_ERROR(score_files(said, heard), "unclear whether each line starts with an id");
  EXPECT_EQ(score_files(said, heard, {.format = "lines"}).wer(), 0.5);
  EXPECT_ERROR(score_files(said, folder.write("one.txt", "a\n"), {.format = "lines"}),
               "has 2 texts");
  EXPECT_ERROR(score_files(said, heard, {.format = "line"}), "did you mean 'lines'");
  const auto stm = folder.write("stm.txt", "c1 A p1 0.0 2.0 a b\n");
  const auto other = folder.write("stm2.txt", "c1 A p1 0.0 2.0 a c\n");
  EXPECT_ERROR(score_files(stm, other), "unclear whether each line starts with an id");
  EXPECT_EQ(score_files(stm, other, {.format = "stm"}).wer(), 0.5);
  EXPECT_ERROR(score_files(folder.write("r.trn", "a (u)"), folder.write("h.trn", "b (u)"),
                           {.format = "lines"}),
               "has no effect");
}

TEST(Transcripts, TrnHasCommentsAlternativesAndOptionalWords) {
  const TempFolder folder;
  const auto heard = folder.write("h.trn", "the harbor is calm (p1-1)\n");
  const auto said = folder.write(
      "r.trn",
      ";; made (today\n{ a / the } { harbour / harbor } (uh) is { @ / very } calm (P1-1)\n");
  EXPECT_EQ(score_files(said, heard).word_errors(), 0);
  EXPECT_EQ(score_files(said, heard).words, 5);
  EXPECT_ERROR(score_files(folder.write("r.trn", "a { b / c (p1-1)"), heard),
               "r.trn:1: its braces");
}

TEST(Transcripts, NameTheClipsWithTheMostErrors) {
  const TempFolder folder;
  std::string said;
  std::string heard;
  for (int i = 0; i < 9; ++i) {
    said += fmt::format("u{}\ta\t[\"a\"]\n", i);
    heard += fmt::format("u{}\t{}\n", i, i == 7 ? "b b b" : i == 0 ? "a" : "b");
  }
  const FileScores result = score_files(folder.write("r.tsv", said), folder.write("h.tsv", heard));
  ASSERT_EQ(result.most_errors.size(), 5);
  EXPECT_EQ(result.most_errors[0].id + result.most_errors[1].id, "u7u1");
  EXPECT_TRUE(contains(run_badline({"score", folder / "r.tsv", folder / "h.tsv"}).out, "u7"));
}

TEST(Transcripts, ThatUnzipPastTheLimitAreRefusedUnread) {
  const TempFolder folder;
  const std::string part = detail::gzip(std::string(std::size_t{1} << 20, 'x'));
  std::string packed;
  for (int i = 0; i < 1100; ++i) packed += part;
  EXPECT_ERROR(read_transcripts(folder.write("r.txt.gz", packed), Side::reference),
               "larger than the limit of 1073741824 bytes for a gzipped file");
}

TEST(Transcripts, GiveThePublishedLibriSpeechCount) {
  SKIP_WITHOUT_DATA();
  const CommandResult result =
      run_badline({"score", data_folder() / "scoring/test-clean.ref.tsv",
                   data_folder() / "scoring/test-clean.rnnt.hyp.tsv", "--json"});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(Value::from_json(result.out).at("word_errors"), Value(1921));
  EXPECT_EQ(Value::from_json(result.out).at("words"), Value(52576));
}

TEST(Transcripts, ArePrintedAlignedByTheCommand) {
  const TempFolder folder;
  const CommandResult result =
      run_badline({"score", folder.write("r", "u well jó kör ez"),
                   folder.write("h", "u jó kór ez is"), "--alignments", "--format", "kaldi"});
  EXPECT_TRUE(contains(result.out,
                       "  ref: well jó kör ez **\n"
                       "  hyp: **** jó kór ez is\n"
                       "       D       S      I\n"));
  EXPECT_TRUE(contains(result.out, "WER  75.00"));
}

}  // namespace
}  // namespace badline::test
