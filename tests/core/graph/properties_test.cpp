// Recipes are made at random from the steps' own declarations, so a new step is covered at once.
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>

#include "badline/error.hpp"
#include "badline/step.hpp"
#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace {

bool one_in(int count) { return *rc::gen::resize(100, rc::gen::inRange(0, count)) == 0; }

Value random_constant(const Parameter& parameter) {
  if (!parameter.allowed.empty()) return *rc::gen::elementOf(parameter.allowed);
  if (parameter.kind == Parameter::Kind::flag) return one_in(2);
  // Favours the limits, and the lower part of a wide range.
  const double place = *rc::gen::element(0.0, 0.001, 0.02, 0.137, 0.3, 0.5, 0.71, 1.0);
  const bool is_time = parameter.name.ends_with("_s") && !parameter.name.ends_with("per_s");
  const double most = is_time ? 1.5 : 4e3;
  const double value =
      std::lerp(std::max(parameter.min, -most), std::min(parameter.max, most), place);
  return parameter.kind == Parameter::Kind::integer ? std::round(value) : value;
}

void add_random_settings(const std::vector<Parameter>& parameters, Value& map) {
  for (const Parameter& parameter : parameters) {
    const bool required = parameter.default_value.is_null() && !parameter.optional;
    const bool free_text = parameter.kind == Parameter::Kind::text && parameter.allowed.empty();
    if (free_text || (!required && one_in(2))) continue;
    Value& setting = map[parameter.name];
    if (parameter.kind == Parameter::Kind::group) {
      add_random_settings(parameter.members, setting = Value::Map());
    } else if (parameter.kind == Parameter::Kind::curve) {
      for (const char* hz : {"1", "300", "301", "96000"})
        setting[hz] = random_constant(parameter.members[0]);
    } else if (one_in(3)) {
      setting["choice"] = Value::List{random_constant(parameter), random_constant(parameter)};
    } else {
      setting = random_constant(parameter);
    }
  }
}

Value random_step(int sample_rate, int depth) {
  if (depth < 2 && one_in(6)) {
    Value container = Value::Map{{"type", *rc::gen::element("chain", "one_of", "some_of")}};
    if (container.at("type") == "some_of") container["count"] = 1 + one_in(2);
    container["steps"] =
        Value::List{random_step(sample_rate, depth + 1), random_step(sample_rate, depth + 1)};
    return container;
  }
  for (;;) {
    const StepType& type = **rc::gen::elementOf(step_types());
    if (type.name.starts_with("test_")) continue;
    Value step = Value::Map{{"type", type.name}};
    add_random_settings(type.parameters, step);
    try {
      const Recipe valid(Value::Map{{"sample_rate", sample_rate}, {"steps", Value::List{step}}});
      return step;
    } catch (const UsageError&) {
      continue;  // Settings that the step refuses together.
    }
  }
}

void check_random_recipe(const GraphOptions& banks) {
  const int rate = *rc::gen::element(8000, 16000, 16000, 22050, 48000);
  const int input_rate = *rc::gen::element(rate, rate, 8000, 11025, 44100);
  const Samples input = white_noise(*rc::gen::element(0, 1, 2, 159, 160, 321, 1000, 4801), 1,
                                    *rc::gen::element(0.0, 1e-6, 0.1, 0.1, 3.0));
  Value::List steps = {random_step(rate, 0)};
  while (steps.size() < 4 && one_in(2)) steps.push_back(random_step(rate, 0));
  const Graph graph(Recipe(Value::Map{{"sample_rate", rate}, {"steps", steps}}), banks);
  RC_LOG() << graph.recipe().definition().to_json() << ", " << input.size() << " at " << input_rate;

  const Output out = graph(input, input_rate, {"a"});
  RC_ASSERT(out.sample_rate == rate);
  RC_ASSERT(std::ranges::all_of(out.audio, [](float sample) { return std::abs(sample) <= 1; }));
  RC_ASSERT(graph(input, input_rate, {"a"}).audio == out.audio);
  const Output again = graph.replay(input, input_rate, Trace::from_json(out.trace.to_json()));
  RC_ASSERT(again.audio == out.audio);
  RC_ASSERT(again.trace.to_json() == out.trace.to_json());
  const bool keeps_length = std::ranges::none_of(out.trace.steps, [](const Value& step) {
    return step.find("time_scale") || step.find("time_shift_s") || step.at("type") == "pad" ||
           step.at("type") == "shift";
  });
  if (keeps_length) RC_ASSERT(out.audio.size() == resample(input, input_rate, rate).size());
}

}  // namespace

TEST(Properties, AnyRecipeIsBoundedRepeatableReplayableAndKeepsLength) {
  const Bank bank = bank_of_wavs(speech_folder / "../cards");
  const GraphOptions banks{.noise = bank, .speech = bank, .rirs = bank};
  ::setenv("RC_PARAMS", "seed=1 max_success=400 noshrink=1", 0);
  EXPECT_TRUE(rc::check([&] { check_random_recipe(banks); }));
}

}  // namespace badline::test
