#include <memory>

#include "badline/step.hpp"
#include "base/fail.hpp"
#include "cli/command.hpp"

namespace badline::cli {
namespace {

void print_parameters(const std::vector<Parameter>& parameters, const std::string& prefix) {
  for (const Parameter& parameter : parameters) {
    std::string use = parameter.optional ? "optional" : "required";
    if (!parameter.default_value.is_null()) use = "default " + parameter.default_value.to_text();
    fmt::print("\n  {}{}: {}; {}\n      {}\n", prefix, parameter.name, parameter.describe_allowed(),
               use, parameter.help);
    print_parameters(parameter.members, prefix + parameter.name + ".");
  }
}

ExitStatus show_steps(const std::string& name) {
  std::vector<std::string> names;
  for (const StepType* type : step_types()) {
    names.push_back(type->name);
    if (name.empty()) fmt::print("{:<15}{}\n", type->name, type->summary);
    if (name != type->name) continue;
    fmt::print("{}: {}\n", type->name, type->summary);
    print_parameters(type->parameters, "");
    return done;
  }
  if (!name.empty()) detail::fail("there is no step '{}'; {}", name, detail::suggest(name, names));
  return done;
}

}  // namespace

Command steps_command() {
  auto name = std::make_shared<std::string>();
  return {.name = "steps",
          .summary = "List the steps that recipes can use, or describe one",
          .examples = "  badline steps\n  badline steps opus",
          .arguments = {{"NAME", name.get(), "The step whose parameters to print"}},
          .run = [name] { return show_steps(*name); }};
}

}  // namespace badline::cli
