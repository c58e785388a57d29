#include "clips/time_names.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "base/text.hpp"

namespace badline::detail {

std::optional<TimeUnit> time_unit_named(std::string_view name) {
  using enum TimeUnit;
  constexpr std::pair<std::string_view, TimeUnit> units[] = {
      {"sec", seconds},        {"second", seconds},           {"msec", milliseconds},
      {"milli", milliseconds}, {"millisecond", milliseconds}, {"sample", samples},
      {"frame", frames}};
  if (name == "s" || name == "ms") return name == "s" ? seconds : milliseconds;
  if (name.ends_with('s')) name.remove_suffix(1);
  for (const auto& [spelling, unit] : units) {
    if (name == spelling) return unit;
  }
  return std::nullopt;
}

std::optional<TimeName> time_named(std::string_view key) {
  constexpr std::pair<std::string_view, TimeName::Role> roles[] = {
      {"offset", TimeName::offset}, {"start", TimeName::start}, {"begin", TimeName::start},
      {"end", TimeName::end},       {"stop", TimeName::end},    {"duration", TimeName::duration}};
  const auto lower = [](char letter) { return static_cast<char>(letter | 32); };
  for (const auto& [stem, role] : roles) {
    if (!std::ranges::equal(key.substr(0, stem.size()), stem, {}, lower)) continue;
    std::string rest = ascii_lower(key.substr(stem.size()));
    if (rest == "s") break;  // A plural.
    std::erase_if(rest,
                  [](char c) { return std::string_view(" _-()[]").find(c) != std::string::npos; });
    const bool says_time = rest.starts_with("time");
    if (says_time) rest.erase(0, 4);
    if (rest.empty()) return {{role, TimeUnit::unstated, says_time}};
    if (rest.starts_with("in")) rest.erase(0, 2);
    if (const auto unit = time_unit_named(rest)) return {{role, *unit, true}};
  }
  return std::nullopt;
}

std::optional<double> parse_clock(std::string_view text) {
  const auto colons = std::ranges::count(text, ':');
  if (colons < 1 || colons > 2 || text.find_first_not_of("0123456789:.,") != text.npos) return {};
  double seconds = 0;
  for (std::size_t at = 0, end = 0; end < text.size(); at = end + 1) {
    end = std::min(text.find(':', at), text.size());
    std::string part(text.substr(at, end - at));
    std::ranges::replace(part, ',', '.');
    const auto number = parse_number(part);
    if (!number) return std::nullopt;
    seconds = seconds * 60 + *number;
  }
  return seconds;
}

}  // namespace badline::detail
