#include "badline/normalize.hpp"

#include "badline/score.hpp"
#include "support/fixtures.hpp"

namespace badline::test {
namespace {

TEST(Normalizer, LowersCaseAndDropsPunctuation) {
  const Normalizer normalize;
  EXPECT_EQ(normalize("  “Don’t,” she said -- 'well-known'… <sc> OK?"),
            "don't she said well known ok");
  EXPECT_EQ(normalize("‘Good,’ the boys’ mornin'."), "good the boys' mornin'");
  EXPECT_EQ(normalize("It's $3.50, or 20%."), "it's $3.50 or 20%");
  EXPECT_EQ(normalize("a\u00A0b\u3000c\u200Bd\te\u2028so\u00ADft"), "a b c d e soft");
  EXPECT_EQ(normalize("ＡＢＣ ﬁn"), "abc fin");
  EXPECT_EQ(normalize("bad \xFF byte"), "bad byte");
}

TEST(Normalizer, KeepsMarksAndAccents) {
  const Normalizer normalize;
  for (const char* text : {"हिन्दी में", "മലയാളം", "kör kór kőr", "ťažký ľad", "한국어"}) {
    EXPECT_EQ(normalize(text), text);
  }
  EXPECT_EQ(normalize("בָּ ทํา"), normalize("\u05D1\u05BC\u05B8 ทำ"));
  EXPECT_EQ(normalize("Ko\u030Br"), "kőr");
  EXPECT_EQ(normalize("ᲡᲐᲥᲐᲠᲗᲕᲔᲚᲝ"), "საქართველო");
  EXPECT_EQ(normalize("ทำน้ำ ที่นี่"), "ท ำ น้ ำ ที่ นี่");
  EXPECT_EQ(normalize("ΟΔΟΣ। 好。"), "οδος 好");
}

TEST(Normalizer, LowersCaseByLanguage) {
  EXPECT_EQ(Normalizer({.language = "tr"})("ISPARTA İzmir"), "ısparta izmir");
  EXPECT_EQ(Normalizer({.language = "tr-TR"})("ILIK"), "ılık");
  EXPECT_EQ(Normalizer({.language = "tur"})("ILIK"), "ılık");
  EXPECT_EQ(Normalizer()("ISPARTA İzmir"), "isparta izmir");
  EXPECT_ERROR(Normalizer({.language = "hungarian"}), "give a BCP 47 code");
}

TEST(Normalizer, OnlySplitsWhenOff) {
  EXPECT_EQ(Normalizer({.normalize = false})(" Hi,\u00A0You!<sc>x "), "Hi, You! x");
  EXPECT_ERROR(Normalizer({.normalize = false, .whisper_english = true}), "need normalizing");
}

TEST(Normalizer, ReplacesTheLongestWholePhrase) {
  const Normalizer normalize(
      {.replacements = {{"s.r.o.", "spoločnosť s ručením"}, {"s", "x"}, {"no", ""}}});
  EXPECT_EQ(normalize("No, Alfa S.R.O. s nosom"), "alfa spoločnosť s ručením x nosom");
  EXPECT_ERROR(Normalizer({.replacements = {{"a", "b"}, {"A", "c"}}}), "two replacements");
}

TEST(Normalizer, ReadsReplacementTables) {
  const TempFolder folder;
  const Replacements expected{{"colour", "color"}, {"erm", ""}};
  EXPECT_EQ(read_replacements(folder.write("a.tsv", "colour\tcolor\r\nerm\t\r\n")), expected);
  EXPECT_EQ(read_replacements(folder.write("a.csv", "colour,color\nerm,\n")), expected);
  EXPECT_EQ(read_replacements(folder.write("a.json", R"({"colour":"color","erm":""})")), expected);
  EXPECT_ERROR(read_replacements(folder.write("b.tsv", "a\tb\nc d\n")), "b.tsv:2: expected");
}

TEST(Normalizer, DropsTheHesitationsOfTheLanguage) {
  EXPECT_EQ(Normalizer({.language = "en", .drop_hesitations = true})("Um, so uh yes"), "so yes");
  EXPECT_EQ(Normalizer({.language = "de", .drop_hesitations = true})("äh um acht"), "um acht");
  EXPECT_ERROR(Normalizer({.drop_hesitations = true}), "needs a language");
}

TEST(Normalizer, SpellsNumbersInTheLanguageOrRefuses) {
  const auto spell = [](const char* language, const char* text) {
    return Normalizer({.language = language, .spell_numbers = true})(text);
  };
  EXPECT_EQ(spell("en", "1,021 of 007"), "one thousand twenty one of zero zero seven");
  EXPECT_EQ(spell("hu", "25 alma"), "huszonöt alma");
  EXPECT_EQ(spell("ka", "15"), "თხუთმეტი");
  EXPECT_ERROR(spell("yo", "1"), "'yo' is not one");
  EXPECT_ERROR(spell("", "1"), "needs a language");
}

TEST(Normalizer, HasWhispersEnglishRules) {
  const Normalizer normalize({.whisper_english = true});
  EXPECT_EQ(normalize("Um, Mr. Hale won't [noise] say he's been to the café (laughs)."),
            "mister hale will not say he has been to the cafe");
  EXPECT_EQ(normalize("In nineteen eighty-four, on the twenty first"), "in 1984 on the 21st");
  EXPECT_EQ(normalize("two thousand three hundred and five dollars"), normalize("$2,305"));
  EXPECT_EQ(normalize("one of three point five per cent"), "one of 3.5%");
  EXPECT_EQ(normalize("dial five oh seven and wait"), "dial 507 and wait");
}

TEST(Normalizer, DropsTagsAndKeepsTheSpokenWord) {
  EXPECT_EQ(Normalizer()("the noise [Noise] woke<unk>us [door slams]"), "the noise woke us");
  EXPECT_EQ(Normalizer()("if a < b and c > d, or <5 to >9 [sic"), "if a b and c d or 5 to 9 sic");
  const Normalizer replace({.replacements = {{"[noise]", ""}, {"(laughs)", ""}, {"<UNK>", "x"}}});
  EXPECT_EQ(replace("noise [noise] laughs (Laughs) unk <unk>"), "noise laughs unk x");
  EXPECT_ERROR(Normalizer({.replacements = {{"a [noise]", ""}}}), "give a tag by itself");
}

TEST(Normalizer, KeepsAMinusSignAndNoOtherDash) {
  EXPECT_EQ(Normalizer()("-7, (−2) -$5 5-7 covid-19 a - 3 --4"), "-7 -2 -$5 5 7 covid 19 a 3 4");
}

TEST(Normalizer, SpellsOrdinalsMoneyPercentAndGroups) {
  const std::array<const char*, 3> cases[] = {
      {"en", "the 23rd, 1st", "the twenty third first"},
      {"en", "$9 £1 2€ 6%", "nine dollars one pound two euros six percent"},
      {"en", "$4.15 $0.50", "four dollars and fifteen cents fifty cents"},
      {"en", "$8 billion", "eight billion dollars"},
      {"en", "-7 2.5 mp3 1,23", "minus seven two point five mp three one twenty three"},
      {"de", "2.000 € 2,5 %", "zweitausend euro zwei komma fünf prozent"},
      {"fr", "2\u202F000 et 2, 100 le 1er", "deux mille et deux cent le premier"},
      {"hu", "3 000 5%", "háromezer öt százalék"}};
  for (const auto& [language, written, spoken] : cases) {
    EXPECT_EQ(Normalizer({.language = language, .spell_numbers = true})(written), spoken);
  }
}

TEST(Score, CountsLettersOfScriptsWithoutSpacesAsWords) {
  EXPECT_EQ(score("你好，世界。今天 很好", "你好世界今天很好").char_errors(), 0);
  const Scores mixed = score("我用 iPhone 打电话", "我用iphones打电话");
  EXPECT_EQ(mixed.words, 6);
  EXPECT_EQ(mixed.word_errors(), 1);
  EXPECT_EQ(mixed.characters, 11);
  EXPECT_EQ(mixed.char_errors(), 1);
  EXPECT_EQ(score("コーヒーを", "コーヒー を").words, 5);
  EXPECT_EQ(score("你好 <sc> 再见了", "再见了你好").cp_char_errors, 0);
  EXPECT_EQ(score("a b", "a b你好").char_errors(), 2);
  EXPECT_EQ(align_characters("你 好", "你好").size(), 2);
}

TEST(Score, ForgivesCompoundsOnlyIfAsked) {
  const Normalizer merge({.merge_compounds = true});
  const char* said = "ice cream in a notebook b b";
  const char* heard = "icecream on a note book bb";
  EXPECT_EQ(score(said, heard).word_errors(), 6);
  EXPECT_EQ(score(said, heard, merge).word_errors(), 1);
  EXPECT_EQ(score(said, heard, merge).words, 7);
  EXPECT_EQ(align_words(said, heard, merge).size(), 7);
  EXPECT_EQ(score("room 1 2", "room 12", merge).word_errors(), 2);
}

TEST(Score, TakesTheNearestOfAReferencesAlternatives) {
  const auto counts = [](const char* heard) {
    const Scores scores =
        score("{ (uh) } the { harbour / harbor } is { @ / very { calm / still } }", heard);
    return std::pair<int, int>(scores.word_errors(), scores.words);
  };
  EXPECT_EQ(counts("the harbor is"), std::pair(0, 4));
  EXPECT_EQ(counts("uh the harbour is very still"), std::pair(0, 6));
  EXPECT_EQ(counts("the arbor is fair"), std::pair(2, 4));
  EXPECT_EQ(score("a {b} c {", "a b c").word_errors(), 0);
}

TEST(Score, GivesTheRecallOfKeywords) {
  const TempFolder folder;
  const Normalizer terms({.keywords = read_keywords(folder.write("k", "New York\r\nAnna\nnew\n"))});
  const Scores scores =
      score("Anna met Anna in New York", "anna met hanna in new yorkshire", terms);
  EXPECT_EQ(scores.keywords.at("anna"), (MarkCounts{2, 1, 1}));
  EXPECT_EQ(scores.keywords.at("new york"), (MarkCounts{1, 0, 0}));
  EXPECT_EQ(scores.to_value().at("keyword_recall"), Value(0.5));
  EXPECT_ERROR(Normalizer({.keywords = {"?"}}), "leaves no word");
}

}  // namespace
}  // namespace badline::test
