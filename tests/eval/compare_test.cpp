#include "base/files.hpp"
#include "eval/small_corpus.hpp"
#include "support/command.hpp"

namespace badline::test {
namespace {

/// Reports of three models on two sets of dialogue, in folders such as "dev-big".
class SideBySide : public testing::Test {
 protected:
  SideBySide() {
    for (const auto& [set, text] :
         {std::pair("dev", "a b, c d e <sc> f g h 12 j."), {"eval", SmallCorpus::text}}) {
      for (Clip& clip : corpus.clips) clip.text = text;
      for (const auto& [name, handicap] : {std::pair("big", 0), {"twin", 0}, {"R&D_50%", 2}}) {
        recognizer.settings.name = name;
        recognizer.handicap = handicap;
        evaluate(
            corpus.clips, recognizer, noise_conditions("[20]"),
            {.output = corpus.folder / fmt::format("{}-{}", set, name[0] == 'R' ? "small" : name),
             .by = {"gender"},
             .resamples = 100,
             .worst_clips = 0,
             .input = fmt::format("{}.jsonl", set)});
      }
    }
  }

  /// What `compare` prints, with one space for many.
  std::string printed(const std::vector<std::string>& reports,
                      std::vector<std::string> words = {}) const {
    for (const std::string& name : reports) words.push_back(corpus.folder / name);
    words.insert(words.begin(), "compare");
    const CommandResult result = run_badline(words);
    std::string text = result.out + result.err;
    text.erase(
        std::unique(text.begin(), text.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
        text.end());
    return text;
  }

  SmallCorpus corpus;
  NoiseShyRecognizer recognizer;
};

TEST_F(SideBySide, OneTextInOtherAudioIsAnotherTestSet) {
  const auto run = [&](const char* name, std::uint64_t seed) {
    evaluate(corpus.clips, recognizer, noise_conditions("[20]"),
             {.output = corpus.folder / name,
              .seed = seed,
              .resamples = 100,
              .worst_clips = 0,
              .input = name});
  };
  run("near", 0);
  for (Clip& clip : corpus.clips) clip.speaker += "x";
  run("reseeded", 1);
  EXPECT_TRUE(contains(printed({"near", "reseeded"}, {"--columns", "set"}), "The audio differs"));
  for (const Clip& clip : corpus.clips) {
    std::vector<float> samples = load(clip).samples;
    for (float& sample : samples) sample /= 2;
    save(clip.path, samples, 16000);
  }
  run("far", 0);
  EXPECT_TRUE(contains(printed({"near", "far"}, {"--columns", "set"}), "near far\n"));
}

TEST_F(SideBySide, MarksTheBestOnlyWhereThePairedTestSupportsIt) {
  EXPECT_TRUE(contains(
      printed({"eval-small", "eval-big"}),
      "condition R&D_50% big\nclean 25.00 *5.00\nwhite-20 45.00 *25.00\n(pooled) 35.00 *15.00\n"));
  EXPECT_TRUE(
      contains(printed({"eval-small", "eval-big", "eval-twin"}), "clean 25.00 5.00 5.00\n"));
  // Four clips cannot show what eight can.
  const std::string groups = printed(
      {"eval-big", "eval-small"}, {"--by", "gender", "--metric", "cer", "--conditions", "clean"});
  EXPECT_TRUE(contains(groups, "(all) *5.26 26.32\nf *5.26 26.32\nm 5.26 26.32\n"));

  Report big = Report::load(corpus.folder / "eval-big");
  const auto is_marked = [&] {
    return compare(std::vector{big, Report::load(corpus.folder / "eval-small")}).cells.at(0).best;
  };
  ASSERT_TRUE(is_marked());
  big.failures.push_back({{"clip00"}, "clean", "recognizer"});
  EXPECT_FALSE(is_marked());
  big.failures.clear();
  big.conditions[0].audio_fingerprint = "other";
  EXPECT_FALSE(is_marked());
}

TEST_F(SideBySide, LaysOutThePublishedKindsOfTable) {
  const std::vector<std::string> all = {"dev-big", "dev-small", "eval-big", "eval-small"};
  const std::vector<std::string> dialogue = {
      "--rows",       "model", "--columns", "set,metric",
      "--conditions", "clean", "--metric",  "wer,cp_wer,sc_accuracy"};
  EXPECT_TRUE(
      contains(printed(all, dialogue), "model dev: WER % dev: cpWER % dev: scAcc % eval: WER %"));
  EXPECT_TRUE(contains(printed(all, dialogue), "big *15.00 *15.00 0.00 *5.00"));
  EXPECT_TRUE(contains(printed({"dev-big", "eval-big"}, {"--columns", "set"}),
                       "condition dev eval\nclean 15.00 5.00\n"));
  EXPECT_TRUE(contains(printed({"dev-big", "eval-big"}, {"--rows", "set", "--conditions", "clean",
                                                         "--metric", "clips,recall:comma"}),
                       "set clips comma recall %\ndev 12 0.00\neval 12 -\n"));
  EXPECT_TRUE(contains(printed({"eval-big", "eval-small"},
                               {"--rows", "model", "--by", "gender", "--conditions", "pooled"}),
                       "model (all) f m\nbig *15.00 *15.00 15.00\n"));
  EXPECT_TRUE(contains(printed(all), "different references"));
  EXPECT_TRUE(contains(printed(all, {"--names", "\"a"}), "badline: --names"));
  EXPECT_TRUE(contains(printed({"dev-big"}, {"--metric", "cpwer"}), "did you mean 'cp_wer'"));
  EXPECT_TRUE(contains(printed({"dev-big"}, {"--rows", "modle"}), "did you mean 'model'"));
  EXPECT_TRUE(
      contains(printed({"dev-big"}, {"--by", "speaker"}), "does not have its clips' speaker"));
  EXPECT_TRUE(contains(
      printed({"dev-big", "dev-twin"}, {"--json", "-o", corpus.folder / "dev-big/report.json"}),
      "could overwrite"));

  std::string paper = "\\documentclass{article}\\usepackage{booktabs}\\begin{document}\n";
  std::vector<std::string> as_latex = dialogue;
  as_latex.insert(as_latex.end(), {"--format", "latex"});
  const std::string odd = printed({"dev-big", "dev-small"},
                                  {"--format", "latex", "--names", R"(models--a---b,x "c" !`d'')"});
  EXPECT_TRUE(contains(odd, "models-{}-a-{}-{}-b"));
  EXPECT_TRUE(contains(odd, R"(\texttt{\char34}c\texttt{\char34} !\textasciigrave{}d'{}')"));
  paper += printed(all, as_latex) + odd +
           detail::read_file(corpus.folder / "dev-small/report.tex") + "\\end{document}\n";
  EXPECT_TRUE(contains(paper, "\\multicolumn{3}{c}{dev}"));
  EXPECT_TRUE(contains(paper, "\\textbf{15.00}"));
  const CommandResult latex =
      Process({"pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape",
               "-output-directory", corpus.folder.path(), corpus.folder.write("paper.tex", paper)})
          .wait();
  EXPECT_EQ(latex.status, 0) << latex.out;
  EXPECT_TRUE(detail::read_file(corpus.folder / "paper.pdf").starts_with("%PDF"));
}

TEST_F(SideBySide, DrawsEveryModelInOneChart) {
  printed({"eval-big", "eval-small"}, {"-o", corpus.folder / "page.html"});
  const std::string page = detail::read_file(corpus.folder / "page.html");
  EXPECT_EQ(page.find("<svg"), page.rfind("<svg"));
  EXPECT_NE(page.find("<polyline"), page.rfind("<polyline"));
  EXPECT_TRUE(contains(page, "<strong>5.00</strong>"));
  EXPECT_TRUE(contains(page, "&#9679; R&#38;D_50%"));
}

}  // namespace
}  // namespace badline::test
