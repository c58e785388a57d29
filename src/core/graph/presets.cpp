#include "badline/recipe.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"

namespace badline {

std::string_view Preset::summary() const { return detail::trim(yaml.substr(1, yaml.find('\n'))); }

std::span<const Preset> presets() {
  static constexpr Preset embedded[] = {
#include "presets.inc"
  };
  return embedded;
}

const Preset& preset(std::string_view name) {
  std::vector<std::string> names;
  for (const Preset& candidate : presets()) {
    if (candidate.name == name) return candidate;
    names.emplace_back(candidate.name);
  }
  detail::fail("there is no preset '{}'; {}", name, detail::suggest(name, names));
}

}  // namespace badline
