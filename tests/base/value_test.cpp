#include "badline/value.hpp"

#include "support/fixtures.hpp"

namespace badline::test {

TEST(Value, JsonKeepsOrderDigitsAndLetters) {
  const std::string json =
      R"({"z":0.1,"a":[1,-2,18446744073709551615,true,null],"ქ":"é\"\n","m":{"x":1.0}})";
  EXPECT_EQ(Value::from_json(json).to_json(), json);
}

TEST(Value, EscapesEveryCharacterWhereverItStands) {
  for (int letter = 0; letter < 128; ++letter) {
    for (std::size_t place = 0; place < 17; ++place) {
      std::string text(17, 'a');
      text[place] = static_cast<char>(letter);
      ASSERT_EQ(Value::from_json(Value(text).to_json()).string(), text);
    }
  }
  EXPECT_EQ(Value("some caf\xe9 here").to_json(), "\"some caf\uFFFD here\"");
}

TEST(Value, NamesWhatWentWrong) {
  EXPECT_ERROR(Value::from_json("{\"a\": }"), "not valid JSON at character 7");
  EXPECT_ERROR(Value::from_json(std::string(100000, '[')), "nested more than 100 deep");
  EXPECT_ERROR(Value("x").number(), "expected a number, found \"x\"");
  EXPECT_ERROR(Value::from_json("{}").at("id"), "'id' is missing");
}

TEST(Value, ComparesNumbersByValue) {
  EXPECT_TRUE(Value(3) == Value(3.0));
  EXPECT_FALSE(Value(1) == Value(true));
}

}  // namespace badline::test
