#include "badline/score.hpp"

#include <cmath>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/table.hpp"
#include "score/random_text.hpp"
#include "support/fixtures.hpp"

namespace badline::test {
namespace {

using detail::join;

TEST(Score, CountsEachKindOfError) {
  const Scores scores = score("The cat sat on the mat.", "a cat sat the mat down");
  EXPECT_EQ(scores.words, 6);
  EXPECT_EQ(scores.word_edits, (Edits{1, 1, 1}));
  EXPECT_EQ(scores.wer(), 0.5);
  EXPECT_EQ(scores.characters, 22);
}

TEST(Score, KeepsTheInsertionsOfAnEmptyReference) {
  const Scores scores = score(WordList{"", "a b", "c d"}, WordList{"x y", "", "c d"});
  EXPECT_EQ(scores.word_edits, (Edits{0, 2, 2}));
  EXPECT_EQ(scores.wer(), 1);
  EXPECT_TRUE(std::isnan(score("", "x").wer()));
  EXPECT_TRUE(score("", "x").to_value().at("wer").is_null());
}

TEST(Score, RefusesListsOfDifferentLengths) {
  EXPECT_ERROR(score(WordList{"a"}, WordList{}), "1 references and 0 hypotheses");
}

TEST(Score, EqualsTheTextbookDistanceOnRandomText) {
  Random random(1);
  for (int round = 0; round < 150; ++round) {
    const std::size_t vocabulary = 2 + random.below(60);
    const WordList said = random_words(random, random.below(round % 10 ? 40 : 400), vocabulary);
    const WordList heard = misheard(random, said, random.uniform(), vocabulary);
    const Scores scores = score(join(said, " "), join(heard, " "));
    ASSERT_EQ(scores.word_errors(), plain_distance(said, heard)) << round;
    ASSERT_EQ(scores.char_errors(), plain_distance(join(said, " "), join(heard, " "))) << round;
  }
}

TEST(Score, FindsAlignmentsFarFromTheDiagonalOfLongTexts) {
  Random random(2);
  for (const std::size_t moved : {0, 60, 500}) {
    const WordList said = random_words(random, 1500, 120);
    WordList heard = misheard(random, said, 0.4, 120);
    std::rotate(heard.begin(), heard.begin() + moved, heard.end());
    const std::string a = join(said, " ");
    const std::string b = join(heard, " ");
    EXPECT_EQ(score(a, b).char_errors(), plain_distance(a, b));
  }
}

TEST(Score, FindsALeastAlignmentOfLongTextsWithPassagesMissing) {
  Random random(4);
  for (int round = 0; round < 40; ++round) {
    WordList said = random_words(random, 500 + random.below(700), 2 + random.below(300));
    WordList heard = misheard(random, said, round % 4 ? 0.2 * random.uniform() : 0.9, 300);
    for (WordList* text : {&said, &heard}) {
      const std::size_t size = random.below(text->size() / (round % 3 + 1));
      const auto start = text->begin() + (round % 5 ? random.below(text->size() - size) : 0);
      if (random.chance(0.6)) text->erase(start, start + size);
    }
    const std::string a = join(said, " ");
    const std::string b = join(heard, " ");
    ASSERT_EQ(score(a, b).char_errors(), plain_distance(a, b)) << round;
  }
}

TEST(Score, AlignsAnHourOfSpeech) {
  Random random(3);
  const WordList said = random_words(random, 10000, 3000);
  const std::string reference = join(said, " ");
  const std::string hypothesis = join(misheard(random, said, 0.1, 3000), " ");
  std::string top;
  std::string bottom;
  std::size_t errors = 0;
  for (const AlignedPair& pair : align_characters(reference, hypothesis)) {
    top += pair.reference;
    bottom += pair.hypothesis;
    errors += pair.reference != pair.hypothesis;
  }
  EXPECT_EQ(top, reference);
  EXPECT_EQ(bottom, hypothesis);
  EXPECT_EQ(errors, score(reference, hypothesis).char_errors());
}

TEST(Score, AlignsWords) {
  const std::vector<AlignedPair> expected{{Edit::deletion, "well", ""},
                                          {Edit::match, "jó", "jó"},
                                          {Edit::substitution, "kör", "kór"},
                                          {Edit::match, "ez", "ez"},
                                          {Edit::insertion, "", "is"}};
  EXPECT_EQ(align_words("Well, jó kör ez", "jó kór ez is"), expected);
}

TEST(Score, GivesThePublishedGeorgianCounts) {
  SKIP_WITHOUT_DATA();
  int pairs = 0;
  const std::string table = detail::read_text(data_folder() / "scoring/ka_fleurs_ref_hyp.tsv");
  detail::read_table(table, '\t', "", [&](detail::TableRow& row) {
    if (row.line == 1) return true;
    const auto count = [&](int column) { return std::stoul(row.cells[column]); };
    const Scores scores = score(row.cells[1], row.cells[2], Normalizer({.language = "ka"}));
    EXPECT_EQ(scores.word_edits, (Edits{count(3), count(4), count(5)}));
    EXPECT_EQ(scores.words, count(6));
    EXPECT_EQ(scores.char_edits, (Edits{count(7), count(8), count(9)}));
    EXPECT_EQ(scores.characters, count(10));
    return ++pairs > 0;
  });
  EXPECT_EQ(pairs, 5);
}

TEST(Dialogue, ForgivesTheOrderOfUnits) {
  const Scores scores = score("Hi there. <sc> Yes? <sc> Good", "yes <sc> hi there good");
  EXPECT_EQ(scores.words, 4);
  EXPECT_EQ(scores.word_errors(), 2);
  EXPECT_EQ(scores.cp_wer(), 0);
  EXPECT_EQ(scores.cp_cer(), 0);
  EXPECT_EQ(score(WordList{"a <sc> b", "c", "d<sc>e"}, WordList{"x<sc>", "c", "d e"}).sc_accuracy(),
            2.0 / 3);
}

TEST(Dialogue, EqualsBruteForce) {
  Random random(4);
  for (int round = 0; round < 120; ++round) {
    std::vector<WordList> units(1 + random.below(5));
    WordList marked;
    WordList heard;
    for (WordList& unit : units) {
      unit = random_words(random, random.below(round % 20 ? 4 : 12), 9);
      marked.push_back(join(unit, " "));
      const WordList piece = misheard(random, unit, 0.4, 9);
      heard.insert(heard.begin() + random.below(heard.size() + 1), piece.begin(), piece.end());
    }
    std::size_t word_errors = -1;
    std::size_t char_errors = -1;
    std::ranges::sort(units);
    do {
      WordList said;
      for (const WordList& unit : units) said.insert(said.end(), unit.begin(), unit.end());
      word_errors = std::min(word_errors, plain_distance(said, heard));
      char_errors = std::min(char_errors, plain_distance(join(said, " "), join(heard, " ")));
    } while (std::next_permutation(units.begin(), units.end()));
    const Scores scores = score(join(marked, " <sc> "), join(heard, " "));
    ASSERT_EQ(scores.cp_word_errors, word_errors) << round;
    ASSERT_EQ(scores.cp_char_errors, char_errors) << round;
    ASSERT_EQ(scores.cp_words_unproved + scores.cp_chars_unproved, 0);
  }
}

Scores score_unrelated_dialogue(std::size_t units, std::size_t words_each) {
  Random random(5);
  WordList marked;
  while (marked.size() < units) marked.push_back(join(random_words(random, words_each, 4), " "));
  return score(join(marked, "<sc>"), join(random_words(random, units * words_each, 4), " "));
}

TEST(Dialogue, ProvesFourteenUnitsEvenWithNothingToPruneBy) {
  const Scores scores = score_unrelated_dialogue(14, 6);
  EXPECT_EQ(scores.cp_words_unproved, 0);
  EXPECT_LT(scores.cp_word_errors, scores.word_errors());
}

TEST(Dialogue, SaysWhenTheBudgetRanOut) {
  const Scores scores = score_unrelated_dialogue(400, 8);
  EXPECT_EQ(scores.cp_words_unproved, 1);
  EXPECT_LE(scores.cp_word_errors, scores.word_errors());
}

TEST(Digits, JoinGroupsAndKeepLeadingZeros) {
  EXPECT_EQ(score("call 0905 123 456 now", "call 0905-123456 now").digit_sequence_error_rate(), 0);
  EXPECT_EQ(score("call 0905 now", "call 905 now").digit_sequence_error_rate(), 1);
  EXPECT_EQ(score("pin 1234 or 77", "pin 77 or 5").digit_sequence_error_rate(), 0.5);
  EXPECT_EQ(score("رقم ١٢٣", "رقم 123").digit_sequence_error_rate(), 0);
  EXPECT_EQ(score("no numbers", "42").digit_sequences, 0);
}

TEST(Digits, MayBeSpelledWhenTheLanguageIsKnown) {
  const Normalizer english({.language = "en", .spell_numbers = true});
  const Scores scores = score("the one at 0 4 2", "the won at zero four two", english);
  EXPECT_EQ(scores.digit_sequences, 1);
  EXPECT_EQ(scores.digit_sequence_errors, 0);
}

TEST(Punctuation, IsRightWhenTheSameMarkFollowsTheSameWord) {
  for (const bool normalize : {true, false}) {
    const Scores scores = score(WordList{"Yes, it is. Is it? Costs 3.5, no.", "no marks"},
                                WordList{"oh yes, it is, is, it costs 3.5 now.", "not, counted."},
                                {.normalizer = Normalizer({.normalize = normalize})});
    EXPECT_EQ(scores.marks.at(","), (MarkCounts{2, 3, 1}));
    EXPECT_EQ(scores.marks.at("."), (MarkCounts{2, 1, 0}));
    EXPECT_EQ(scores.marks.at("?"), (MarkCounts{1, 0, 0}));
    EXPECT_EQ(scores.any_mark.precision(), 0.5);
    EXPECT_EQ(scores.any_mark.recall(), 0.4);
    EXPECT_EQ(scores.marks.at(",").f1(), 0.4);
  }
}

}  // namespace
}  // namespace badline::test
