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
       {"--whisper-english", &rules.whisper_english, "Normalize as Whisper does for English"},
       {"--merge-compounds", &rules.merge_compounds,
        "Forgive a compound that is split or joined"}});
  return own;
}

std::vector<Argument> ScoringArguments::after(std::vector<Argument> own) {
  own = normalizing_after(std::move(own));
  own.insert(
      own.end(),
      {{"--by", &by, "Break the results down by these fields", "FIELD,..."},
       {"--keywords", &keywords, "Names and terms to give the recall of, one a line", "FILE"},
       {"--resamples", &resamples, "Bootstrap resamples for the intervals", "N"}});
  return own;
}

Normalizer ScoringArguments::normalizer() const {
  NormalizerOptions options = rules;
  options.normalize = !no_normalize;
  if (!replacements.empty()) options.replacements = read_replacements(replacements);
  if (!keywords.empty()) options.keywords = read_keywords(keywords);
  return Normalizer(options);
}

std::vector<std::string> ScoringArguments::fields() const { return comma_separated(by); }

}  // namespace badline::cli
