#include "metrics/scorer.hpp"

#include <algorithm>

#include "alignment/alternatives.hpp"
#include "alignment/compounds.hpp"
#include "alignment/edit_distance.hpp"
#include "alignment/permutation.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "metrics/digits.hpp"
#include "normalize/text_rules.hpp"
#include "normalize/unicode.hpp"

namespace badline::detail {
namespace {

/// The units between `ends`, leaving out empty ones.
std::vector<Symbols> units_between(Symbols symbols, std::vector<std::size_t> ends) {
  ends.push_back(symbols.size());
  std::vector<Symbols> units;
  std::size_t start = 0;
  for (const std::size_t end : ends) {
    if (end > start) units.push_back(symbols.subspan(start, end - start));
    start = end;
  }
  return units;
}

std::vector<char32_t> mark_of_each_word(const Normalized& text) {
  std::vector<char32_t> marks(text.words);
  for (const Normalized::Mark& mark : text.marks) marks[mark.word] = mark.mark;
  return marks;
}

/// The characters that count. Against a reference in a script without spaces, no space does;
/// against any other, only those that were put beside such letters are left out.
std::string_view counted_characters(const Normalized& text, const Normalized& reference,
                                    std::string& kept) {
  if (!reference.has_unspaced && !text.has_unspaced) return text.text;
  kept.clear();
  bool wants_space = false;
  for_each_word(text.text, [&](std::string_view word) {
    const bool is_spaced = !reference.has_unspaced && !has_unspaced_letter(word);
    if (std::exchange(wants_space, is_spaced) && is_spaced) kept += ' ';
    kept += word;
  });
  return kept;
}

/// How often each keyword stands in a normalized text.
std::map<std::string_view, std::size_t> keywords_in(std::string_view text, const TextRules& rules) {
  std::map<std::string_view, std::size_t> counts;
  for_each_word(text, [&](std::string_view word) {
    const std::string_view rest = text.substr(word.data() - text.data());
    for (std::size_t end = word.size();; end = std::min(rest.find(' ', end + 1), rest.size())) {
      const std::string_view phrase = rest.substr(0, end);
      const auto nearest = rules.keywords().lower_bound(phrase);
      if (nearest == rules.keywords().end() || !nearest->starts_with(phrase)) break;
      if (*nearest == phrase) ++counts[*nearest];
      if (end == rest.size()) break;
    }
  });
  return counts;
}

/// One thread's work on one pair after another, with its buffers.
class Scorer {
 public:
  explicit Scorer(const TextRules& rules) : rules_(rules) {}

  Scores operator()(std::string_view reference, std::string_view hypothesis) {
    Scores scores{.segments = 1};
    rules_.apply(hypothesis, hypothesis_);
    const auto reading = nearest_reading(reference, hypothesis_.text, rules_);
    if (reading) {
      reference = reading->text;
      scores.words = reading->omitted_words;
    }
    rules_.apply(reference, reference_);
    scores.speaker_changes = reference_.changes.size();
    scores.segments_with_right_changes = reference_.changes.size() == hypothesis_.changes.size();
    count_words(scores);
    count_characters(scores);
    if (rules_.finds_marks()) count_marks(scores);

    // Marks need bare words, and digits must be seen before any rule rewrites them.
    if (!rules_.is_basic()) {
      rules_.apply_basic(reference, reference_);
      rules_.apply_basic(hypothesis, hypothesis_);
    }
    if (!rules_.finds_marks()) count_marks(scores);
    count_digits(scores);
    return scores;
  }

