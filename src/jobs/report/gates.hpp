#pragma once

#include "badline/report.hpp"

namespace badline::detail {

/// Why each gate that tripped did so. Throws UsageError at one that was refused.
std::vector<std::string> tripped_gates(std::span<const GateResult> results);

/// Deletes the file if `Report::junit` made it, so that CI never takes an earlier run's verdicts
/// for those of a run that stopped.
void discard_junit(const std::filesystem::path& file);

}  // namespace badline::detail
