#pragma once

#include "badline/transcripts.hpp"
#include "report/text_table.hpp"

// The tables that every format shows.
namespace badline::detail {

/// A fraction as a percentage, or "-" for NaN.
std::string percent(double rate);

/// WER with its interval and its change from clean, CER, failures and speed.
TextTable headline_table(const Report& report);
TextTable breaking_table(const Report& report);
TextTable gates_table(std::span<const GateResult> gates);
bool all_passed(std::span<const GateResult> gates);
std::string gates_sentence(std::span<const GateResult> gates);
std::string repetition_sentence(const Repetition& like);
/// The cells as the layout has them, or for a spreadsheet one in each row.
TextTable cells_table(const Comparison& comparison, bool unrounded);
/// Substitutions, deletions and insertions.
TextTable edits_table(const Report& report);
/// Dialogue, digits and punctuation, where the references have them, and then the breakdowns.
std::vector<TextTable> further_tables(const std::vector<ConditionScores>& conditions,
                                      const std::vector<Breakdown>& breakdowns);
std::vector<TextTable> score_tables(const FileScores& result);

}  // namespace badline::detail
