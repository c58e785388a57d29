#pragma once

#include "badline/transcripts.hpp"
#include "report/text_table.hpp"

// The tables that every format shows.
namespace badline::detail {

/// A fraction as a percentage, or "-" for NaN.
std::string percent(double rate);

/// WER with its interval and its change from clean, CER, failures and speed.
TextTable headline_table(const Report& report);
/// Substitutions, deletions and insertions.
TextTable edits_table(const Report& report);
/// Dialogue, digits and punctuation, where the references have them, and then the breakdowns.
std::vector<TextTable> further_tables(const std::vector<ConditionScores>& conditions,
                                      const std::vector<Breakdown>& breakdowns);
std::vector<TextTable> score_tables(const FileScores& result);

}  // namespace badline::detail
