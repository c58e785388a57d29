#include "report/tables.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace badline::detail {
namespace {

using RowCells = std::vector<std::string>;

std::string points(const Value& change) {
  return change.is_null() ? "-" : fmt::format("{:+.2f}", 100 * change.number());
}

std::string interval_text(const Value& ends, std::string (*show)(const Value&)) {
  return ends.is_null() ? "-" : show(ends.list()[0]) + " to " + show(ends.list()[1]);
}

RowCells rate_cells(const Value& entry) {
  return {entry.at("name").string(), percent(entry.at("wer")),
          interval_text(entry.at("wer_interval"), percent)};
}

void add_change(RowCells& row, const Value& entry) {
  const Value* change = entry.find("wer_change");
  row.push_back(change ? points(*change) : "");
  row.push_back(change ? interval_text(entry.at("wer_change_interval"), points) : "");
}

void add_counts(RowCells& row, const Value& entry, std::initializer_list<const char*> keys) {
  for (const char* key : keys) row.push_back(entry.at(key).to_text());
}

bool any_has(const Value::List& entries, std::string_view count) {
  return std::ranges::any_of(entries,
                             [&](const Value& entry) { return entry.at(count).integer() > 0; });
}

/// Five is the least number at which the intervals are known to cover.
bool has_too_few_units(const Value& statistics) { return statistics.at("units").integer() < 5; }

std::string resampling_note(const Value& statistics) {
  if (statistics.at("units").integer() < 2) return "There are too few clips for intervals.";
  return fmt::format(
      "Intervals: 95%, from {} resamples of {} {}s{}.", statistics.at("resamples").integer(),
      statistics.at("units").integer(), statistics.at("unit").string(),
      has_too_few_units(statistics) ? ", which are too few for a meaningful interval" : "");
}

/// Columns for `keys`, of which those that end in "interval" take two.
void add_raw_cells(RowCells& header, RowCells& row, const Value& entry,
                   std::initializer_list<std::string> keys) {
  const auto add = [&](const std::string& name, const Value* value) {
    if (header.size() == row.size()) header.push_back(name);
    row.push_back(value && !value->is_null() ? value->to_text() : "");
  };
  for (const std::string& key : keys) {
    const Value* value = entry.find(key);
    if (!key.ends_with("interval")) {
      add(key, value);
      continue;
    }
    const std::string stem = key.substr(0, key.rfind('_'));
    const bool known = value && value->is_list();
    add(stem + "_low", known ? &value->list()[0] : nullptr);
    add(stem + "_high", known ? &value->list()[1] : nullptr);
  }
}

}  // namespace

std::string percent(const Value& rate) {
  return rate.is_null() ? "-" : fmt::format("{:.2f}", 100 * rate.number());
}

TextTable headline_table(const Value& report) {
  const Value::List& conditions = report.at("conditions").list();
  const bool has_change = !report.at("clean").is_null() && conditions.size() > 1;
  TextTable table{.title = report.at("recognizer").at("name").string(),
                  .header = {"condition", "WER %", "interval"},
                  .note = resampling_note(report.at("statistics"))};
  if (has_change)
    table.header.insert(table.header.end(), {"vs " + report.at("clean").string(), "interval"});
  table.header.insert(table.header.end(), {"CER %", "clips", "empty", "failed", "RTF"});
  const auto add_row = [&](const Value& entry) -> RowCells& {
    RowCells& row = table.rows.emplace_back(rate_cells(entry));
    if (has_change) add_change(row, entry);
    row.push_back(percent(entry.at("cer")));
    return row;
  };
  for (const Value& entry : conditions) {
    RowCells& row = add_row(entry);
    add_counts(row, entry, {"clips", "empty", "failed"});
    const Value& speed = entry.at("real_time_factor");
    row.push_back(speed.is_null()
                      ? "-"
                      : fmt::format("{:.{}f}", speed.number(), speed.number() < 0.01 ? 4 : 2));
  }
  if (conditions.size() > 1) {
    add_row(report.at("pooled"))[0] = "(pooled)";
    add_row(report.at("macro"))[0] = "(macro)";
  }
  if (report.at("assign").flag())
    table.note += " Each clip has one condition, so changes are not paired.";
  if (any_has(conditions, "failed"))
    table.note +=
        " A clip on which the recognizer failed counts as deleted; one that could not be read is "
        "in no rate.";
  return table;
}

