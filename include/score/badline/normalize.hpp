#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "badline/value.hpp"

namespace badline {

namespace detail {
class TextRules;
}

/// Phrases, and the text that takes their place.
using Replacements = std::vector<std::pair<std::string, std::string>>;

/// Reads a JSON object, or two columns of CSV or TSV. Throws UsageError with the line.
Replacements read_replacements(const std::filesystem::path& path);

/// Reads one name or term from each line. Throws UsageError.
std::vector<std::string> read_keywords(const std::filesystem::path& path);

struct NormalizerOptions {
  /// A BCP 47 code such as "hu". It decides case rules, hesitations and number words.
  std::string language;
  /// If false, text is only split at white space, and the rules below are refused.
  bool normalize = true;
  /// Matched on whole words after case and punctuation are gone, longest first.
  Replacements replacements;
  bool drop_hesitations = false;
  /// Writes digits as the words of `language`.
  bool spell_numbers = false;
  /// Whisper's English normalizer, in place of the default rules.
  bool whisper_english = false;
  /// Forgives "ice cream" for "icecream", and the reverse.
  bool merge_compounds = false;
  /// Names and terms whose recall is counted. They change no other figure.
  std::vector<std::string> keywords;
};

/// Decides what counts as an error. By default it applies NFKC, lowers case and drops punctuation
/// and tags such as [noise], and keeps accents and combining marks. It is immutable, so threads may
/// share one.
class Normalizer {
 public:
  /// Throws UsageError at options that cannot work, such as a language with no number words.
  explicit Normalizer(const NormalizerOptions& options = {});

  /// Words with one space between them, and no speaker-change tokens.
  std::string operator()(std::string_view text) const;

  /// The rules, as a report records them.
  Value describe() const;
  const detail::TextRules& rules() const { return *rules_; }

 private:
  std::shared_ptr<const detail::TextRules> rules_;
};

}  // namespace badline
