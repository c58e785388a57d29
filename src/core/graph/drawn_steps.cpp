#include "graph/drawn_steps.hpp"

#include <algorithm>
#include <utility>

#include "base/crash_guard.hpp"
#include "base/fail.hpp"

namespace badline::detail {
namespace {

/// Draws up to `count` eligible children by weight, without replacement, and lists them in the
/// recipe's order.
std::vector<const PlanStep*> choose_children(const PlanStep& container, std::size_t count,
                                             const ClipRun& run, std::uint64_t epoch,
                                             Random& random) {
  std::vector<const PlanStep*> left;
  for (const PlanStep& child : container.children) {
    if (child.weight.at(epoch) > 0 && is_eligible(child, run)) left.push_back(&child);
  }
  std::vector<const PlanStep*> chosen;
  while (chosen.size() < count && !left.empty()) {
    double total = 0;
    for (const PlanStep* child : left) total += child->weight.at(epoch);
    double point = random.uniform() * total;
    auto pick = left.begin();
    for (; pick + 1 != left.end() && point >= (*pick)->weight.at(epoch); ++pick) {
      point -= (*pick)->weight.at(epoch);
    }
    chosen.push_back(*pick);
    left.erase(pick);
  }
  std::ranges::sort(chosen);
  return chosen;
}

void draw_branch(const PlanStep& step, const ClipRun& run, DrawScope scope,
                 std::vector<DrawnStep>& drawn) {
  // Every step's seed comes straight from its recipe's, so moving a step changes none of its draws.
  const std::uint64_t seed = derive_seed(scope.seed, step.key);
  Random random(seed);
  if (!is_eligible(step, run) || !random.chance(step.probability.at(scope.epoch))) return;
  Value values = Value::Map();
  if (step.kind == PlanStep::Kind::chain || step.kind == PlanStep::Kind::recipe) {
    if (step.kind == PlanStep::Kind::recipe) scope.seed = seed;
    for (const PlanStep& child : step.children) draw_branch(child, run, scope, drawn);
  } else if (step.kind != PlanStep::Kind::step) {
    values["count"] = 1;
    draw_settings(step.settings, seed, values, scope);
    for (const PlanStep* child :
         choose_children(step, values.at("count").integer(), run, scope.epoch, random)) {
      draw_branch(*child, run, scope, drawn);
    }
  } else {
    values["type"] = step.type->name;
    if (!step.name.empty()) values["name"] = step.name;
    draw_settings(step.settings, seed, values, scope);
    drawn.push_back({step.type, std::move(values), seed});
  }
}

}  // namespace

bool is_eligible(const PlanStep& step, const ClipRun& run) {
  const double duration_s = static_cast<double>(run.input.size()) / run.input_rate;
  return std::ranges::all_of(step.when,
                             [&](const auto& test) { return test.holds(run.key, duration_s); }) &&
         std::ranges::all_of(step.if_banks,
                             [&](const auto& need) { return need.is_met(run.graph.options()); });
}

std::vector<DrawnStep> draw_steps(const ClipRun& run) {
  const ClipKey& key = run.key;
  if (key.id.empty()) fail("the id is empty; pass a name that is stable for this clip");
  std::uint64_t seed = clip_seed(run.graph.options().seed, key.id, key.epoch);
  if (key.origin.passes > 0) seed = derive_seed(seed, key.origin.passes);
  std::vector<DrawnStep> steps;
  draw_branch(run.graph.recipe().plan().root, run, {seed, key.training_epoch.value_or(key.epoch)},
              steps);
  return steps;
}

void apply_step(DrawnStep& step, ClipRun& run) {
  const CrashNote note(run.key.id, step.type->name);
  StepContext context(run, step.values, step.seed);
  step.type->apply(context);
  if (std::exchange(run.step_has_looked, false) && run.stream) {
    context.record("stream_level_dbov", run.speech_level_dbov);
  }
  run.trace.steps.push_back(std::move(step.values));
}

void run_steps(std::vector<DrawnStep>& steps, ClipRun& run) {
  for (DrawnStep& step : steps) {
    if (step.type->draw) {
      DrawContext context(run, step.values, step.seed);
      step.type->draw(context);
    }
    apply_step(step, run);
  }
}

}  // namespace badline::detail