TextTable edits_table(const Value::List& conditions) {
  TextTable table{
      .title = "Errors",
      .header = {"condition", "words", "sub", "del", "ins", "characters", "sub", "del", "ins"}};
  for (const Value& entry : conditions) {
    add_counts(table.rows.emplace_back(), entry,
               {"name", "words", "word_substitutions", "word_deletions", "word_insertions",
                "characters", "char_substitutions", "char_deletions", "char_insertions"});
  }
  return table;
}

std::vector<TextTable> further_tables(const Value::List& conditions) {
  TextTable dialogue{
      .title = "Dialogue",
      .header = {"condition", "cpWER %", "cpCER %", "scAcc %", "cpWER unproved", "cpCER unproved"}};
  TextTable digits{.title = "Digit sequences",
                   .header = {"condition", "error rate %", "sequences", "wrong"}};
  TextTable marks{
      .title = "Punctuation",
      .header = {"condition", "mark", "precision %", "recall %", "F1 %", "in references"},
      .labels = 2};
  for (const Value& entry : conditions) {
    const std::string& name = entry.at("name").string();
    dialogue.rows.push_back({name, percent(entry.at("cp_wer")), percent(entry.at("cp_cer")),
                             percent(entry.at("sc_accuracy"))});
    add_counts(dialogue.rows.back(), entry, {"cp_words_unproved", "cp_chars_unproved"});
    digits.rows.push_back({name, percent(entry.at("digit_sequence_error_rate"))});
    add_counts(digits.rows.back(), entry, {"digit_sequences", "digit_sequence_errors"});
    for (const auto& [mark, counts] : entry.at("punctuation").map()) {
      marks.rows.push_back({name, mark, percent(counts.at("precision")),
                            percent(counts.at("recall")), percent(counts.at("f1")),
                            counts.at("reference").to_text()});
    }
  }
  if (any_has(conditions, "cp_words_unproved") || any_has(conditions, "cp_chars_unproved")) {
    dialogue.note = "An unproved segment has the errors of the best order found, an upper bound.";
  }
  std::vector<TextTable> tables;
  if (any_has(conditions, "speaker_changes")) tables.push_back(std::move(dialogue));
  if (any_has(conditions, "digit_sequences")) tables.push_back(std::move(digits));
  if (!marks.rows.empty()) tables.push_back(std::move(marks));
  return tables;
}

std::vector<TextTable> breakdown_tables(const Value& breakdowns) {
  std::vector<TextTable> tables;
  for (const Value& breakdown : breakdowns.list()) {
    const std::string& field = breakdown.at("field").string();
    TextTable& table = tables.emplace_back(TextTable{
        .title = "By " + field,
        .header = {field, "condition", "WER %", "interval", "CER %", "clips", "resampled"},
        .labels = 2,
        .note = "The macro average weighs every group alike."});
    for (const Value& group : breakdown.at("groups").list()) {
      const Value& drawn = group.at("statistics");
      for (const Value& entry : group.at("conditions").list()) {
        RowCells& row = table.rows.emplace_back(rate_cells(entry));
        row.insert(row.begin(), group.at("value").string());
        row.insert(row.end(), {percent(entry.at("cer")), entry.at("segments").to_text(),
                               drawn.at("units").to_text() + " " + drawn.at("unit").string() +
                                   (has_too_few_units(drawn) ? "s (too few)" : "s")});
      }
    }
    for (const Value& mean : breakdown.at("macro").list()) {
      table.rows.push_back({"(macro)", mean.at("name").string(), percent(mean.at("wer")), "",
                            percent(mean.at("cer"))});
    }
    table.rows.pop_back();  // The pool of all conditions, which has no rows above.
  }
  return tables;
}

