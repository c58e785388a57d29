#include "badline/recipe.hpp"

#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {

TEST(Recipe, AnUnknownKeyGivesItsLineAndTheNearestKey) {
  const TempFolder folder;
  const auto file = folder.write("r.yaml", "steps:\n  - type: noise\n    snr: 5\n");
  EXPECT_ERROR(Recipe::load(file),
               "r.yaml:3: steps[0].snr: unknown key 'snr'; did you mean 'snr_db'?");
  EXPECT_ERROR(Recipe::from_yaml("samplerate: 8000\nsteps: []"), "did you mean 'sample_rate'?");
  EXPECT_ERROR(graph_of("{type: revreb}"), "unknown step 'revreb'; did you mean 'reverb'?");
  EXPECT_ERROR(graph_of("{type: g711, loss: {rate: 0.1, bursts: 2}}"), "did you mean 'burst'?");
  EXPECT_ERROR(Recipe::load("call-trian"), "did you mean 'call-train'?");
  EXPECT_ERROR(Recipe::load("absent.yaml"), "absent.yaml: No such file");
}

TEST(Recipe, ABareListIsRefusedWithBothSpellings) {
  EXPECT_ERROR(graph_of("{type: gain, gain_db: [5, 20]}"),
               "write {min: 5, max: 20} for a range, or {choice: [5, 20]}");
}

TEST(Recipe, IsCheckedInFullThoughAStepMayNeverRun) {
  const std::pair<const char*, const char*> cases[] = {
      {"{type: gain, p: 0, gain_db: 999}",
       "gain_db: is 999, and must be a number from -120 to 120"},
      {"{type: gain}", "'gain_db' is missing"},
      {"{type: gain, gain_db: }", "is empty"},
      {"{type: gain, gain_db: .nan}", "must be a number"},
      {"{type: gain, gain_db: 1, p: 35}", "p: is 35, and must be a number from 0 to 1"},
      {"{type: gain, gain_db: 1, gain_db: 2}", "'gain_db' is given twice"},
      {"{type: gain, gain_db: {min: 2, max: 1}}", "min (2) is above max (1)"},
      {"{type: gain, gain_db: {min: 2}}", "'max' is missing"},
      {"{type: gain, gain_db: {choice: []}}", "at least one value"},
      {"{type: gain, gain_db: {choice: [1], min: 0}}", "either choice, or min and max"},
      {"{type: gain, gain_db: 1, weight: 2}", "only inside one_of or some_of"},
      {"{type: babble, snr_db: 1, voices: 2.5}", "a whole number from 1 to 100"},
      {"{type: g711, law: ulaw}", "one of mu, a"},
      {"{type: g711, law: {min: a, max: mu}}", "takes no range"},
      {"{type: g711, loss: 0.1}", "a map of p, rate, burst"},
      {"{type: speed, factor: {min: 1.001, max: 1.009}}", "multiples of 0.01"},
      {"{type: one_of, steps: []}", "at least one step"},
      {"{type: some_of, count: 2, steps: [{type: clean}]}", "at most 1"},
      {"{type: clean, name: x}, {type: clean, name: x}", "the same name"},
      {"g711", "must be a step, such as"},
      {"{type: g711", "not valid YAML"}};
  for (const auto& test_case : cases) EXPECT_ERROR(graph_of(test_case.first), test_case.second);
  EXPECT_ERROR(Recipe::from_yaml(""), "is empty");
  EXPECT_ERROR(Recipe::from_yaml("steps: []\n---\nsteps: []"), "recipe:3: a second YAML document");
  EXPECT_ERROR(Recipe::from_yaml("sample_rate: 16\nsteps: []"), "from 8000 to 192000");
}

TEST(Recipe, ReadsAsWindowsSavesIt) {
  const TempFolder folder;
  const auto file =
      folder.write("é b.yaml", "\xEF\xBB\xBF---\r\nsteps:\r\n\r\n  - {type: g711, law: mu}\r\n");
  EXPECT_EQ(Recipe::load(file).definition(),
            graph_of("{type: g711, law: mu}").recipe().definition());
  EXPECT_EQ(run_steps("{type: g711, law: A, filter: no}", speech()).audio,
            run_steps("{type: g711, law: a, filter: false}", speech()).audio);
}

TEST(Recipe, TakesAnyLetterCaseQuotedNumbersAndOldLineEnds) {
  const Recipe typed =
      Recipe::from_yaml("# Mine\rSteps:\r  - {Type: GAIN, Gain_dB: {MIN: '-6', max: 0}}\r");
  EXPECT_EQ(Graph(typed)({}, 16000, {"clip"}).trace.to_json(),
            run_steps("{type: gain, gain_db: {min: -6, max: 0}}", {}).trace.to_json());
  EXPECT_ERROR(graph_of("{type: gain, gain_db: 1, GAIN_DB: 2}"), "given twice");
}

TEST(Recipe, NamesSlipsThatAreHardToSee) {
  EXPECT_ERROR(graph_of("{type: speed, factor: 0,9}"), "write decimals with a point");
  EXPECT_ERROR(graph_of("{type: gain, gain_db: {choice: [7,5, 12,5]}}"), "a comma may split");
  EXPECT_NO_THROW(graph_of("{type: gain, gain_db: {choice: [7,5,12]}}"));
  EXPECT_ERROR(Recipe::from_yaml("steps:\n- type: speed\n  factor: 0,9"),
               "write decimals with a point");
  EXPECT_ERROR(Recipe::from_yaml("steps:\n\t- type: clean\n\t- type: clean"), "not tabs");
  EXPECT_ERROR(Recipe::from_yaml("sample_rate:\u00A08000\nsteps: []"), "no-break spaces");
}

TEST(Recipe, TakesAnchorsAndMerges) {
  EXPECT_EQ(
      run_steps("&a {type: gain, gain_db: -1}, *a, {<<: *a, gain_db: -2}", {}).trace.to_json(),
      R"([{"type":"gain","gain_db":-1.0},{"type":"gain","gain_db":-1.0},)"
      R"({"type":"gain","gain_db":-2.0}])");
}

TEST(Recipe, RefusesDeepSelfReferringAndExplodingYaml) {
  EXPECT_ERROR(Recipe::from_yaml("steps: &s [{type: chain, steps: *s}]"), "nested more than 64");
  EXPECT_ERROR(Recipe::from_yaml("steps: " + std::string(100000, '[')), "recipe:1");
  EXPECT_ERROR(Recipe::from_yaml(std::string(2 << 20, ' ')), "larger than the limit");
  std::string laughs = "a0: &a0 [x, x, x, x]\n";
  for (int i = 1; i < 20; ++i) {
    const std::string last = "*a" + std::to_string(i - 1) + ",";
    const std::string name = "a" + std::to_string(i);
    laughs.append(name).append(": &").append(name).append(" [");
    laughs.append(last).append(last).append(last).append("]\n");
  }
  EXPECT_ERROR(Recipe::from_yaml(laughs), "more than 100000 values");
}

TEST(Recipe, CanBeRemadeFromItsDefinition) {
  const Recipe recipe = Recipe::load("voip");
  const Recipe copy(Value::from_json(recipe.definition().to_json()));
  EXPECT_EQ(Graph(copy)(speech(), 16000, {"a"}).audio, Graph(recipe)(speech(), 16000, {"a"}).audio);
}

}  // namespace badline::test
