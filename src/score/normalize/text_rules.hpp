#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "badline/normalize.hpp"
#include "normalize/number_words.hpp"

namespace badline::detail {

/// A transcript after normalizing, with what was taken out of it.
struct Normalized {
  struct Mark {
    std::size_t word;  ///< The word that it follows.
    char32_t mark;
  };

  std::string text;  ///< One space between words.
  std::size_t words = 0;
  bool has_digits = false;  ///< Known after the basic rules only.
  /// Whether some of its words are single letters of a script that has no spaces.
  bool has_unspaced = false;
  std::vector<Mark> marks;
  /// For each `<sc>`, how many words came before it.
  std::vector<std::size_t> changes;

  void clear();
  void add_word(std::string_view word);
  /// Marks the last word, unless there is none or it has its mark already.
  void add_mark(char32_t mark);
};

/// The form on which optional rules work.
struct MarkedWord {
  std::string text;
  char32_t mark = 0;
};
using Words = std::vector<MarkedWord>;

/// Replaces whole phrases, longest first, in one pass.
class PhraseTable {
 public:
  /// `phrase` and `replacement` are normalized. Returns false if the phrase has another already.
  bool add(const std::string& phrase, const std::string& replacement);
  void apply(Words& words) const;
  bool empty() const { return entries_.empty(); }
  const auto& entries() const { return entries_; }

 private:
  std::map<std::string, std::string, std::less<>> entries_;
  std::size_t longest_ = 0;
};

/// Adds `text`'s words in place of one that `mark` followed.
void append_words(Words& words, std::string_view text, char32_t mark);

class TextRules {
 public:
  explicit TextRules(const NormalizerOptions& options);

  /// With every rule that the options ask for.
  void apply(std::string_view text, Normalized& out) const;
  /// With case and punctuation gone and nothing else, whatever the options.
  void apply_basic(std::string_view text, Normalized& out) const;

  const NormalizerOptions& options() const { return options_; }
  bool is_basic() const { return options_.normalize && !has_word_rules_; }
  /// The language's words for 0 to 9, or none.
  const std::vector<std::string>& digit_words() const { return digit_words_; }
  /// Whether `apply` tells which marks follow the words.
  bool finds_marks() const { return options_.normalize && !options_.whisper_english; }
  /// Normalized, and distinct.
  const std::set<std::string, std::less<>>& keywords() const { return keywords_; }
  Value describe() const;

 private:
  void add_basic(std::string_view unit, Normalized& out) const;
  void add_with_word_rules(std::string_view unit, Normalized& out) const;
  std::string basic(std::string_view text) const;
  void add_replacement(const std::string& phrase, const std::string& replacement);
  std::string with_tags_replaced(std::string_view text) const;
  void spell_numbers(Words& words) const;

  NormalizerOptions options_;
  std::string locale_;
  bool ascii_case_is_plain_;
  bool has_word_rules_;
  PhraseTable replacements_;
  /// Phrases in brackets, in lower case. They are replaced as they are written.
  std::map<std::string, std::string> tags_;
  PhraseTable hesitations_;
  NumberMarks marks_{};
  std::set<std::string, std::less<>> keywords_;
  std::vector<std::string> digit_words_;
};

}  // namespace badline::detail