TextTable spreadsheet_table(const Value& report) {
  TextTable table{.header = {"field", "group", "condition"}};
  const auto add_rows = [&](const std::string& field, const std::string& value, const Value& part) {
    Value::List entries = part.at("conditions").list();
    if (entries.size() > 1) entries.insert(entries.end(), {part.at("pooled"), part.at("macro")});
    for (const Value& entry : entries) {
      table.rows.push_back({field, value, entry.at("name").string()});
      add_raw_cells(table.header, table.rows.back(), entry,
                    {"wer",
                     "wer_interval",
                     "wer_change",
                     "wer_change_interval",
                     "cer",
                     "cer_interval",
                     "segments",
                     "failed",
                     "empty",
                     "words",
                     "word_errors",
                     "word_substitutions",
                     "word_deletions",
                     "word_insertions",
                     "characters",
                     "char_errors",
                     "cp_wer",
                     "cp_cer",
                     "sc_accuracy",
                     "digit_sequence_error_rate",
                     "real_time_factor"});
    }
  };
  add_rows("", "", report);
  for (const Value& breakdown : report.at("breakdowns").list()) {
    for (const Value& group : breakdown.at("groups").list()) {
      add_rows(breakdown.at("field").string(), group.at("value").string(), group);
    }
  }
  return table;
}

std::vector<TextTable> score_tables(const Value& result) {
  TextTable rates{.title = fmt::format("{}: {} segments", result.at("name").string(),
                                       result.at("segments").integer()),
                  .header = {"", "%", "interval", "errors", "of", "sub", "del", "ins"},
                  .rows = {{"WER", percent(result.at("wer")),
                            interval_text(result.at("wer_interval"), percent)},
                           {"CER", percent(result.at("cer")),
                            interval_text(result.at("cer_interval"), percent)}},
                  .note = resampling_note(result.at("statistics"))};
  add_counts(rates.rows[0], result,
             {"word_errors", "words", "word_substitutions", "word_deletions", "word_insertions"});
  add_counts(
      rates.rows[1], result,
      {"char_errors", "characters", "char_substitutions", "char_deletions", "char_insertions"});
  std::vector<TextTable> tables = further_tables({result});
  for (TextTable& table : breakdown_tables(result.at("breakdowns")))
    tables.push_back(std::move(table));
  // There are no conditions here, so their column goes.
  for (TextTable& table : tables) {
    const std::size_t column = table.title.starts_with("By ");
    table.header.erase(table.header.begin() + column);
    for (RowCells& row : table.rows) row.erase(row.begin() + column);
    --table.labels;
  }
  tables.insert(tables.begin(), std::move(rates));
  return tables;
}

TextTable comparison_table(const Value& comparison, bool unrounded) {
  TextTable table{.title = "Compared with " + comparison.at("reports").list()[0].string(),
                  .header = {"condition", "report"},
                  .labels = 2,
                  .note = resampling_note(comparison.at("statistics")) +
                          " Changes are paired. Verdicts are from a test over clips, corrected for "
                          "the number of conditions."};
  if (!unrounded) {
    table.header.insert(table.header.end(),
                        {"WER %", "interval", "change", "interval", "failed", "verdict"});
  }
  for (const Value& note : comparison.at("notes").list()) table.note += " " + note.string();
  for (const Value& condition : comparison.at("conditions").list()) {
    for (const Value& entry : condition.at("reports").list()) {
      RowCells& row = table.rows.emplace_back(rate_cells(entry));
      row.insert(row.begin(), condition.at("name").string());
      if (unrounded) {
        row.resize(table.labels);
        add_raw_cells(table.header, row, entry,
                      {"wer", "wer_interval", "wer_change", "wer_change_interval", "failed",
                       "verdict", "p_value"});
        continue;
      }
      add_change(row, entry);
      add_counts(row, entry, {"failed"});
      if (entry.find("verdict")) add_counts(row, entry, {"verdict"});
    }
  }
  return table;
}

}  // namespace badline::detail