 private:
  void count_words(Scores& scores) {
    constexpr std::size_t always_exact_units = 14;
    scores.words += reference_.words;
    std::string_view heard = hypothesis_.text;
    if (rules_.options().merge_compounds)
      heard = heard_ = with_compounds_of(reference_.text, heard);
    if (!rules_.keywords().empty()) count_keywords(heard, scores);
    if (reference_.text == heard) return;
    symbols_.set_words(reference_.text, heard);
    scores.word_edits = aligner_.align(symbols_.reference, symbols_.hypothesis);
    scores.cp_word_errors = scores.word_errors();
    if (reference_.changes.empty()) return;
    const auto units = units_between(symbols_.reference, reference_.changes);
    const LeastErrors least = least_errors_in_any_order(
        units, symbols_.hypothesis, scores.word_errors(),
        units.size() <= always_exact_units ? no_permutation_budget : permutation_budget);
    scores.cp_word_errors = least.errors;
    scores.cp_words_unproved = !least.proved;
  }

  void count_keywords(std::string_view heard, Scores& scores) const {
    for (const auto& [keyword, count] : keywords_in(reference_.text, rules_)) {
      scores.keywords[std::string(keyword)].reference = count;
    }
    for (const auto& [keyword, count] : keywords_in(heard, rules_)) {
      MarkCounts& counts = scores.keywords[std::string(keyword)];
      counts.hypothesis = count;
      counts.correct = std::min(count, counts.reference);
    }
  }

  void count_characters(Scores& scores) {
    const bool same = reference_.text == hypothesis_.text;
    symbols_.set_characters(counted_characters(reference_, reference_, said_),
                            same ? "" : counted_characters(hypothesis_, reference_, heard_));
    scores.characters = symbols_.reference.size();
    if (same) return;
    scores.char_edits = aligner_.align(symbols_.reference, symbols_.hypothesis);
    scores.cp_char_errors = scores.char_errors();
    if (reference_.changes.empty() || hypothesis_.words == 0) return;

    // With a space after each text, every unit ends in one, and the distance stays the same.
    const bool counts_spaces = !reference_.has_unspaced;
    if (counts_spaces) {
      symbols_.reference.push_back(' ');
      symbols_.hypothesis.push_back(' ');
    }
    std::vector<std::size_t> word_starts{0};
    for_each_word(reference_.text, [&](std::string_view word) {
      std::size_t& start = word_starts.emplace_back(word_starts.back() + counts_spaces);
      for (std::size_t next = 0; next < word.size(); ++start) next_character(word, next);
    });
    std::vector<std::size_t> ends;
    for (const std::size_t words : reference_.changes) ends.push_back(word_starts[words]);
    const LeastErrors least =
        least_errors_in_any_order(units_between(symbols_.reference, ends), symbols_.hypothesis,
                                  scores.char_errors(), permutation_budget);
    scores.cp_char_errors = least.errors;
    scores.cp_chars_unproved = !least.proved;
  }

  void count_marks(Scores& scores) {
    if (reference_.marks.empty()) return;
    const auto counts_of = [&](char32_t mark) -> MarkCounts& {
      std::string name;
      append_character(name, mark);
      return scores.marks[name];
    };
    for (const auto& mark : reference_.marks) ++counts_of(mark.mark).reference;
    for (const auto& mark : hypothesis_.marks) ++counts_of(mark.mark).hypothesis;
    scores.any_mark = {reference_.marks.size(), hypothesis_.marks.size(), 0};

    symbols_.set_words(reference_.text, hypothesis_.text);
    aligner_.align(symbols_.reference, symbols_.hypothesis, &path_);
    const std::vector<char32_t> wanted = mark_of_each_word(reference_);
    const std::vector<char32_t> written = mark_of_each_word(hypothesis_);
    std::size_t i = 0;
    std::size_t j = 0;
    for (const Edit edit : path_) {
      if (edit == Edit::match && wanted[i] != 0 && written[j] != 0) {
        ++scores.any_mark.correct;
        if (wanted[i] == written[j]) ++counts_of(wanted[i]).correct;
      }
      i += edit != Edit::insertion;
      j += edit != Edit::deletion;
    }
  }

