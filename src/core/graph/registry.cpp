#include "graph/registry.hpp"

#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "base/fork_safe_mutex.hpp"
#include "graph/declarations.hpp"
#include "graph/plan.hpp"
#include "steps/built_in.hpp"

namespace badline {
namespace {

struct StepRegistry {
  StepRegistry() {
    for (StepType& type : detail::built_in_steps()) types.emplace(type.name, std::move(type));
  }

  detail::ForkSafeMutex mutex;
  std::map<std::string, StepType, std::less<>> types;
  /// Recipes that were loaded earlier still point at these.
  std::vector<decltype(types)::node_type> replaced;
};

StepRegistry& step_registry() {
  // Never destroyed: a step's functions may belong to an interpreter that has already gone.
  static StepRegistry* const registry = new StepRegistry;
  return *registry;
}

}  // namespace

void register_step(StepType type) { detail::register_step(std::move(type), false); }

void detail::register_step(StepType type, bool replace) {
  if (type.name.empty() || !type.apply) detail::fail("a step needs a name and an apply function");
  std::vector<std::string> taken = parameter_names(common_keys());
  taken.insert(taken.end(), {"type", "seed", "time_scale", "time_shift_s"});
  for (const Parameter& parameter : type.parameters) {
    if (std::ranges::count(taken, parameter.name) > 0) {
      detail::fail("step '{}': the parameter name '{}' is taken", type.name, parameter.name);
    }
    taken.push_back(parameter.name);
  }
  const std::string name = type.name;
  const bool reserved = name == detail::headroom_entry || detail::find_container(name);
  const std::lock_guard lock(step_registry().mutex);
  if (replace) step_registry().replaced.push_back(step_registry().types.extract(name));
  if (reserved || !step_registry().types.try_emplace(name, std::move(type)).second) {
    detail::fail("there is already a step named '{}'", name);
  }
}

std::vector<const StepType*> step_types() {
  const std::shared_lock lock(step_registry().mutex);
  std::vector<const StepType*> types;
  for (const auto& entry : step_registry().types) types.push_back(&entry.second);
  return types;
}

const StepType* detail::find_step_type(std::string_view name) {
  const std::shared_lock lock(step_registry().mutex);
  const auto found = step_registry().types.find(name);
  return found == step_registry().types.end() ? nullptr : &found->second;
}

}  // namespace badline
