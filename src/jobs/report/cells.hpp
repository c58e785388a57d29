#pragma once

#include "badline/report.hpp"

namespace badline::detail {

/// A condition's place in a report, or past the last if it has none.
std::size_t column_of(const Report& report, const std::string& condition);

/// Throws UsageError at a dimension that is unknown or named twice.
void check_layout(const TableLayout& layout);

/// The figures of one test set's reports, which have the same clips in the same order, under the
/// conditions that they share.
std::vector<ComparedCell> cells_of(std::span<const Report> reports, const std::string& set,
                                   const std::vector<std::string>& conditions,
                                   const TableLayout& layout);

}  // namespace badline::detail