  void count_digits(Scores& scores) const {
    if (!reference_.has_digits && rules_.digit_words().empty()) return;
    const auto wanted = digit_sequences(reference_.text, rules_.digit_words());
    if (wanted.empty()) return;
    scores.digit_sequences = wanted.size();
    scores.digit_sequence_errors =
        missed_sequences(wanted, digit_sequences(hypothesis_.text, rules_.digit_words()));
  }

  const TextRules& rules_;
  Normalized reference_;
  Normalized hypothesis_;
  std::string said_;
  std::string heard_;
  SymbolPair symbols_;
  Aligner aligner_;
  std::vector<Edit> path_;
};

std::vector<AlignedPair> aligned_pairs(std::string_view said_text, std::string_view heard_text,
                                       const TextRules& rules, bool words) {
  Normalized said;
  Normalized heard;
  rules.apply(heard_text, heard);
  const auto reading = nearest_reading(said_text, heard.text, rules);
  rules.apply(reading ? reading->text : said_text, said);
  std::string kept;
  const std::string reference(words ? said.text : counted_characters(said, said, kept));
  std::string hypothesis(words ? heard.text : counted_characters(heard, said, kept));
  if (words && rules.options().merge_compounds)
    hypothesis = with_compounds_of(reference, hypothesis);
  SymbolPair symbols;
  words ? symbols.set_words(reference, hypothesis) : symbols.set_characters(reference, hypothesis);
  std::vector<Edit> path;
  Aligner().align(symbols.reference, symbols.hypothesis, &path);
  const auto next_piece = [&](const std::string& text, std::size_t& next) {
    const std::size_t start = next;
    next_character(text, next);
    if (words) next = std::min(text.find(' ', start), text.size()) + 1;
    return text.substr(start, next - start - words);
  };
  std::vector<AlignedPair> pairs;
  std::size_t i = 0;
  std::size_t j = 0;
  for (const Edit edit : path) {
    AlignedPair& pair = pairs.emplace_back(AlignedPair{edit});
    if (edit != Edit::insertion) pair.reference = next_piece(reference, i);
    if (edit != Edit::deletion) pair.hypothesis = next_piece(hypothesis, j);
  }
  return pairs;
}

}  // namespace

std::vector<Scores> score_each(std::size_t count, const std::function<TextPair(std::size_t)>& pair,
                               const ScoreOptions& options) {
  std::vector<Scores> each(count);
  constexpr std::size_t batch = 64;  // Pairs that share a scorer's buffers.
  parallel_for((count + batch - 1) / batch, options.threads, [&](std::size_t index) {
    Scorer scorer(options.normalizer.rules());
    for (std::size_t i = index * batch; i < std::min(count, (index + 1) * batch); ++i) {
      each[i] = std::apply(scorer, pair(i));
    }
  });
  return each;
}

}  // namespace badline::detail

namespace badline {

Scores score(std::string_view reference, std::string_view hypothesis,
             const Normalizer& normalizer) {
  return detail::Scorer(normalizer.rules())(reference, hypothesis);
}

Scores score(std::span<const std::string> references, std::span<const std::string> hypotheses,
             const ScoreOptions& options) {
  if (references.size() != hypotheses.size()) {
    detail::fail("there are {} references and {} hypotheses; give one hypothesis per reference",
                 references.size(), hypotheses.size());
  }
  const auto pair = [&](std::size_t i) { return detail::TextPair(references[i], hypotheses[i]); };
  Scores total;
  for (const Scores& each : detail::score_each(references.size(), pair, options)) total += each;
  return total;
}

std::vector<AlignedPair> align_words(std::string_view reference, std::string_view hypothesis,
                                     const Normalizer& normalizer) {
  return detail::aligned_pairs(reference, hypothesis, normalizer.rules(), /*words=*/true);
}

std::vector<AlignedPair> align_characters(std::string_view reference, std::string_view hypothesis,
                                          const Normalizer& normalizer) {
  return detail::aligned_pairs(reference, hypothesis, normalizer.rules(), /*words=*/false);
}

}  // namespace badline
