#pragma once

#include <optional>
#include <string>
#include <string_view>

// How a language writes and says numbers, from ICU. Locales are those of `locale_for`.
namespace badline::detail {

bool has_number_words(const std::string& locale);
/// A number of at most 15 digits, in words.
std::string number_words(double number, const std::string& locale);

/// The words for `number` as an ordinal, if the language writes that with this `ending`.
std::optional<std::string> ordinal_words(long long number, std::string_view ending,
                                         const std::string& locale);

/// `words`, which say `number`, with the name of a sign such as % or €. A sign that has no name in
/// the language is left as it is.
std::string with_name_of_sign(const std::string& words, double number, char32_t sign,
                              const std::string& locale);

struct NumberMarks {
  char thousands;  ///< A space stands for any mark that parts words.
  char decimal;
};
NumberMarks number_marks(const std::string& locale);

}  // namespace badline::detail
