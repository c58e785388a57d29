#include "metrics/scorer.hpp"

#include <algorithm>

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

/// One thread's work on one pair after another, with its buffers.
class Scorer {
 public:
  explicit Scorer(const TextRules& rules) : rules_(rules) {}

  Scores operator()(std::string_view reference, std::string_view hypothesis) {
    Scores scores{.segments = 1};
    rules_.apply(reference, reference_);
    rules_.apply(hypothesis, hypothesis_);
    scores.speaker_changes = reference_.changes.size();
    scores.segments_with_right_changes = reference_.changes.size() == hypothesis_.changes.size();
    count_words(scores);
    count_characters(scores);
    if (rules_.options().normalize) count_marks(scores);

    // Marks need bare words, and digits must be seen before any rule rewrites them.
    if (!rules_.is_basic()) {
      rules_.apply_basic(reference, reference_);
      rules_.apply_basic(hypothesis, hypothesis_);
    }
    if (!rules_.options().normalize) count_marks(scores);
    count_digits(scores);
    return scores;
  }

 private:
  void count_words(Scores& scores) {
    constexpr std::size_t always_exact_units = 14;
    scores.words = reference_.words;
    if (reference_.text == hypothesis_.text) return;
    symbols_.set_words(reference_.text, hypothesis_.text);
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

  void count_characters(Scores& scores) {
    const bool same = reference_.text == hypothesis_.text;
    symbols_.set_characters(reference_.text, same ? std::string_view() : hypothesis_.text);
    scores.characters = symbols_.reference.size();
    if (same) return;
    scores.char_edits = aligner_.align(symbols_.reference, symbols_.hypothesis);
    scores.cp_char_errors = scores.char_errors();
    if (reference_.changes.empty() || hypothesis_.words == 0) return;

    // With a space after each text, every unit ends in one, and the distance stays the same.
    symbols_.reference.push_back(' ');
    symbols_.hypothesis.push_back(' ');
    std::vector<std::size_t> word_starts{0};
    for (std::size_t i = 0; i < symbols_.reference.size(); ++i) {
      if (symbols_.reference[i] == ' ') word_starts.push_back(i + 1);
    }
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
  SymbolPair symbols_;
  Aligner aligner_;
  std::vector<Edit> path_;
};

std::vector<AlignedPair> aligned_pairs(const std::string& reference, const std::string& hypothesis,
                                       bool words) {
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
  return detail::aligned_pairs(normalizer(reference), normalizer(hypothesis), /*words=*/true);
}

std::vector<AlignedPair> align_characters(std::string_view reference, std::string_view hypothesis,
                                          const Normalizer& normalizer) {
  return detail::aligned_pairs(normalizer(reference), normalizer(hypothesis), /*words=*/false);
}

}  // namespace badline
