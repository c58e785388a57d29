// Writes badline/steps.hpp and badline/_typed_steps.py from the steps' declarations.
// Usage: typed_steps HEADER MODULE

#include <cctype>
#include <filesystem>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "graph/declarations.hpp"

namespace badline::detail {
namespace {

using Kind = Parameter::Kind;

std::string class_name(std::string_view name) {
  std::string camel;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (name[i] != '_') camel += i == 0 || name[i - 1] == '_' ? std::toupper(name[i]) : name[i];
  }
  return camel;
}

bool is_required(const Parameter& key) { return !key.optional && key.default_value.is_null(); }

std::vector<Parameter> members_of(Parameter group) {
  if (group.drawn) group.members.push_back(common_key("p"));
  return group.members;
}

/// `type` is null for a group of parameters.
std::string cpp_struct(const std::string& name, const std::vector<Parameter>& keys,
                       const StepType* type = nullptr) {
  std::string members;
  std::string entries;
  if (type) {
    members = fmt::format("  static constexpr const char* type = \"{}\";\n", type->name);
    entries = "{\"type\", type}, ";
  }
  if (type && needs_steps(*type)) {
    members += "  std::vector<Step> steps;\n";
    entries += "{\"steps\", detail::value_of(steps)}, ";
  }
  for (const Parameter& key : keys) {
    std::string held = class_name(key.name);
    if (key.kind == Kind::group) {
      members += cpp_struct(key.name, members_of(key));
      if (!is_required(key)) held = fmt::format("std::optional<{}>", held);
    } else if (key.kind == Kind::curve || key.kind == Kind::fields) {
      held = key.kind == Kind::curve ? "Curve" : "When";
    } else {
      constexpr const char* types[] = {"double", "int", "bool", "std::string"};
      held = fmt::format("Given<{}, {}, {}, {}>", types[static_cast<int>(key.kind)],
                         !is_required(key), key.drawn, key.drawn || key.by_epoch);
    }
    members +=
        fmt::format("  {} {};  ///< {}: {}\n", held, key.name, key.describe_allowed(), key.help);
    entries += fmt::format("{{\"{0}\", detail::value_of({0})}}, ", key.name);
  }
  return fmt::format(
      "struct {} {{\n{}  Value to_value() const {{ return detail::without_nulls({{{}}}); }}\n}};\n",
      class_name(name), members, entries);
}

std::string indented(const std::string& lines) {
  std::string text;
  for (const Line& line : nonblank_lines(lines)) text += fmt::format("    {}\n", line.text);
  return text;
}

std::string python_class(const std::string& name, const std::vector<Parameter>& keys,
                         const StepType* type = nullptr) {
  const bool holds_steps = type && needs_steps(*type);
  std::string signature = holds_steps ? "steps: Sequence[Mapping[str, Any]], *" : "*";
  std::string entries = type ? fmt::format("\"type\": \"{}\", ", type->name) : "";
  std::string help = (type ? type->summary : name) + "\n";
  std::string groups;
  if (holds_steps) entries += "\"steps\": list(steps), ";
  for (const Parameter& key : keys) {
    std::string held = class_name(key.name);
    if (key.kind == Kind::group) {
      groups += indented(python_class(key.name, members_of(key)));
    } else if (key.kind == Kind::curve || key.kind == Kind::fields) {
      held = key.kind == Kind::curve ? "Curve" : "Mapping[str, Any]";
    } else {
      constexpr const char* types[] = {"float", "int", "bool", "str"};
      held = types[static_cast<int>(key.kind)];
      if (held == "str" && !key.allowed.empty()) held = "Literal" + Value(key.allowed).to_json();
      const std::string constant = held;
      if (key.drawn) held += fmt::format(" | Drawn[{}]", constant);
      if (key.drawn || key.by_epoch) held += fmt::format(" | ByEpoch[{}]", constant);
    }
    const std::string keyword = key.name == "from" ? "from_" : key.name;
    signature += fmt::format(", {}: {}{}", keyword, held, is_required(key) ? "" : " | None = None");
    entries += fmt::format("\"{}\": {}, ", key.name, keyword);
    help += fmt::format("\n    - `{}`: {}. {}", keyword, key.describe_allowed(), key.help);
  }
  return fmt::format(
      "class {}(Typed):\n    \"\"\"{}\n    \"\"\"\n{}    def __init__(self, {}) -> None:\n"
      "        super().__init__(**{{{}}})\n",
      class_name(name), help, groups, signature, entries);
}

/// A file that stays the same keeps its time, so that nothing is compiled again.
void update(const std::filesystem::path& path, const std::string& text) {
  make_folder(path.parent_path());
  if (!std::filesystem::exists(path) || read_file(path) != text) write_file(path, text);
}

void write_typed_steps(const char* header_path, const char* module_path) {
  std::string header =
      "// Written by the build, from the steps' declarations.\n#pragma once\n\n"
      "#include \"badline/graph.hpp\"\n\nnamespace badline::steps {\n\n";
  std::string module =
      "\"\"\"Written by the build, from the steps' declarations.\"\"\"\n\n"
      "from collections.abc import Mapping, Sequence\nfrom typing import Any, Literal\n\n"
      "from badline._typed import ByEpoch, Curve, Drawn, Typed\n\n";
  std::vector<const StepType*> types = step_types();
  for (const StepType& container : containers()) types.push_back(&container);
  for (const StepType* type : types) {
    std::vector<Parameter> keys = type->parameters;
    keys.insert(keys.end(), common_keys().begin(), common_keys().end());
    header += fmt::format("/// {}\n{}\n", type->summary, cpp_struct(type->name, keys, type));
    module += python_class(type->name, keys, type) + "\n";
  }
  update(header_path, header + cpp_struct("features", features_key().members) + "\n}\n");
  update(module_path, module + python_class("features", features_key().members));
}

}  // namespace
}  // namespace badline::detail

int main(int count, char** arguments) try {
  if (count != 3) return 2;
  badline::detail::write_typed_steps(arguments[1], arguments[2]);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
