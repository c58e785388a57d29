#include "graph/sweep_names.hpp"

#include <algorithm>
#include <vector>

#include "base/fail.hpp"

namespace badline::detail {

std::string name_of_point(std::string name, const Value::Map& values) {
  for (const auto& [parameter, value] : values) {
    const std::string hole = "{" + parameter + "}";
    if (name.find(hole) == name.npos) name += "-" + hole;
    const std::size_t place = name.find(hole);
    std::string text = value.to_text();
    if (text.starts_with('/')) text.erase(0, text.rfind('/') + 1);  // Reports show no folders.
    if (value.is_number() && text.starts_with('-') && place > 0 && name[place - 1] == '-') {
      text.replace(0, 1, "minus");
    }
    name.replace(place, hole.size(), text);
  }
  return name;
}

std::string first_spelling(std::string name) {
  constexpr std::string_view spelled = "-minus";
  for (std::size_t at = 0; (at = name.find(spelled, at)) != name.npos;) {
    name.replace(at, spelled.size(), "--");
  }
  return name;
}

std::string title_of_sweep(const Value& sweep) {
  const std::string& name = sweep.at("name").string();
  std::vector<std::string> parts;
  for (std::size_t start = 0, end = 0; start < name.size(); start = end + 1) {
    end = std::min(name.find('-', start), name.size());
    const std::string part = name.substr(start, end - start);
    if (!part.starts_with('{')) parts.push_back(part.substr(0, part.find('{')));
  }
  return join(parts, "-");
}

std::string settings_of_sweep(const Value& sweep) {
  const Value::Map& values = sweep.at("values").map();
  std::vector<std::string> settings;
  for (std::size_t i = 0; i + 1 < values.size(); ++i) {
    settings.push_back(values[i].first + " " + values[i].second.to_text());
  }
  return join(settings);
}

}  // namespace badline::detail
