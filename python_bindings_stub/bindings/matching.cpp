#include "badline/fit.hpp"
#include "clip_list.hpp"
#include "keywords.hpp"

namespace badline::python {

void bind_matching(nb::module_& module) {
  module.def("profile", [](const std::vector<const ClipList*>& corpora,
                           std::vector<std::string> labels, nb::dict given) {
    const Keywords field{std::move(given)};
    ProfileOptions options{.progress = interruptible()};
    BADLINE_FIELDS(options.threads);
    ProfileReport report{.labels = std::move(labels)};
    nb::list failures;
    for (const ClipList* corpus : corpora) {
      report.profiles.push_back(without_gil([&] { return profile(corpus->clips, options); }));
      failures.extend(failure_tuples(report.profiles.back().failures));
    }
    return nb::make_tuple(to_python(report.to_value().at("inputs")), report.text(), report.page(),
                          failures);
  });
  module.def(
      "fit",
      [](const ClipList& calls, const ClipList& speech, const Bank* noise, nb::dict given) {
        const Keywords field{std::move(given)};
        FitOptions options{.noise = noise ? *noise : Bank(), .progress = interruptible()};
        BADLINE_FIELDS(options.sample_rate, options.overwrite, options.draws, options.threads);
        using OptionalPath = std::optional<std::filesystem::path>;
        options.harvest_noise = field.get<OptionalPath>("harvest_noise").value_or("");
        options.output = field.get<OptionalPath>("output").value_or("");
        const Fit result = without_gil([&] { return fit(calls.clips, speech.clips, options); });
        return nb::make_tuple(to_python(result.recipe().definition()), result.yaml,
                              to_python(result.to_value()), failure_tuples(result.failures));
      },
      nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
}

}  // namespace badline::python
