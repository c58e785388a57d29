// How marks and distances are written.
#pragma once

#include <cmath>
#include <span>
#include <string>

#include "base/fail.hpp"
#include "fit/marks.hpp"

namespace badline::detail::matching {

/// With no more than `decimals`, and no sign on a zero.
inline double rounded(double number, int decimals) {
  const double unit = std::pow(10, decimals);
  return std::round(number * unit) / unit + 0.0;
}

inline Value json_figure(double number) {
  return std::isnan(number) ? Value() : Value(rounded(number, 3));
}

inline Value json_parts(std::span<const ProfileDistance::Part> parts) {
  Value::List list;
  for (const ProfileDistance::Part& part : parts) {
    list.emplace_back(Value::Map{{"mark", part.mark},
                                 {"distance", json_figure(part.distance)},
                                 {"share", json_figure(part.share)}});
  }
  return list;
}

/// Such as "level_dbov 31%, snr_db 12%, fade_db 9%".
inline std::string largest_parts(std::span<const ProfileDistance::Part> parts) {
  std::vector<std::string> words;
  for (const ProfileDistance::Part& part : parts) {
    if (words.size() == 4 || part.share == 0) break;
    words.push_back(fmt::format("{} {:.0f}%", part.mark, 100 * part.share));
  }
  return join(words);
}

}  // namespace badline::detail::matching
