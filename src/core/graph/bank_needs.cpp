#include "graph/bank_needs.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/fail.hpp"
#include "graph/clip_run.hpp"
#include "graph/plan.hpp"

namespace badline::detail {

bool BankNeed::is_met(const GraphOptions& options) const {
  return bank_named(options, kind).part(name).count > 0;
}

void require_banks(std::span<const BankNeed> needs, const GraphOptions& options) {
  std::vector<std::string> problems;
  for (const BankNeed& need : needs) {
    if (need.is_met(options)) continue;
    std::string problem;
    if (need.name.empty()) {
      problem = fmt::format("the step '{}' needs a {} bank: pass {} with a folder or a manifest",
                            need.step, need.kind, option(need.kind));
    } else {
      const std::vector<std::string> given = bank_named(options, need.kind).names();
      problem = fmt::format("the step '{}' needs a {} bank named '{}': pass {}{}{}", need.step,
                            need.kind, need.name, option(need.kind),
                            options_are_flags ? fmt::format(" {}=FOLDER", need.name)
                                              : fmt::format("{{\"{}\": FOLDER}}", need.name),
                            given.empty() ? "" : fmt::format(" (given: {})", join(given)));
    }
    if (std::ranges::count(problems, problem) == 0) problems.push_back(std::move(problem));
  }
  if (!problems.empty()) fail("{}", join(problems, "; "));
}

void refuse_misnamed_banks(std::span<const Recipe> recipes, const GraphOptions& options) {
  std::map<std::string, std::set<std::string>> read;
  for (const Recipe& recipe : recipes) {
    // A bank that is absent may still be supplied, as an evaluation does with its input.
    std::vector<BankNeed> needs = recipe.plan().required_banks;
    std::erase_if(needs,
                  [&](const BankNeed& need) { return bank_named(options, need.kind).empty(); });
    require_banks(needs, options);
    for (const auto& [kind, names] : recipe.plan().banks)
      read[kind].insert(names.begin(), names.end());
  }
  for (const auto& entry : read) {
    const std::set<std::string>& names = entry.second;
    const Bank& bank = bank_named(options, entry.first);
    for (const std::string& name : names) {
      if (bank.empty() || bank.part(name).count > 0) continue;
      std::vector<std::string> spare = bank.names();
      std::erase_if(spare, [&](const std::string& given) { return names.contains(given); });
      const auto is_read = [&](const std::string& other) { return bank.part(other).count > 0; };
      const bool has_unread =
          !names.contains("") && (!spare.empty() || std::ranges::none_of(names, is_read));
      if (!has_unread && !near_name(name, spare)) continue;
      fail(
          "if_bank would leave out a step for want of the {} bank '{}', though {}. Give it that "
          "name, or leave it out",
          entry.first, name,
          spare.empty() ? "one with no name was given"
                        : "one that no step names was given: " + join(spare));
    }
  }
}

}  // namespace badline::detail
