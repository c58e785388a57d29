#include "graph/plan.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "graph/declarations.hpp"
#include "steps/built_in.hpp"

namespace badline::detail {
namespace {

namespace fs = std::filesystem;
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
  if (type == "recipe") return StepKind::recipe;
  return type == "some_of" ? StepKind::some_of : StepKind::step;
}

void anchor_paths(Value& paths, const fs::path& folder, std::vector<std::string>& files) {
  if (paths.is_map()) {
    for (auto& [form, values] : paths.map()) {
      if (ascii_lower(form) != "together") anchor_paths(values, folder, files);
    }
  } else if (paths.is_list()) {
    for (Value& path : paths.list()) anchor_paths(path, folder, files);
  } else if (paths.is_string() && !paths.string().empty()) {
    paths = files.emplace_back(fs::absolute(folder / paths.string()));
  }
}

/// Makes the files that a step names absolute, so that neither a graph nor its traces depend on the
/// working folder. What is malformed is left for the reader to refuse.
void anchor_files(Value& map, std::span<const Parameter> parameters, const fs::path& folder,
                  std::vector<std::string>& files) {
  if (!map.is_map()) return;
  for (auto& [key, value] : map.map()) {
    const auto parameter = std::ranges::find(parameters, ascii_lower(key), &Parameter::name);
    if (parameter == parameters.end()) continue;
    if (parameter->names_file) {
      anchor_paths(value, folder, files);
    } else {
      anchor_files(value, parameter->members, folder, files);
    }
  }
}

/// Notes each name that `together` gives, once for each value that follows it.
void list_shared_draws(std::span<const Setting> settings, std::vector<std::string>& names) {
  for (const Setting& setting : settings) {
    std::set<std::string> own;
    for (const auto& [name, correlation] : setting.together) own.insert(name);
    if (setting.form == Setting::Form::by_epoch) {  // Its stages are one value.
      for (const Setting& stage : setting.members) {
        for (const auto& [name, correlation] : stage.together) own.insert(name);
      }
    } else {
      list_shared_draws(setting.members, names);
    }
    names.insert(names.end(), own.begin(), own.end());
  }
}

class PlanReader {
 public:
  explicit PlanReader(Plan& plan) : plan_(plan), around_{plan.sample_rate} {}

  /// Reads the steps of a recipe, and gives them as its definition has them.
  Value::List read_recipe_steps(const Node& node, PlanStep& parent, int depth) {
    Scope scope;
    Value::List steps = read_children(node, parent, scope, depth);
    for (const auto& [name, use] : scope.shared_draws) {
      if (use.count > 1) continue;
      use.step.fail(fmt::format("no other value of the recipe is drawn together with '{}'", name));
    }
    return steps;
  }

  std::vector<BankNeed>& required_banks() { return around_.needed_banks; }

 private:
  /// Each recipe has its own names, whether it stands alone or is a step of another.
  struct Scope {
    struct Use {
      Node step;
      int count = 0;
    };
    std::map<std::string, int> unnamed;
    std::set<std::string> names;
    std::map<std::string, Use> shared_draws;
  };

  Value::List read_children(const Node& node, PlanStep& parent, Scope& scope, int depth) {
    constexpr int max_depth = 24;
    constexpr int max_steps = 100'000;
    if (depth > max_depth) node.fail(fmt::format("containers nest more than {} deep", max_depth));
    const bool weighted = parent.kind == StepKind::one_of || parent.kind == StepKind::some_of;
    const auto types_before = around_.earlier_types;
    auto types_after = types_before;
    Value::List written;
    for (const Node& child : node.at("steps").items()) {
      if (++steps_ > max_steps) child.fail(fmt::format("more than {} steps in all", max_steps));
      if (const auto weight = child.value().is_map() ? child.find("weight") : std::nullopt;
          weight && !weighted) {
        weight->fail("counts only inside one_of or some_of; for a chance, use p");
      }
      parent.children.push_back(
          read_step(child, written.emplace_back(child.value()), scope, depth));
      // No branch of a one_of ever follows another.
      if (parent.kind == StepKind::one_of)
        types_after.merge(std::exchange(around_.earlier_types, types_before));
    }
    around_.earlier_types.merge(types_after);
    return written;
  }

