#include "cli/scoring_arguments.hpp"

#include "cli/job_arguments.hpp"

namespace badline::cli {

std::vector<Argument> ScoringArguments::normalizing_after(std::vector<Argument> own) {
  own.insert(
      own.end(),
      {{"--language", &rules.language, "What is spoken, such as en, hu or tr", "CODE"},
       {"--no-normalize", &no_normalize, "Keep case and punctuation"},
       {"--replacements", &replacements, "Phrases to replace on both sides: TSV, CSV or JSON",
        "FILE"},
       {"--drop-hesitations", &rules.drop_hesitations, "Ignore the language's 'uh' and 'um'"},
       {"--spell-numbers", &rules.spell_numbers, "Write digits as the language's words"},
       {"--whisper-english", &rules.whisper_english,
        "Apply the main rules of Whisper's normalizer"}});
  return own;
}

std::vector<Argument> ScoringArguments::after(std::vector<Argument> own) {
  own = normalizing_after(std::move(own));
  own.insert(own.end(),
             {{"--by", &by, "Break the results down by these fields", "FIELD,..."},
              {"--resamples", &resamples, "Bootstrap resamples for the intervals", "N"}});
  return own;
}

Normalizer ScoringArguments::normalizer() const {
  NormalizerOptions options = rules;
  options.normalize = !no_normalize;
  if (!replacements.empty()) options.replacements = read_replacements(replacements);
  return Normalizer(options);
}

std::vector<std::string> ScoringArguments::fields() const { return comma_separated(by); }

}  // namespace badline::cli
