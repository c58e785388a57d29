#include "normalize/english.hpp"

#include <algorithm>

#include "normalize/unicode.hpp"

namespace badline::detail {
namespace {

using Rewrite = std::pair<std::string_view, std::string_view>;

const PhraseTable& english_phrases() {
  // clang-format off
  constexpr Rewrite rewrites[] = {
      {"uh", ""}, {"um", ""}, {"hmm", ""}, {"mm", ""}, {"mmm", ""}, {"mhm", ""},
      {"ain't", "aint"}, {"can't", "can not"}, {"won't", "will not"}, {"let's", "let us"},
      {"y'all", "you all"}, {"ma'am", "madam"}, {"gonna", "going to"}, {"gotta", "got to"},
      {"wanna", "want to"}, {"coulda", "could have"}, {"shoulda", "should have"},
      {"woulda", "would have"}, {"mr", "mister"}, {"mrs", "missus"}, {"dr", "doctor"},
      {"st", "saint"}, {"prof", "professor"}, {"capt", "captain"}, {"col", "colonel"},
      {"gen", "general"}, {"gov", "governor"}, {"lt", "lieutenant"}, {"rev", "reverend"},
      {"sen", "senator"}, {"jr", "junior"}, {"sr", "senior"}, {"esq", "esquire"},
      {"per cent", "percent"}};
  // clang-format on
  static const PhraseTable table = [&] {
    PhraseTable made;
    for (const auto& [from, to] : rewrites) made.add(std::string(from), std::string(to));
    return made;
  }();
  return table;
}

std::string expand_contraction(const std::string& word, std::string_view next) {
  constexpr Rewrite endings[] = {{"n't", " not"},  {"'re", " are"}, {"'ll", " will"},
                                 {"'ve", " have"}, {"'m", " am"},   {"'d", " would"},
                                 {"'s", " is"}};
  const bool perfect = next == "been" || next == "gone";
  for (auto [ending, expansion] : endings) {
    if (word.size() <= ending.size() || !word.ends_with(ending)) continue;
    if (ending == "'d" && (perfect || next == "done")) expansion = " had";
    if (ending == "'s" && (perfect || next == "got")) expansion = " has";
    return word.substr(0, word.size() - ending.size()) += expansion;
  }
  return word;
}

}  // namespace

std::string without_asides(std::string_view text) {
  constexpr std::string_view openers = "([<";
  constexpr std::string_view closers = ")]>";
  bool may_close[] = {true, true, true};
  std::string kept;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::size_t kind = openers.find(text[i]);
    if (kind != std::string_view::npos && may_close[kind]) {
      const std::size_t end = text.find(closers[kind], i);
      may_close[kind] = end != std::string_view::npos;
      if (may_close[kind]) i = end;
    }
    kept += text[i];  // A lone bracket still parts the words on either side.
  }
  return kept;
}

std::string without_thousands_commas(std::string_view word) {
  std::string kept;
  for (std::size_t i = 0; i < word.size(); ++i) {
    const bool groups = word[i] == ',' &&
                        std::min(word.find_first_not_of("0123456789", i + 1), word.size()) == i + 4;
    if (!groups) kept += word[i];
  }
  return kept;
}

void apply_english_rules(Words& words) {
  english_phrases().apply(words);
  Words expanded;
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string text = without_thousands_commas(words[i].text);
    text = expand_contraction(text, i + 1 < words.size() ? words[i + 1].text : "");
    if (!is_ascii(text)) text = strip_accents(text);
    std::ranges::replace(text, '\'', ' ');
    std::ranges::replace(text, ':', ' ');
    append_words(expanded, text, words[i].mark);
  }
  std::erase_if(expanded, [](const MarkedWord& word) { return word.text.empty(); });
  write_numbers_as_digits(expanded);
  words = std::move(expanded);
}

}  // namespace badline::detail
