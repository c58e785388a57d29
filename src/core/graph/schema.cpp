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

Value map_of(Value item) {
  return Map{{"type", "object"}, {"minProperties", 1}, {"additionalProperties", std::move(item)}};
}

Value any_of(List forms) { return Map{{"anyOf", std::move(forms)}}; }

Value defined(const std::string& name) { return Map{{"$ref", "#/definitions/" + name}}; }

Value number_from(double min) { return Map{{"type", "number"}, {"minimum", min}}; }

Value schema_of_field_test() {
  const Value plain = Map{{"type", List{"string", "number", "boolean"}}};
  const Value number = Map{{"type", "number"}};
  return any_of({plain, list_of(plain), object_of({{"min", number}, {"max", number}}, {}),
                 object_of({{"not", defined("field_test")}}, {"not"})});
}

Value schema_of_together() {
  return any_of(
      {Map{{"type", "string"}}, map_of(Map{{"type", "number"}, {"minimum", -1}, {"maximum", 1}})});
}

List schemas_of_draws(const Parameter& parameter, const Value& constant) {
  const Map::value_type together = {"together", defined("together")};
  List forms = {object_of(
      {{"choice", list_of(constant)}, {"weights", list_of(number_from(0))}, together}, {"choice"})};
  if (parameter.kind > Parameter::Kind::integer || !parameter.allowed.empty()) return forms;
  Map ends = {{"min", constant}, {"max", constant}, together};
  forms.push_back(object_of(ends, {"min", "max"}));
  Value mean = constant;
  mean["type"] = "number";
  ends.insert(ends.end(), {{"mean", mean}, {"sd", number_from(0)}});
  forms.push_back(object_of(ends, {"mean", "sd"}));
  return forms;
}

Value schema_of(const Parameter& parameter) {
  if (parameter.kind == Parameter::Kind::fields) return map_of(defined("field_test"));
  if (parameter.kind == Parameter::Kind::curve) return map_of(schema_of(parameter.members.at(0)));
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
  if (!parameter.drawn && !parameter.by_epoch) return constant;
  List forms = parameter.drawn ? schemas_of_draws(parameter, constant) : List();
  forms.insert(forms.begin(), constant);
  forms.push_back(object_of({{"by_epoch", map_of(any_of(forms))}}, {"by_epoch"}));
  return any_of(std::move(forms));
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
  const Value steps = list_of(defined("step"));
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
    Value own = schema_of_map(keys, named, detail::needs_steps(*type) ? List{"steps"} : List());
    if (!type->apply) own["properties"]["steps"] = steps;
    if (!type->apply && !detail::needs_steps(*type)) {
      own["oneOf"] = List{Map{{"required", List{"from"}}}, Map{{"required", List{"steps"}}}};
    }
    if (type->name.ends_with("_of")) own["properties"]["steps"]["minItems"] = 1;
    cases.emplace_back(Map{{"if", Map{{"properties", named}}}, {"then", own}});
  }
  Value schema = schema_of_map({detail::sample_rate_key(), detail::features_key()},
                               {{"steps", steps}}, {"steps"});
  schema["$schema"] = "http://json-schema.org/draft-07/schema#";
  schema["definitions"]["field_test"] = schema_of_field_test();
  schema["definitions"]["together"] = schema_of_together();
  schema["definitions"]["step"] = Map{{"type", "object"},
                                      {"required", List{"type"}},
                                      {"properties", Map{{"type", Map{{"enum", names}}}}},
                                      {"allOf", cases}};
  return schema;
}

}  // namespace badline
