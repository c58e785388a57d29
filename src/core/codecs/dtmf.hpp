#pragma once

#include <span>
#include <string_view>

namespace badline::detail {

inline constexpr std::string_view dtmf_keys = "0123456789*#ABCD";
inline constexpr int dtmf_rate = 8000;

/// Fills `tone` with the two frequencies of one of dtmf_keys, at dtmf_rate and at no set level.
void make_dtmf_tone(char key, std::span<float> tone);

}  // namespace badline::detail
