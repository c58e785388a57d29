#pragma once

#include <vector>

#include "graph/clip_run.hpp"
#include "graph/plan.hpp"

// From a recipe to the steps that one clip or stream takes.
namespace badline::detail {

/// A step that is to run, with its parameters' values.
struct DrawnStep {
  const StepType* type;
  Value values;
  std::uint64_t seed = 0;
};

/// Whether the clip has the fields, and the graph the banks, that the step asks for.
bool is_eligible(const PlanStep& step, const ClipRun& run);

std::vector<DrawnStep> draw_steps(const ClipRun& run);

/// Applies the step as its values say, and moves them to the trace.
void apply_step(DrawnStep& step, ClipRun& run);
/// Has each step make its own draws, and applies it.
void run_steps(std::vector<DrawnStep>& steps, ClipRun& run);

}  // namespace badline::detail
