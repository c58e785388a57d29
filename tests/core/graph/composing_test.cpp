// Recipes as steps and as conditions, steps that go by a clip's fields, and named banks.
#include <set>

#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace {

Trace trace_for(const Graph& graph, const std::string& id = "a", Value fields = {}) {
  return graph(tone(440, 16000, 0.01), 16000, {.id = id, .fields = std::move(fields)}).trace;
}

bool runs_when(const std::string& when, const std::string& row) {
  const Graph graph = graph_of("{type: gain, gain_db: -1, when: " + when + "}");
  return !trace_for(graph, "a", Value::from_json(row)).steps.empty();
}

TEST(RecipeStep, KeepsItsDrawsWhateverStandsAroundItAndDiffersWhenRepeated) {
  const TempFolder folder;
  const std::string gain = "{type: gain, gain_db: {min: -9, max: 0}}";
  const std::string file = folder.write("inner.yaml", "steps: [" + gain + "]");
  const std::string inner = "{type: recipe, from: " + file + "}";
  const Value::List all =
      trace_for(graph_of(gain + ", " + inner + ", " + inner + ", " + gain)).steps;
  ASSERT_EQ(all.size(), 4);
  EXPECT_EQ(trace_for(graph_of(inner)).steps, Value::List{all[1]});
  EXPECT_EQ(trace_for(graph_of(gain + ", " + gain)).steps, (Value::List{all[0], all[3]}));
  EXPECT_NE(all[1], all[0]);
  EXPECT_NE(all[1], all[2]);
}

TEST(RecipeStep, FindsFilesFromEachRecipesFolderAndThenNeedsNoOtherRecipe) {
  const TempFolder folder;
  folder.write("parts/lost.txt", "01");
  folder.write("parts/line.yaml", "steps: [{type: g711, loss: {pattern: lost.txt}}]");
  const Recipe recipe = Recipe::load(folder.write(
      "all.yaml", "steps: [{type: recipe, from: parts/line.yaml}, {type: recipe, from: voip}]"));
  std::filesystem::remove(folder / "parts/line.yaml");
  const Trace trace = trace_for(Graph(recipe));
  EXPECT_EQ(trace.steps[0].at("loss").at("pattern"), (folder / "parts/lost.txt").string());
  EXPECT_EQ(trace_for(Graph(Recipe(recipe.definition()))), trace);
  EXPECT_EQ(Recipe::from_yaml(recipe.to_yaml()).definition(), recipe.definition());
}

TEST(RecipeStep, RefusesCyclesAndSaysWhereAFaultIs) {
  const TempFolder folder;
  const auto including = [](const std::string& name) {
    return "steps: [{type: recipe, from: " + name + "}]";
  };
  folder.write("in/b.yaml", including("../a.yaml"));
  EXPECT_ERROR(Recipe::load(folder.write("a.yaml", including("in/b.yaml"))),
               "cannot include itself");
  EXPECT_ERROR(Recipe::load(folder.write("self.yaml", including("./self.yaml"))),
               "cannot include itself");
  folder.write("bad.yaml", "steps:\n  - {type: clean}\n  - {type: gain}");
  EXPECT_ERROR(Recipe::load(folder.write("c.yaml", including("bad.yaml"))), "bad.yaml:3: steps[1]");
  EXPECT_ERROR(Recipe::from_yaml(including("viop")), "steps[0].from: there is no preset 'viop'");
  EXPECT_ERROR(Recipe::from_yaml(including("snr-sweep")), "this is a condition set");
  EXPECT_ERROR(graph_of("{type: recipe}"), "'from' is missing");
  EXPECT_ERROR(graph_of("{type: recipe, from: voip, steps: []}"), "either from or steps");
}

