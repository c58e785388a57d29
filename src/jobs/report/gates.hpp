#pragma once

#include "badline/report.hpp"

namespace badline::detail {

/// Why each gate that tripped did so. Throws UsageError at one that was refused.
std::vector<std::string> tripped_gates(std::span<const GateResult> results);

}  // namespace badline::detail