  /// `written` is a copy of the step, which is made to stand by itself.
  PlanStep read_step(const Node& node, Value& written, Scope& scope, int depth) {
    const std::string type = type_name_of(node);
    const StepType* container = find_container(type);
    const std::vector<Parameter>& parameters =
        (container ? *container : step_type_of(node)).parameters;
    std::vector<std::string> keys = parameter_names(parameters);
    if (container) keys.emplace_back("steps");
    keys.emplace_back("type");
    for (const Parameter& key : common_keys()) keys.push_back(key.name);
    node.allow_only(keys);

    const std::size_t earlier_needs = required_banks().size();
    PlanStep step{.kind = kind_of(type)};
    if (!container) {
      anchor_files(written, parameters, node.document().folder, plan_.files);
      step = read_plain_step(node.holding(written), around_);
      for (const BankNeed& need : std::span(required_banks()).subspan(earlier_needs)) {
        plan_.banks[need.kind].insert(need.name);
      }
    }
    step.probability = read_by_epoch(node, "p");
    step.weight = read_by_epoch(node, "weight");
    if (const auto when = node.find("when")) step.when = read_when(*when);
    for (const FieldTest& test : step.when) {
      if (!every_clip_has(test.field) && std::ranges::count(plan_.fields, test.field) == 0)
        plan_.fields.push_back(test.field);
    }
    if (step.kind == StepKind::recipe && node.find("from")) {
      read_included(node, step, written, scope, depth + 1);
    } else {
      read_key(node, type, step, scope);
      if (step.kind == StepKind::recipe && !node.find("steps"))
        node.fail("'from' is missing; give a preset or a file");
      if (container) {
        set_key(written, "steps",
                step.kind == StepKind::recipe ? read_recipe_steps(node, step, depth + 1)
                                              : read_children(node, step, scope, depth + 1));
      }
    }
    if (step.kind == StepKind::one_of || step.kind == StepKind::some_of) read_selection(node, step);
    read_if_bank(node, step, earlier_needs);

    std::vector<std::string> shared;
    list_shared_draws(step.settings, shared);
    for (const std::string& name : shared)
      ++scope.shared_draws.try_emplace(name, Scope::Use{node}).first->second.count;
    return step;
  }

  /// Replaces the entry, in whichever letter case it was written.
  static void set_key(Value& map, const std::string& key, Value value) {
    std::erase_if(map.map(), [&](const auto& entry) {
      return entry.first != key && ascii_lower(entry.first) == key;
    });
    map[key] = std::move(value);
  }

  /// The definition gets the steps in place of `from`, so that it needs no file, and tells any
  /// change in one.
  void read_included(const Node& node, PlanStep& step, Value& written, Scope& scope, int depth) {
    if (node.find("steps")) node.fail("give either from or steps");
    const Node from = node.at("from");
    const Document& document = included(from);
    const auto again = std::ranges::find(including_, &document);
    if (again != including_.end()) {
      std::vector<std::string> circle;
      for (auto each = again; each != including_.end(); ++each) circle.push_back((*each)->origin);
      from.fail(fmt::format("a recipe cannot include itself: {} -> {}", join(circle, " -> "),
                            document.origin));
    }
    std::erase_if(written.map(),
                  [](const auto& entry) { return ascii_lower(entry.first) == "from"; });
    if (!node.find("name")) {
      const std::string label = document.label();
      const int number = ++scope.unnamed["recipe " + label];
      written["name"] = number == 1 ? label : fmt::format("{}#{}", label, number);
    }
    read_key(node.holding(written), "recipe", step, scope);
    including_.push_back(&document);
    written["steps"] = read_recipe_steps(recipe_root(document), step, depth);
    including_.pop_back();
  }

  /// The same for every path that leads to one file.
  const Document& included(const Node& from) {
    const std::string name = read_constant(from, find_container("recipe")->parameters[0]).string();
    const fs::path& folder = from.document().folder;
    const bool is_preset = std::ranges::count(presets(), name, &Preset::name) > 0;
    std::error_code unknown;
    const fs::path path = fs::absolute(folder / name, unknown);
    const std::string identity =
        is_preset ? name
                  : (fs::weakly_canonical(path.parent_path(), unknown) / path.filename()).string();
    try {
      if (!documents_.contains(identity))
        documents_.emplace(identity, Document::load(name, folder));
    } catch (const UsageError& error) {
      from.fail(error.what());
    }
    return documents_.at(identity);
  }

