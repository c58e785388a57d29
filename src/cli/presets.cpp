#include <fmt/core.h>

#include <memory>

#include "badline/recipe.hpp"
#include "cli/command.hpp"

namespace badline::cli {

Command presets_command() {
  auto name = std::make_shared<std::string>();
  const auto show = [name] {
    if (!name->empty()) {
      fmt::print("{}", preset(*name).yaml);
      return done;
    }
    for (const Preset& each : presets()) fmt::print("{:<18}{}\n", each.name, each.summary());
    return done;
  };
  return {.name = "presets",
          .summary = "List the built-in recipes and condition sets, or print one",
          .examples = "  badline presets\n  badline presets call-train > mine.yaml",
          .arguments = {{"NAME", name.get(), "The preset to print"}},
          .run = show};
}

}  // namespace badline::cli
