#include <algorithm>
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

void check_finite(std::span<const float> samples, std::string_view step) {
  if (std::isfinite(detail::peak(samples))) return;
  detail::fail<AudioError>("the step '{}' returned samples that are NaN or infinite", step);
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
  check_finite(samples, step.text("type"));
  if (old_size > 0) step.record_time_map(static_cast<double>(samples.size()) / old_size);
}

/// `start(sample_rate, seed, values)` returns a function from a frame to one of the same length.
class PythonKernel : public Kernel {
 public:
  PythonKernel(nb::handle start, const StepContext& step, std::uint64_t seed)
      : name_(step.text("type")) {
    const nb::gil_scoped_acquire acquired;
    process_ = start(step.sample_rate(), seed, to_python(step.values()));
  }
  ~PythonKernel() override {
    const nb::gil_scoped_acquire acquired;
    process_.reset();
  }

  void process(std::span<float> samples) override {
    const nb::gil_scoped_acquire acquired;
    const auto result =
        nb::cast<Samples>(process_(to_array(std::vector(samples.begin(), samples.end()))));
    check_finite(span_of(result), name_);
    std::ranges::copy(span_of(result), samples.begin());
  }

 private:
  std::string name_;
  nb::object process_;
};

void run_python_kernel(nb::handle start, StepContext& step) {
  const std::uint64_t seed = step.random().bits();
  step.run([&] { return std::make_unique<PythonKernel>(start, step, seed); });
}

}  // namespace

void bind_steps(nb::module_& module) {
  nb::enum_<Parameter::Kind>(module, "Kind", nb::is_arithmetic())
      .value("number", Parameter::Kind::number)
      .value("integer", Parameter::Kind::integer)
      .value("flag", Parameter::Kind::flag)
      .value("text", Parameter::Kind::text);

  module.def("register", [](const std::string& name, const std::string& summary,
                            nb::handle declarations, nb::handle apply, bool streams, bool replace) {
    const auto run = streams ? run_python_kernel : apply_in_python;
    StepType type{.name = name,
                  .summary = summary,
                  .apply = [=](StepContext& step) { run(apply, step); },
                  .streams = streams};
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