  static void read_key(const Node& node, const std::string& type, PlanStep& step, Scope& scope) {
    const auto name = node.find("name");
    if (!name) {
      // Named steps are not counted, so a new step with a name moves no other's draws.
      step.key = fmt::format("{}#{}", type, scope.unnamed[type]++);
      return;
    }
    step.name = read_constant(*name, common_key("name")).string();
    if (step.name.empty()) name->expected("a word");
    if (!scope.names.insert(step.name).second)
      name->fail(fmt::format("another step has the same name, '{}'", step.name));
    step.key = "name:" + step.name;
  }

  /// Takes the banks that the step needs from those that the whole recipe does.
  void read_if_bank(const Node& node, PlanStep& step, std::size_t earlier_needs) {
    const auto given = node.find("if_bank");
    if (!given || !read_constant(*given, common_key("if_bank")).flag()) return;
    step.if_banks.assign(required_banks().begin() + earlier_needs, required_banks().end());
    if (step.if_banks.empty()) given->fail("has no effect, since this step needs no bank");
    required_banks().resize(earlier_needs);
  }

  static void read_selection(const Node& node, PlanStep& container) {
    std::set<std::uint64_t> epochs = {0};
    for (const PlanStep& child : container.children) {
      for (const auto& [epoch, weight] : child.weight.from) epochs.insert(epoch);
    }
    if (container.kind == StepKind::some_of) {
      container.settings = read_settings(node, find_container("some_of")->parameters);
    }
    std::ptrdiff_t most = 0;
    for (const std::uint64_t epoch : epochs) {
      const auto candidates = std::ranges::count_if(
          container.children, [&](const PlanStep& child) { return child.weight.at(epoch) > 0; });
      if (candidates == 0) {
        node.fail(fmt::format("needs at least one step with a weight above 0{}",
                              epochs.size() > 1 ? fmt::format(" in epoch {}", epoch) : ""));
      }
      most = std::max(most, candidates);
    }
    for (const Setting& count : container.settings) {
      if (std::ranges::max(count.values, {}, &Value::number).number() <
          static_cast<double>(most + 1))
        continue;
      node.at("count").expected(fmt::format("at most {}, the steps to choose from", most));
    }
  }

  Plan& plan_;
  Surroundings around_;
  int steps_ = 0;
  std::map<std::string, Document> documents_;
  std::vector<const Document*> including_;
};

}  // namespace

int read_sample_rate(const Node& map, int fallback) {
  const auto node = map.find("sample_rate");
  return node ? static_cast<int>(read_constant(*node, sample_rate_key()).integer()) : fallback;
}

PlanStep read_plain_step(const Node& node, Surroundings& around) {
  const StepType& type = step_type_of(node);
  PlanStep step{
      .kind = StepKind::step, .type = &type, .settings = read_settings(node, type.parameters)};
  const std::size_t earlier_needs = around.needed_banks.size();
  try {
    if (type.check) type.check(StepSetup(step.settings, around));
  } catch (const UsageError& error) {
    node.fail(error.what());
  }
  for (BankNeed& need : std::span(around.needed_banks).subspan(earlier_needs))
    need.step = type.name;
  around.earlier_types.insert(type.name);
  return step;
}

Node recipe_root(const Document& document) {
  Node root(document);
  if (root.find("conditions")) root.fail("this is a condition set, and a recipe is needed here");
  root.allow_only({"sample_rate", "steps", "features"});
  return root;
}

Recipe read_recipe(const Node& map, int sample_rate) {
  auto plan = std::make_shared<Plan>();
  plan->sample_rate = sample_rate;
  PlanReader reader(*plan);
  plan->definition = Value::Map{{"sample_rate", sample_rate},
                                {"steps", reader.read_recipe_steps(map, plan->root, 0)}};
  plan->required_banks = std::move(reader.required_banks());
  if (const auto features = map.find("features")) {
    plan->features = read_features(*features, sample_rate);
    plan->definition["features"] = features->value();
  }
  return Recipe(std::move(plan));
}

}  // namespace badline::detail
