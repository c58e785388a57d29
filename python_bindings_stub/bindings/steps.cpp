#include <cmath>

#include "base/fail.hpp"
#include "convert.hpp"
#include "dsp/vector_math.hpp"
#include "graph/registry.hpp"

namespace badline::python {
namespace {

Parameter declared_parameter(const Value& declaration) {
  return {.name = declaration.at("name").string(),
          .kind = static_cast<Parameter::Kind>(declaration.at("kind").integer()),
          .allowed = declaration.at("allowed").list(),
          .default_value = declaration.at("default"),
          .optional = declaration.at("optional").flag()};
}

/// `apply(audio, sample_rate, seed, values)` returns the new audio.
void apply_in_python(nb::handle apply, StepContext& step) {
  const std::uint64_t seed = step.random().bits();
  std::vector<float>& samples = step.samples();
  const std::size_t old_size = samples.size();
  {
    const nb::gil_scoped_acquire acquired;
    const auto result = nb::cast<Samples>(
        apply(to_array(std::move(samples)), step.sample_rate(), seed, to_python(step.values())));
    samples.assign(result.data(), result.data() + result.size());
  }
  if (!std::isfinite(detail::peak(samples))) {
    detail::fail<AudioError>("the step '{}' returned samples that are NaN or infinite",
                             step.text("type"));
  }
  if (old_size > 0) step.record_time_map(static_cast<double>(samples.size()) / old_size);
}

}  // namespace

void bind_steps(nb::module_& module) {
  nb::enum_<Parameter::Kind>(module, "Kind", nb::is_arithmetic())
      .value("number", Parameter::Kind::number)
      .value("integer", Parameter::Kind::integer)
      .value("flag", Parameter::Kind::flag)
      .value("text", Parameter::Kind::text);

  module.def("register", [](const std::string& name, const std::string& summary,
                            nb::handle declarations, nb::handle apply, bool replace) {
    StepType type{.name = name, .summary = summary, .apply = [apply](StepContext& step) {
                    apply_in_python(apply, step);
                  }};
    for (const nb::handle declaration : declarations) {
      type.parameters.push_back(declared_parameter(to_value(declaration)));
    }
    detail::register_step(std::move(type), replace);
    apply.inc_ref();  // A step lives as long as the process.
  });
  module.def("describe", [] {
    nb::dict steps;
    for (const StepType* type : step_types()) {
      Value parameters = Value::Map();
      for (const Parameter& each : type->parameters) {
        parameters[each.name] = Value::Map{{"help", each.help},
                                           {"allowed", each.describe_allowed()},
                                           {"default", each.default_value}};
      }
      steps[to_text(type->name)] =
          to_python(Value(Value::Map{{"summary", type->summary}, {"parameters", parameters}}));
    }
    return steps;
  });
}

}  // namespace badline::python
