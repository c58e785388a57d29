#include "graph/plan.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "graph/declarations.hpp"
#include "steps/built_in.hpp"

namespace badline::detail {
namespace {

using StepKind = PlanStep::Kind;

std::string type_name_of(const Node& step) {
  if (!step.value().is_map()) step.expected("a step, such as {type: gain, gain_db: -6}");
  const Node type = step.at("type");
  if (!type.value().is_string()) type.expected("the name of a step");
  const std::string& name = type.value().string();
  return find_step_type(name) ? name : ascii_lower(name);
}

const StepType& step_type_of(const Node& step) {
  const std::string name = type_name_of(step);
  if (const StepType* type = find_step_type(name)) return *type;
  if (const std::string_view packages = packages_lacking_for(name); !packages.empty()) {
    step.at("type").fail(
        fmt::format("this build has no '{}'. Install {}, and build badline again", name, packages));
  }
  std::vector<std::string> known;
  for (const StepType& container : containers()) known.push_back(container.name);
  for (const StepType* type : step_types()) known.push_back(type->name);
  step.at("type").fail(fmt::format("unknown step '{}'; {}", name, suggest(name, known)));
}

StepKind kind_of(const std::string& type) {
  if (type == "chain") return StepKind::chain;
  if (type == "one_of") return StepKind::one_of;
  return type == "some_of" ? StepKind::some_of : StepKind::step;
}

void anchor_paths(Value& paths, std::vector<std::string>& files) {
  if (paths.is_map()) {
    for (auto& [form, values] : paths.map()) anchor_paths(values, files);
  } else if (paths.is_list()) {
    for (Value& path : paths.list()) anchor_paths(path, files);
  } else if (paths.is_string() && !paths.string().empty()) {
    paths = files.emplace_back(std::filesystem::absolute(paths.string()));
  }
}

/// Makes the files that steps name absolute, so that neither a graph nor its traces depend on the
/// working folder. What is malformed is left for the reader to refuse.
void anchor_files(Value& node, std::span<const Parameter> parameters,
                  std::vector<std::string>& files) {
  if (node.is_list()) {
    for (Value& step : node.list()) anchor_files(step, {}, files);
  }
  if (!node.is_map()) return;
  for (const auto& [key, value] : node.map()) {
    if (ascii_lower(key) != "type") continue;
    if (const StepType* type = find_step_type(ascii_lower(value.to_text())))
      parameters = type->parameters;
  }
  for (auto& [key, value] : node.map()) {
    const auto parameter = std::ranges::find(parameters, ascii_lower(key), &Parameter::name);
    if (parameter == parameters.end()) {
      anchor_files(value, {}, files);
    } else if (parameter->names_file) {
      anchor_paths(value, files);
    } else {
      anchor_files(value, parameter->members, files);
    }
  }
}

class PlanReader {
 public:
  explicit PlanReader(Plan& plan) : plan_(plan), around_{plan.sample_rate} {}

  void read_children(const Node& node, PlanStep& parent, int depth) {
    constexpr int max_depth = 24;
    if (depth > max_depth) node.fail(fmt::format("containers nest more than {} deep", max_depth));
    for (const Node& child : node.at("steps").items()) {
      parent.children.push_back(read_step(child, parent.kind != StepKind::chain, depth));
    }
  }

 private:
  PlanStep read_step(const Node& node, bool weighted, int depth) {
    const std::string type = type_name_of(node);
    const StepKind kind = kind_of(type);
    const StepType* container = find_container(type);
    std::vector<std::string> keys =
        parameter_names((container ? *container : step_type_of(node)).parameters);
    if (container) keys.emplace_back("steps");
    keys.emplace_back("type");
    for (const Parameter& key : common_keys()) keys.push_back(key.name);
    node.allow_only(keys);

    PlanStep step{.kind = kind};
    if (kind == StepKind::step) step = read_plain_step(node, around_, plan_.banks);
    step.probability = read_probability(node);
    if (const auto weight = node.find("weight")) {
      if (!weighted) weight->fail("counts only inside one_of or some_of; for a chance, use p");
      step.weight = read_constant(*weight, common_key("weight")).number();
    }
    read_key(node, type, step);
    if (kind != StepKind::step) read_children(node, step, depth + 1);
    if (kind == StepKind::one_of || kind == StepKind::some_of) read_selection(node, step);
    return step;
  }

  void read_key(const Node& node, const std::string& type, PlanStep& step) {
    const auto name = node.find("name");
    if (!name) {
      // Named steps are not counted, so a new step with a name moves no other's draws.
      step.key = fmt::format("{}#{}", type, unnamed_[type]++);
      return;
    }
    step.name = read_constant(*name, common_key("name")).string();
    if (step.name.empty()) name->expected("a word");
    if (!names_.insert(step.name).second) name->fail("another step has the same name");
    step.key = "name:" + step.name;
  }

  static void read_selection(const Node& node, PlanStep& container) {
    const auto candidates = std::ranges::count_if(
        container.children, [](const PlanStep& child) { return child.weight > 0; });
    if (candidates == 0) node.fail("needs at least one step with a weight above 0");
    if (container.kind == StepKind::one_of) return;
    container.settings = read_settings(node, find_container("some_of")->parameters);
    for (const Value& value : container.settings[0].values) {
      if (value.integer() > candidates) {
        node.at("count").expected(fmt::format("at most {}, the steps to choose from", candidates));
      }
    }
  }

  Plan& plan_;
  Surroundings around_;
  std::map<std::string, int> unnamed_;
  std::set<std::string> names_;
};

}  // namespace

int read_sample_rate(const Node& map, int fallback) {
  const auto node = map.find("sample_rate");
  return node ? static_cast<int>(read_constant(*node, sample_rate_key()).integer()) : fallback;
}

PlanStep read_plain_step(const Node& node, Surroundings& around, BankNeeds& banks) {
  const StepType& type = step_type_of(node);
  PlanStep step{
      .kind = StepKind::step, .type = &type, .settings = read_settings(node, type.parameters)};
  around.needed_banks.clear();
  try {
    if (type.check) type.check(StepSetup(step.settings, around));
  } catch (const UsageError& error) {
    node.fail(error.what());
  }
  for (const std::string& bank : around.needed_banks) banks.try_emplace(bank, type.name);
  around.earlier_types.insert(type.name);
  return step;
}

Recipe read_recipe(const Node& written, int sample_rate) {
  auto plan = std::make_shared<Plan>();
  Value anchored = written.value();
  anchor_files(anchored, {}, plan->files);
  const Node map = written.holding(anchored);
  plan->sample_rate = sample_rate;
  PlanReader(*plan).read_children(map, plan->root, 0);
  plan->definition = Value::Map{{"sample_rate", sample_rate}, {"steps", map.at("steps").value()}};
  if (const auto features = map.find("features")) {
    plan->features = read_features(*features, sample_rate);
    plan->definition["features"] = features->value();
  }
  return Recipe(std::move(plan));
}

}  // namespace badline::detail
