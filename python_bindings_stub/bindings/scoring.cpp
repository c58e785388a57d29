#include <nanobind/stl/pair.h>

#include "badline/score.hpp"
#include "badline/transcripts.hpp"
#include "convert.hpp"

namespace badline::python {

void bind_scoring(nb::module_& module) {
  nb::class_<Normalizer>(module, "Normalizer")
      .def(
          "__init__",
          [](Normalizer* self, const std::string& language, bool normalize,
             const Replacements& replacements, bool drop_hesitations, bool spell_numbers,
             bool whisper_english, bool merge_compounds, const std::vector<std::string>& keywords) {
            new (self) Normalizer({language, normalize, replacements, drop_hesitations,
                                   spell_numbers, whisper_english, merge_compounds, keywords});
          })
      .def("__call__", &Normalizer::operator());
  module.def("read_replacements", read_replacements);
  module.def("read_keywords", read_keywords);

  module.def("score", [](const std::vector<std::string>& references,
                         const std::vector<std::string>& hypotheses, const Normalizer& normalizer,
                         int threads) {
    return to_python(without_gil([&] {
                       return score(references, hypotheses, {normalizer, threads});
                     }).to_value());
  });
  module.def("align", [](std::string_view reference, std::string_view hypothesis,
                         const Normalizer& normalizer, bool characters) {
    const auto align = characters ? align_characters : align_words;
    nb::list columns;
    for (const AlignedPair& pair :
         without_gil([&] { return align(reference, hypothesis, normalizer); })) {
      columns.append(nb::make_tuple(name_of(pair.edit), pair.reference, pair.hypothesis));
    }
    return columns;
  });
  module.def("score_files", [](const std::filesystem::path& references,
                               const std::filesystem::path& hypotheses,
                               const Normalizer& normalizer, const std::vector<std::string>& by,
                               const std::string& condition, std::size_t resamples, int threads,
                               const std::string& format) {
    const ScoreFilesOptions options{normalizer, by, condition, false, resamples, threads, format};
    return to_python(
        without_gil([&] { return score_files(references, hypotheses, options); }).to_value());
  });
}

}  // namespace badline::python