TEST(Conditions, ARecipeRunsBesideClean) {
  const std::vector<Condition> conditions = load_conditions("voip");
  ASSERT_EQ(conditions.size(), 2);
  EXPECT_EQ(conditions[0].name, "clean");
  EXPECT_TRUE(trace_for(Graph(conditions[0].recipe)).steps.empty());
  EXPECT_EQ(conditions[1].name, "voip");
  EXPECT_EQ(conditions[1].recipe.definition(), Recipe::load("voip").definition());
}

TEST(Yaml, EveryRecipeReadsBackAsItWasWritten) {
  const Recipe odd =
      graph_of(
          R"({type: dtmf, keys: '159', snr_db: 1e-7, name: "a: b #", when: {"my field": ['no', 'null', '', é]}})")
          .recipe();
  EXPECT_EQ(Recipe::from_yaml(odd.to_yaml()).definition(), odd.definition());
}

TEST(When, GoesByValuesListsRangesAndTheirOpposites) {
  EXPECT_TRUE(runs_when("{domain: car}", R"({"Domain": "car"})"));
  EXPECT_FALSE(runs_when("{domain: car}", R"({"domain": "Car"})"));
  EXPECT_FALSE(runs_when("{domain: car}", R"({"domain": null})"));
  EXPECT_ERROR(runs_when("{domian: car}", R"({"domain": "car"})"), "did you mean 'domain'?");
  EXPECT_ERROR(runs_when("{domain: {not: car}}", "{}"), "which the row of 'a' does not name");
  EXPECT_FALSE(runs_when("{speaker: ann}", "{}"));
  EXPECT_TRUE(runs_when("{domain: {not: car}}", R"({"domain": null})"));
  EXPECT_TRUE(runs_when("{domain: [bus, car]}", R"({"domain": "car"})"));
  EXPECT_FALSE(runs_when("{domain: {not: [bus, car]}}", R"({"domain": "car"})"));
  EXPECT_TRUE(runs_when("{tags: car}", R"({"tags": ["rain", "car"]})"));
  EXPECT_FALSE(runs_when("{domain: car, id: b}", R"({"domain": "car"})"));
  EXPECT_TRUE(runs_when("{size: {min: 2}}", R"({"size": 2})"));
  EXPECT_FALSE(runs_when("{size: {max: 2}}", R"({"size": 2.5})"));
}

TEST(When, ReadsTextAsYamlReadTheRecipe) {
  EXPECT_TRUE(runs_when("{language: no}", R"({"language": "no"})"));
  EXPECT_FALSE(runs_when("{language: no}", R"({"language": "sv"})"));
  EXPECT_TRUE(runs_when("{room: 007}", R"({"room": "007"})"));
  EXPECT_TRUE(runs_when("{room: '7'}", R"({"room": 7})"));
  EXPECT_TRUE(runs_when("{age: {min: 60}}", R"({"age": "61"})"));
}

TEST(When, NeedsTheClipsFieldsAndLeavesAChoiceToTheStepsThatFit) {
  const Graph graph = graph_of(
      "{type: one_of, steps: [{type: gain, gain_db: -1, weight: 99, when: {a: 1}}, {type: clean, "
      "when: {b: 1}}]}");
  EXPECT_EQ(graph.recipe().fields(), (std::vector<std::string>{"a", "b"}));
  EXPECT_TRUE(trace_for(graph, "a", Value::Map{{"a", 0}, {"b", 1}}).find("clean"));
  EXPECT_TRUE(trace_for(graph, "a", Value::Map{{"a", 0}, {"b", 0}}).steps.empty());
  EXPECT_ERROR(trace_for(graph), "goes by the field 'a', and the clip came with no fields");
  EXPECT_ERROR(graph_of("{type: clean, when: car}"), "such as {domain: car}");
}

TEST(When, DurationIsThatOfTheAudioAndNeedsNoRow) {
  const Graph graph = graph_of("{type: gain, gain_db: -1, when: {duration: {min: 0.5}}}");
  EXPECT_TRUE(graph.recipe().fields().empty());
  EXPECT_TRUE(graph(white_noise(4000), 8000, {"a"}).trace.find("gain"));
  EXPECT_FALSE(graph(white_noise(3999), 8000, {"a"}).trace.find("gain"));
}

TEST(Together, TheEpochsOfOneValueAreNoPartnersForEachOther) {
  const std::string gain =
      "{type: gain, gain_db: {by_epoch: {0: {min: 0, max: 1, together: a}, "
      "3: {min: 0, max: 2, together: a}}}}";
  EXPECT_ERROR(graph_of(gain), "no other value of the recipe is drawn together with 'a'");
  const Trace trace = trace_for(graph_of(gain + ", " + gain));
  EXPECT_EQ(trace.steps[0].at("gain_db"), trace.steps[1].at("gain_db"));
}

TEST(NamedBanks, AStepDrawsFromItsOwnOrFromAll) {
  const Audio sound{white_noise(400), 16000};
  const GraphOptions cars{.noise = Bank({{"car/1", sound}, {"car/2", sound}})};
  const GraphOptions all{
      .noise = Bank({{"bus/1", sound}, {"car-park/1", sound}, {"car/1", sound}, {"car/2", sound}})};
  const Graph named = graph_of("{type: noise, bank: car, snr_db: 5}", all);
  std::set<std::string> of_car;
  std::set<std::string> of_any;
  for (int id = 0; id < 40; ++id) {
    const Trace trace = trace_for(named, std::to_string(id));
    EXPECT_EQ(trace, trace_for(Graph(named.recipe(), cars), std::to_string(id)));
    of_car.insert(trace.steps[0].at("file").string());
    of_any.insert(trace_for(graph_of("{type: noise, snr_db: 5}", all), std::to_string(id))
                      .steps[0]
                      .at("file")
                      .string());
  }
  EXPECT_EQ(of_car, (std::set<std::string>{"car/1", "car/2"}));
  EXPECT_EQ(of_any.size(), 4);
  EXPECT_ERROR(graph_of("{type: noise, bank: van, snr_db: 5}", all), "(given: bus, car-park, car)");
  EXPECT_ERROR(graph_of("{type: reverb, rt60_s: 1, bank: halls}"), "without source: bank");
}

TEST(NamedBanks, StillKeepAClipsSpeakerOutOfItsBabble) {
  const Audio sound{white_noise(400), 16000};
  const Graph graph = graph_of(
      "{type: babble, voices: 9, snr_db: 5}",
      {.speech = Bank({{"x/a", sound, "ann"}, {"y/b", sound, "ann"}, {"y/c", sound, "bob"}})});
  const Trace trace = trace_for(graph, "a");
  for (const Value& voice : trace.steps[0].at("sources").list()) EXPECT_EQ(voice.at("file"), "y/c");
}

TEST(IfBank, LeavesAStepOutWhereItsBankIsNotGiven) {
  const std::string steps =
      "{type: chain, if_bank: true, steps: [{type: clean}, {type: noise, snr_db: 5}]}";
  EXPECT_TRUE(trace_for(graph_of(steps)).steps.empty());
  EXPECT_TRUE(trace_for(graph_of(steps, {.noise = speech_bank()})).find("noise"));
  EXPECT_ERROR(graph_of(steps + ", {type: noise, snr_db: 5}"), "needs a noise bank");
  EXPECT_ERROR(graph_of("{type: clean, if_bank: true}"), "has no effect");
}

TEST(Suggestions, AreMadeOnlyForANameThatIsClose) {
  EXPECT_ERROR(graph_of("{type: hadnset}"), "did you mean 'handset'?");
  for (const std::string name : {"unclip", "evs", "compressor"}) {
    EXPECT_ERROR(graph_of("{type: " + name + "}"), "unknown step '" + name + "'; known: chain");
  }
}

}  // namespace
}  // namespace badline::test
