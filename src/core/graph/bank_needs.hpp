#pragma once

#include <span>
#include <string>

#include "badline/graph.hpp"

namespace badline::detail {

struct BankNeed {
  std::string kind;  ///< "noise", "speech" or "rirs".
  std::string name;  ///< Empty for all of its kind.
  std::string step;  ///< The type of the step that reads it.

  bool is_met(const GraphOptions& options) const;
};

/// Throws UsageError, naming each option that is missing.
void require_banks(std::span<const BankNeed> needs, const GraphOptions& options);

/// Does `require_banks` for those that were given. `if_bank` leaves out a step whose named bank is
/// missing. Throws UsageError if a bank was given in its place: one that none of the recipes reads,
/// or one with nearly that name.
void refuse_misnamed_banks(std::span<const Recipe> recipes, const GraphOptions& options);

}  // namespace badline::detail
