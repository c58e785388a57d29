#include <rapidcheck.h>

#include <algorithm>
#include <cmath>

#include "core/graph/random_recipes.hpp"
#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace {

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
