#include <cmath>

#include "graph/declarations.hpp"

namespace badline {
namespace {

using Map = Value::Map;
using List = Value::List;

Value object_of(Map properties, List required) {
  return Map{{"type", "object"},
             {"properties", std::move(properties)},
             {"required", std::move(required)},
             {"additionalProperties", false}};
}

Value list_of(Value item) { return Map{{"type", "array"}, {"items", std::move(item)}}; }

Value schema_of_map(const std::vector<Parameter>& parameters, Map properties, List required);

Value schema_of(const Parameter& parameter) {
  if (parameter.kind == Parameter::Kind::group) {
    Map chance;
    if (parameter.drawn) chance.emplace_back("p", schema_of(detail::common_key("p")));
    return schema_of_map(parameter.members, chance, {});
  }
  constexpr const char* types[] = {"number", "integer", "boolean", "string"};
  Value constant = Map{{"type", types[static_cast<int>(parameter.kind)]}};
  if (std::isfinite(parameter.min)) constant["minimum"] = parameter.min;
  if (std::isfinite(parameter.max)) constant["maximum"] = parameter.max;
  if (!parameter.allowed.empty()) constant = Map{{"enum", parameter.allowed}};
  if (!parameter.drawn) return constant;
  List forms = {constant, object_of({{"choice", list_of(constant)}}, {"choice"})};
  if (parameter.kind <= Parameter::Kind::integer && parameter.allowed.empty()) {
    forms.push_back(object_of({{"min", constant}, {"max", constant}}, {"min", "max"}));
  }
  return Map{{"anyOf", forms}};
}

Value schema_of_map(const std::vector<Parameter>& parameters, Map properties, List required) {
  for (const Parameter& parameter : parameters) {
    Value& schema = properties.emplace_back(parameter.name, schema_of(parameter)).second;
    if (!parameter.help.empty()) schema["description"] = parameter.help;
    if (!parameter.default_value.is_null()) {
      schema["default"] = parameter.default_value;
    } else if (!parameter.optional) {
      required.emplace_back(parameter.name);
    }
  }
  return object_of(std::move(properties), std::move(required));
}

}  // namespace

Value recipe_schema() {
  const Value steps = list_of(Map{{"$ref", "#/definitions/step"}});
  std::vector<const StepType*> types = step_types();
  for (const StepType& container : detail::containers()) types.push_back(&container);
  List names;
  // A case for each type lets an editor name the parameter that is wrong, and not every step.
  List cases;
  for (const StepType* type : types) {
    names.emplace_back(type->name);
    const Map named = {{"type", Map{{"const", type->name}, {"description", type->summary}}}};
    std::vector<Parameter> keys = type->parameters;
    keys.insert(keys.end(), detail::common_keys().begin(), detail::common_keys().end());
    Value own = schema_of_map(keys, named, type->apply ? List() : List{"steps"});
    if (!type->apply) own["properties"]["steps"] = steps;
    cases.emplace_back(Map{{"if", Map{{"properties", named}}}, {"then", own}});
  }
  Value schema = schema_of_map({detail::sample_rate_key(), detail::features_key()},
                               {{"steps", steps}}, {"steps"});
  schema["$schema"] = "http://json-schema.org/draft-07/schema#";
  schema["definitions"]["step"] = Map{{"type", "object"},
                                      {"required", List{"type"}},
                                      {"properties", Map{{"type", Map{{"enum", names}}}}},
                                      {"allOf", cases}};
  return schema;
}

}  // namespace badline
