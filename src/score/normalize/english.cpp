#include "normalize/english.hpp"

#include <algorithm>
#include <utility>

#include "normalize/unicode.hpp"

namespace badline::detail {
namespace {

using Rewrite = std::pair<std::string_view, std::string_view>;

// Each is applied to the whole text in turn. A title leaves a space, which parts it from "'s".
// clang-format off
constexpr Rewrite english_words[] = {
    {"won't", "will not"}, {"can't", "can not"}, {"let's", "let us"}, {"ain't", "aint"},
    {"y'all", "you all"}, {"wanna", "want to"}, {"gotta", "got to"}, {"gonna", "going to"},
    {"i'ma", "i am going to"}, {"imma", "i am going to"}, {"woulda", "would have"},
    {"coulda", "could have"}, {"shoulda", "should have"}, {"ma'am", "madam"},
    {"ald", "alderman "}, {"assoc", "associate "}, {"asst", "assistant "}, {"capt", "captain "},
    {"col", "colonel "}, {"dr", "doctor "}, {"esq", "esquire "}, {"gen", "general "},
    {"gov", "governor "}, {"hon", "honorable "}, {"jr", "junior "}, {"lt", "lieutenant "},
    {"mr", "mister "}, {"mrs", "missus "}, {"pres", "president "}, {"prof", "professor "},
    {"rep", "representative "}, {"rev", "reverend "}, {"sen", "senator "}, {"sr", "senior "},
    {"st", "saint "}};
constexpr Rewrite english_endings[] = {
    {"'d been", " had been"}, {"'s been", " has been"}, {"'d gone", " had gone"},
    {"'s gone", " has gone"}, {"'d done", " had done"}, {"'s got", " has got"}, {"n't", " not"},
    {"'re", " are"}, {"'s", " is"}, {"'d", " would"}, {"'ll", " will"}, {"'t", " not"},
    {"'ve", " have"}, {"'m", " am"}};
// clang-format on

bool digit_at(std::string_view text, std::size_t at) {
  return at < text.size() && text[at] >= '0' && text[at] <= '9';
}

std::size_t digits_end(std::string_view text, std::size_t at) {
  while (digit_at(text, at)) ++at;
  return at;
}

bool word_goes_on_at(std::string_view text, std::size_t at) {
  return at < text.size() && is_word_character(next_character(text, at));
}

bool word_ends_at(std::string_view text, std::size_t at) {
  return at > 0 && is_word_character(character_before(text, at));
}

/// Replaces `from` where no word goes on after it, nor, with `whole`, before it.
void rewrite_english(std::string& text, Rewrite rule, bool whole) {
  const auto [from, to] = rule;
  std::string made;
  std::size_t copied = 0;
  for (std::size_t at = 0; (at = text.find(from, std::max(at, copied))) != text.npos; ++at) {
    if (word_goes_on_at(text, at + from.size()) || (whole && word_ends_at(text, at))) continue;
    made.append(text, copied, at - copied) += to;
    copied = at + from.size();
  }
  if (copied > 0) text = made.append(text, copied);
}

/// Removes each stretch from one of `openers` to the next of `closers`, leaving no space.
void drop_asides(std::string& text, const char* openers, const char* closers, bool even_empty) {
  std::string kept;
  std::size_t copied = 0;
  for (std::size_t at = 0; (at = text.find_first_of(openers, at)) != text.npos;) {
    const std::size_t end = text.find_first_of(closers, at);
    if (end == text.npos) break;
    if (even_empty || end > at + 1) {
      kept.append(text, copied, at - copied);
      copied = end + 1;
    }
    at = end;
  }
  text = kept.append(text, copied);
}

/// What `step(at, made)` makes of a text. It returns how many bytes it took, or 0 to copy one.
template <class Step>
std::string rescanned(const std::string& text, const Step& step) {
  std::string made;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t taken = step(at, made);
    if (taken == 0) made += text[at];
    at += std::max<std::size_t>(taken, 1);
  }
  return made;
}

std::size_t sign_at(std::string_view text, std::size_t at,
                    std::initializer_list<std::string_view> signs) {
  for (const std::string_view sign : signs) {
    if (text.substr(at).starts_with(sign)) return sign.size();
  }
  return 0;
}

/// A space takes the place of each of `signs` that no digit follows. What does follow is passed
/// over, even if it is another such sign.
std::string without_loose(const std::string& text, std::initializer_list<std::string_view> signs) {
  return rescanned(text, [&](std::size_t at, std::string& made) -> std::size_t {
    std::size_t end = at + sign_at(text, at, signs);
    if (end == at || end == text.size() || digit_at(text, end)) return 0;
    made += ' ';
    append_character(made, next_character(text, end));
    return end - at;
  });
}

/// Parts digits from letters, except the endings of "21st" and "90s".
std::string with_digits_apart(const std::string& text) {
  const auto letter_at = [&](std::size_t at) { return text[at] >= 'a' && text[at] <= 'z'; };
  const std::string apart = rescanned(text, [&](std::size_t at, std::string& made) {
    if (at > 0 &&
        (digit_at(text, at) ? letter_at(at - 1) : letter_at(at) && digit_at(text, at - 1)))
      made += ' ';
    return 0;
  });
  return rescanned(apart, [&](std::size_t at, std::string&) -> std::size_t {
    if (at == 0 || !digit_at(apart, at - 1)) return 0;
    const std::size_t size = sign_at(apart, at, {" st", " nd", " rd", " th", " s"});
    return size > 0 && !word_goes_on_at(apart, at + size);
  });
}

/// The cents that start at `at`, without a leading zero: one or two digits that end a word.
std::string_view cents_at(std::string_view text, std::size_t at, std::size_t& end) {
  end = digits_end(text, at);
  if (end == at || end > at + 2 || word_goes_on_at(text, end)) return {};
  if (end == at + 2 && text[at] == '0') ++at;
  return text.substr(at, end - at);
}

/// "$2 and ¢7" becomes "$2.07", and "$0.50" becomes "¢50".
std::string with_cents_joined(const std::string& text) {
  const std::string joined = rescanned(text, [&](std::size_t at, std::string& made) -> std::size_t {
    const std::size_t start = at + sign_at(text, at, {"$", "€", "£"});
    if (start == at || !digit_at(text, start)) return 0;
    const std::size_t whole_end = digits_end(text, start);
    const std::size_t gap = sign_at(text, whole_end, {" ¢", " and ¢"});
    std::size_t end = 0;
    const std::string_view cents = cents_at(text, whole_end + gap, end);
    if (cents.empty()) return 0;
    made.append(text, at, whole_end - at).append(cents.size() == 1 ? ".0" : ".") += cents;
    return end - at;
  });
  return rescanned(joined, [&](std::size_t at, std::string& made) -> std::size_t {
    std::size_t start = at + sign_at(joined, at, {"$0", "€0", "£0"});
    if (start == at || start == joined.size()) return 0;
    next_character(joined, start);  // Anything serves as the point.
    std::size_t end = 0;
    const std::string_view cents = cents_at(joined, start, end);
    if (cents.empty()) return 0;
    made.append("¢") += cents;
    return end - at;
  });
}

}  // namespace

