#include "graph/bank_needs.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "graph/clip_run.hpp"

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

}  // namespace badline::detail
