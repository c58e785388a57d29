#include "badline/normalize.hpp"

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
  for (const char* text : {"हिन्दी में", "ทำน้ำ ที่นี่", "മലയാളം", "kör kór kőr", "ťažký ľad", "한국어"}) {
    EXPECT_EQ(normalize(text), text);
  }
  EXPECT_EQ(normalize("בָּ ทํา"), normalize("\u05D1\u05BC\u05B8 ทำ"));
  EXPECT_EQ(normalize("Ko\u030Br"), "kőr");
  EXPECT_EQ(normalize("ᲡᲐᲥᲐᲠᲗᲕᲔᲚᲝ"), "საქართველო");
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

TEST(Normalizer, HasTheMainEffectsOfWhispersEnglishRules) {
  const Normalizer normalize({.whisper_english = true});
  EXPECT_EQ(normalize("Um, Mr. Hale won't [noise] say he's been to the café (laughs)."),
            "mister hale will not say he has been to the cafe");
  EXPECT_EQ(normalize("In nineteen eighty-four, on the twenty first"), "in 1984 on the 21st");
  EXPECT_EQ(normalize("two thousand three hundred and five dollars"), normalize("$2,305"));
  EXPECT_EQ(normalize("one of three point five per cent"), "one of 3.5%");
  EXPECT_EQ(normalize("dial five oh seven and wait"), "dial 507 and wait");
}

}  // namespace
}  // namespace badline::test
