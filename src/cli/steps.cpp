#include <memory>

#include "badline/step.hpp"
#include "base/fail.hpp"
#include "cli/command.hpp"

namespace badline::cli {
namespace {

/// A group's members follow it, under names such as "loss.rate".
void list_parameters(const std::vector<Parameter>& parameters, const std::string& prefix,
                     Value::List& rows) {
  for (const Parameter& parameter : parameters) {
    std::string use = parameter.optional ? "optional" : "required";
    if (!parameter.default_value.is_null()) use = "default " + parameter.default_value.to_text();
    rows.emplace_back(Value::Map{{"name", prefix + parameter.name},
                                 {"allowed", parameter.describe_allowed()},
                                 {"use", use},
                                 {"help", parameter.help}});
    if (parameter.kind != Parameter::Kind::group) continue;
    list_parameters(parameter.members, prefix + parameter.name + ".", rows);
  }
}

Value::List describe_steps(const std::string& name) {
  std::vector<std::string> names;
  Value::List steps;
  for (const StepType* type : step_types()) {
    names.push_back(type->name);
    if (!name.empty() && name != type->name) continue;
    Value::List parameters;
    list_parameters(type->parameters, "", parameters);
    steps.emplace_back(
        Value::Map{{"name", type->name}, {"summary", type->summary}, {"parameters", parameters}});
  }
  if (steps.empty()) detail::fail("there is no step '{}'; {}", name, detail::suggest(name, names));
  return steps;
}

struct StepsArguments {
  std::string name;
  bool json = false;
  bool schema = false;
};

ExitStatus show_steps(const StepsArguments& given) {
  const Value::List steps = describe_steps(given.name);
  const auto text = [](const Value& map, const char* key) { return map.at(key).string(); };
  if (given.schema && !given.name.empty()) detail::fail("--schema is of all steps; give no name");
  if (given.json || given.schema) {
    fmt::print("{}\n", (given.schema ? recipe_schema() : Value(steps)).to_json(1));
  } else if (given.name.empty()) {
    for (const Value& step : steps)
      fmt::print("{:<15}{}\n", text(step, "name"), text(step, "summary"));
  } else {
    fmt::print("{}: {}\n", given.name, text(steps[0], "summary"));
    for (const Value& row : steps[0].at("parameters").list()) {
      fmt::print("\n  {}: {}; {}\n      {}\n", text(row, "name"), text(row, "allowed"),
                 text(row, "use"), text(row, "help"));
    }
  }
  return done;
}

}  // namespace

Command steps_command() {
  auto given = std::make_shared<StepsArguments>();
  return {
      .name = "steps",
      .summary = "List the steps that recipes can use, or describe one",
      .examples = "  badline steps\n  badline steps opus",
      .arguments = {{"NAME", &given->name, "The step whose parameters to print"},
                    {"--json", &given->json, "Print the steps and their parameters as JSON"},
                    {"--schema", &given->schema, "Print a JSON Schema of recipes, for editors"}},
      .run = [given] { return show_steps(*given); }};
}

}  // namespace badline::cli
