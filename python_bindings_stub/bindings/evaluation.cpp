#include <nanobind/stl/map.h>

#include "badline/evaluate.hpp"
#include "clip_list.hpp"
#include "eval/job.hpp"
#include "keywords.hpp"
#include "report/gates.hpp"
#include "report/report_json.hpp"

namespace badline::python {
namespace {

/// An evaluation's inputs, from the dict that badline.evaluation makes.
struct EvalInputs {
  explicit EvalInputs(const nb::dict& given) {
    const Keywords field{given};
    const auto earlier = [&](nb::handle source) {
      if (nb::isinstance<Report>(source)) return nb::cast<Report>(source);
      return detail::load_earlier_report(nb::cast<std::filesystem::path>(source), options.output);
    };
    BADLINE_FIELDS(options.output, options.seed, options.epoch, options.noise, options.speech,
                   options.rirs, options.assign, options.normalizer, options.by, options.resamples,
                   options.worst_clips, options.threads, options.input, options.junit);
    options.shard = Shard::parse(field.get<std::string>("shard", "0/1"));
    options.progress = interruptible(given["progress"]);
    field("max_wer", options.gates.max_wer);
    field("max_rise", options.gates.max_rise);
    if (!given["baseline"].is_none()) options.gates.baseline = earlier(given["baseline"]);
    if (!given["like"].is_none()) {
      conditions = repeat(earlier(given["like"]), options);
    } else if (const Value set = to_value(given["conditions"]); set.is_null()) {
      conditions = card_conditions(given.contains("noise") && !options.noise.empty());
    } else {
      conditions = set.is_string() ? load_conditions(set.string()) : make_conditions(set);
    }
    clips = nb::cast<const ClipList&>(given["clips"]).clips;
  }

  EvalOptions options;
  std::vector<Condition> conditions;
  std::span<const Clip> clips;
};

void bind_reports(nb::module_& module) {
  nb::class_<Report>(module, "Report")
      .def("__init__",
           [](Report* self, nb::handle data) {
             new (self) Report(Report::from_value(to_value(data)));
           })
      .def_static("load", Report::load)
      .def("data", [](const Report& self) { return to_python(self.to_value()); })
      .def("place_of",
           [](const Report& self, std::string_view name) {
             return &self.condition(name) - self.conditions.data();
           })
      .def("to_json", &Report::to_json)
      .def("tripped", [](const Report& self) { return detail::tripped_gates(self.gates); })
      .def("table", [](const Report& self, std::string_view format) {
        return self.table(table_format_named(format));
      });
  module.def("compare", [](const std::vector<Report>& reports,
                           const std::vector<std::string>& names, nb::handle given) {
    TableLayout layout;
    detail::read_json(to_value(given), layout);
    return to_python(without_gil([&] { return compare(reports, names, layout); }).to_value());
  });
  module.def("comparison_table", [](nb::handle data, std::string_view format) {
    return Comparison::from_value(to_value(data)).table(table_format_named(format));
  });
  module.def("discard_junit", &detail::discard_junit);
  module.def("check_gates",
             [](const Report& report, const std::map<std::string, double>& max_wer,
                const std::optional<Report>& baseline, std::optional<double> max_rise) {
               return check_gates(report, {max_wer, baseline, max_rise});
             });
}

}  // namespace

void bind_evaluation(nb::module_& module) {
  bind_reports(module);
  module.def("evaluate", [](const nb::dict& given, Recognizer& recognizer) {
    const EvalInputs in(given);
    return without_gil([&] { return evaluate(in.clips, recognizer, in.conditions, in.options); });
  });
  module.def("breaking_point", [](const nb::dict& given, Recognizer& recognizer,
                                  std::optional<double> at_wer, std::optional<double> at_ratio) {
    const EvalInputs in(given);
    return without_gil([&] {
      return breaking_point(in.clips, recognizer, in.conditions, {at_wer, at_ratio}, in.options);
    });
  });
  module.def("evaluate_hypotheses",
             [](const nb::dict& given, const std::vector<std::filesystem::path>& files,
                const std::string& name) {
               const EvalInputs in(given);
               return without_gil([&] {
                 return evaluate_hypotheses(in.clips, files, in.conditions, in.options, name);
               });
             });
  module.def("render_conditions", [](const nb::dict& given, bool overwrite) {
    const EvalInputs in(given);
    const AugmentSummary summary = without_gil(
        [&] { return render_conditions(in.clips, in.conditions, in.options, overwrite); });
    nb::list causes;
    for (const ClipFailure& failure : summary.failures) causes.append(to_text(failure.cause));
    return nb::make_tuple(summary.manifest, causes);
  });
}

}  // namespace badline::python