std::string whisper_english(std::string_view given) {
  std::string text = lower_case(given);
  drop_asides(text, "<[", ">]", true);
  drop_asides(text, "(", ")", false);
  for (const char* filler : {"hmm", "mhm", "mm", "mmm", "uh", "um"}) {
    rewrite_english(text, {filler, ""}, true);
  }
  text = rescanned(text, [&](std::size_t at, std::string& made) {
    if (text[at] == '\'') made.erase(made.find_last_not_of(" \t\r\n") + 1);
    return 0;
  });
  for (const Rewrite& rule : english_words) rewrite_english(text, rule, true);
  for (const Rewrite& rule : english_endings) rewrite_english(text, rule, false);
  text = rescanned(text, [&](std::size_t at, std::string& made) -> std::size_t {
    if (!digit_at(text, at) || text[at + 1] != ',' || !digit_at(text, at + 2)) return 0;
    (made += text[at]) += text[at + 2];
    return 3;
  });
  text = single_spaced(bare_letters(without_loose(text + ' ', {"."}), U".%$¢€£"));
  text = with_cents_joined(numbers_as_digits(with_digits_apart(text)));
  rewrite_english(text, {"1", "one"}, true);
  rewrite_english(text, {"1s", "ones"}, true);
  text = without_loose(text, {".", "$", "¢", "€", "£"});
  return single_spaced(rescanned(text, [&](std::size_t at, std::string& made) -> std::size_t {
    if (digit_at(text, at) || text[at + 1] != '%') return 0;
    (made += text[at]) += ' ';
    return 2;
  }));
}

}  // namespace badline::detail
