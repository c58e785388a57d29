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

TEST(Value, SaysWhereJsonGoesWrong) {
  for (const auto& [json, place] : {std::pair{R"({"a": 1 "b": 2})", "9, before `\"b\": 2}`"},
                                    {R"({"a": [1, 2,]})", "13, before `]}`"},
                                    {R"({"a": 1,})", "9, before `}`"},
                                    {R"({'a': 1})", "2, before `'a': 1}`"},
                                    {R"({"a": NaN})", "7, before `NaN}`"},
                                    {R"({"a": nul})", "7, before `nul}`"},
                                    {R"({"a": 1} {"b": 2})", "10, before `{\"b\": 2}`"},
                                    {R"({"a": 1},)", "9, before `,`"},
                                    {R"({"a": {"b": 1})", "15, where it ends too soon"},
                                    {R"({"a\"": "b)", "9, before `\"b`"},
                                    {"{\"a\": \"b\tc\"}", "7, before"},
                                    {R"({"a": "C:\dir"})", "15, before `}`; write a backslash"},
                                    {R"([1, 99999999999999999999])", "5, before `9999"},
                                    {"]", "1, before `]`"},
                                    {"", "1, where it ends too soon"}}) {
    const std::string_view text = json;
    EXPECT_ERROR(Value::from_json(text), std::string("not valid JSON at character ") + place);
  }
}

TEST(Value, ComparesNumbersByValue) {
  EXPECT_TRUE(Value(3) == Value(3.0));
  EXPECT_FALSE(Value(1) == Value(true));
}

}  // namespace badline::test
