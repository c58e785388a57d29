#pragma once

#include <string>
#include <vector>

#include "badline/value.hpp"
#include "report/text_table.hpp"

// The tables that every format shows, made from a report's data.
namespace badline::detail {

/// A fraction as a percentage, or "-" for null.
std::string percent(const Value& rate);

/// WER with its interval and its change from clean, CER, failures and speed.
TextTable headline_table(const Value& report);
/// Substitutions, deletions and insertions.
TextTable edits_table(const Value::List& conditions);
/// Dialogue, digits and punctuation, where the references have them.
std::vector<TextTable> further_tables(const Value::List& conditions);
std::vector<TextTable> breakdown_tables(const Value& breakdowns);

/// Unrounded figures for each condition, overall and in each group of each breakdown.
TextTable spreadsheet_table(const Value& report);
/// For the result of `score_files`.
std::vector<TextTable> score_tables(const Value& result);
TextTable comparison_table(const Value& comparison, bool unrounded);

}  // namespace badline::detail
