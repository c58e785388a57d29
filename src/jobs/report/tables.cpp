#include "report/tables.hpp"

#include <algorithm>

#include "report/page.hpp"
#include "report/report_json.hpp"

namespace badline {
namespace detail {
namespace {

using RowCells = std::vector<std::string>;

void append(RowCells& row, const auto&... values) {
  (row.push_back(fmt::format("{}", values)), ...);
}

void add_row(TextTable& table, const auto&... values) {
  append(table.rows.emplace_back(), values...);
}

std::string points(double change) {
  return std::isnan(change) ? "-" : fmt::format("{:+.2f}", 100 * change);
}

std::string interval_text(const Bounds& ends, std::string (*show)(double) = percent) {
  return ends ? show(ends->front()) + " to " + show(ends->back()) : "-";
}

void append_change(RowCells& row, std::optional<double> change, const Bounds& ends) {
  append(row, change ? points(*change) : "", change ? interval_text(ends, points) : "");
}

void append_edits(RowCells& row, std::size_t length, const Edits& edits) {
  append(row, length, edits.substitutions, edits.deletions, edits.insertions);
}

/// Five is the least number at which the intervals are known to cover.
bool has_too_few_units(const Resampling& drawn) { return drawn.units < 5; }

std::string resampling_note(const Resampling& drawn) {
  if (drawn.units < 2) return "There are too few clips for intervals.";
  return fmt::format(
      "Intervals: 95%, from {} resamples of {} {}s{}.", drawn.resamples, drawn.units, drawn.unit,
      has_too_few_units(drawn) ? ", which are too few for a meaningful interval" : "");
}

TextTable breakdown_table(const Breakdown& breakdown) {
  TextTable table{
      .title = "By " + breakdown.field,
      .header = {breakdown.field, "condition", "WER %", "interval", "CER %", "clips", "resampled"},
      .labels = 2,
      .note = "The macro average weighs every group alike."};
  for (const ScoredGroup& group : breakdown.groups) {
    const Resampling& drawn = group.statistics;
    for (const ConditionScores& entry : group.conditions) {
      add_row(table, group.value, entry.name, percent(entry.wer()),
              interval_text(entry.wer_interval), percent(entry.cer()), entry.segments,
              fmt::format("{} {}s{}", drawn.units, drawn.unit,
                          has_too_few_units(drawn) ? " (too few)" : ""));
    }
  }
  // The last is the pool of all conditions, which has no rows above.
  for (std::size_t i = 0; i + 1 < breakdown.macro.size(); ++i) {
    const MeanRates& mean = breakdown.macro[i];
    add_row(table, "(macro)", mean.name, percent(mean.wer), "", percent(mean.cer));
  }
  return table;
}

/// Adds a spreadsheet's row: its labels, and unrounded figures under their `keys` in the JSON. An
/// interval takes two columns.
void add_raw_row(TextTable& table, const RowCells& labels, const Value& json,
                 const RowCells& keys) {
  RowCells& row = table.rows.emplace_back(labels);
  const auto add = [&](const std::string& name, const Value* value) {
    if (table.header.size() == row.size()) table.header.push_back(name);
    row.push_back(value && !value->is_null() ? value->to_text() : "");
  };
  for (const std::string& key : keys) {
    const Value* value = json.find(key);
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

TextTable spreadsheet_table(const Report& report) {
  RowCells keys;
  append(keys, "wer", "wer_interval", "wer_change", "wer_change_interval", "cer", "cer_interval",
         "segments", "failed", "empty", "words", "word_errors", "word_substitutions",
         "word_deletions", "word_insertions", "characters", "char_errors", "cp_wer", "cp_cer",
         "sc_accuracy", "digit_sequence_error_rate", "real_time_factor", "latency_median_s",
         "latency_p95_s");
  TextTable table{.header = {"field", "group", "condition"}};
  const auto add_rows = [&](const std::string& field, const std::string& value, const auto& part) {
    const auto add = [&](const auto& entry) {
      add_raw_row(table, {field, value, entry.name}, json_of(entry), keys);
    };
    std::ranges::for_each(part.conditions, add);
    if (part.conditions.size() == 1) return;
    add(part.pooled);
    add(part.macro);
  };
  add_rows("", "", report);
  for (const Breakdown& breakdown : report.breakdowns) {
    for (const ScoredGroup& group : breakdown.groups) add_rows(breakdown.field, group.value, group);
  }
  return table;
}

TextTable comparison_table(const Comparison& comparison, bool unrounded) {
  TextTable table{.title = "Compared with " + comparison.reports.at(0),
                  .header = {"condition", "report"},
                  .labels = 2,
                  .note = resampling_note(comparison.statistics) +
                          " Changes are paired. Verdicts are from a test over clips, corrected for "
                          "the number of conditions."};
  if (!unrounded)
    append(table.header, "WER %", "interval", "change", "interval", "failed", "verdict");
  for (const std::string& note : comparison.notes) table.note += " " + note;
  for (const auto& [condition, entries] : comparison.conditions) {
    for (const ComparedScores& entry : entries) {
      if (unrounded) {
        add_raw_row(table, {condition, entry.name}, json_of(entry),
                    {"wer", "wer_interval", "wer_change", "wer_change_interval", "failed",
                     "verdict", "p_value"});
        continue;
      }
      add_row(table, condition, entry.name, percent(entry.wer), interval_text(entry.wer_interval));
      append_change(table.rows.back(), entry.wer_change, entry.wer_change_interval);
      append(table.rows.back(), entry.failed, entry.verdict);
    }
  }
  return table;
}

}  // namespace

std::string percent(double rate) {
  return std::isnan(rate) ? "-" : fmt::format("{:.2f}", 100 * rate);
}

TextTable headline_table(const Report& report) {
  const bool has_change = report.clean && report.conditions.size() > 1;
  TextTable table{.title = report.recognizer.name,
                  .header = {"condition", "WER %", "interval"},
                  .note = resampling_note(report.statistics)};
  if (has_change) append(table.header, "vs " + *report.clean, "interval");
  append(table.header, "CER %", "clips", "empty", "failed", "RTF");
  const bool has_latency = std::ranges::any_of(report.conditions, [](const ConditionReport& entry) {
    return entry.latency_p95_s.has_value();
  });
  if (has_latency) append(table.header, "median ms", "p95 ms");
  for (const ConditionReport& entry : report.conditions) {
    add_row(table, entry.name, percent(entry.wer()), interval_text(entry.wer_interval));
    if (has_change) append_change(table.rows.back(), entry.wer_change, entry.wer_change_interval);
    const double speed = entry.real_time_factor;
    append(table.rows.back(), percent(entry.cer()), entry.clips, entry.empty, entry.failed,
           std::isnan(speed) ? "-" : fmt::format("{:.{}f}", speed, speed < 0.01 ? 4 : 2));
    for (const std::optional<double> latency_s : {entry.latency_median_s, entry.latency_p95_s}) {
      if (has_latency)
        append(table.rows.back(), latency_s ? fmt::format("{:.0f}", 1000 * *latency_s) : "-");
    }
  }
  const auto add_total = [&](const char* name, double wer, const Bounds& ends, double cer) {
    add_row(table, name, percent(wer), interval_text(ends));
    if (has_change) append(table.rows.back(), "", "");
    append(table.rows.back(), percent(cer));
  };
  if (report.conditions.size() > 1) {
    add_total("(pooled)", report.pooled.wer(), report.pooled.wer_interval, report.pooled.cer());
    add_total("(macro)", report.macro.wer, report.macro.wer_interval, report.macro.cer);
  }
  if (report.assign) table.note += " Each clip has one condition, so changes are not paired.";
  if (report.like) table.note += " " + repetition_sentence(*report.like);
  if (report.failed() > 0) {
    table.note +=
        " A clip on which the recognizer failed counts as deleted; one that could not be read is "
        "in no rate.";
  }
  return table;
}

TextTable breaking_table(const Report& report) {
  TextTable table{
      .title = "Where " + report.recognizer.name + " breaks",
      .header = {"sweep", "parameter", "range", "at WER %", "value", "interval", "passes"},
      .labels = 2,
      .note = resampling_note(report.statistics)};
  const auto from_to = [](const std::array<double, 2>& ends) {
    return fmt::format("{:.3g} to {:.3g}", ends[0], ends[1]);
  };
  for (const BreakingPoint& point : report.breaking_points) {
    add_row(table, point.name, point.parameter, from_to(point.range), percent(point.target_wer),
            point.value ? fmt::format("{:.3g}", *point.value) : point.outcome,
            point.interval ? from_to(*point.interval) : "-", point.conditions.size());
    if (!point.value) {
      table.note += fmt::format(
          " The range of {} holds no crossing: WER is {} the target at each value heard.",
          point.name, point.outcome == "never" ? "below" : "at or above");
    } else if (point.interval && (point.interval->front() <= point.range[0] ||
                                  point.interval->back() >= point.range[1])) {
      table.note += fmt::format(" The interval of {} may go on past its range.", point.name);
    }
    if (point.monotonic) continue;
    table.note +=
        fmt::format(" The curve of {} is not monotonic, so it may cross elsewhere.", point.name);
  }
  if (report.failed() > 0) {
    table.note += fmt::format(" Clips failed {} times, which moves the values; run it again.",
                              report.failed());
  }
  return table;
}

bool all_passed(std::span<const GateResult> gates) {
  return std::ranges::count(gates, "passed", &GateResult::verdict) == std::ssize(gates);
}

std::string gates_sentence(std::span<const GateResult> gates) {
  if (all_passed(gates)) return fmt::format("Passed: all {} gates.", gates.size());
  std::string failed;
  for (const GateResult& gate : gates) {
    if (gate.verdict != "passed") failed += fmt::format(" {}: {}.", gate.condition, gate.reason);
  }
  return "Failed." + failed;
}

TextTable gates_table(std::span<const GateResult> gates) {
  TextTable table{.title = all_passed(gates) ? "Gates: passed" : "Gates: failed",
                  .header = {"gate", "condition", "verdict", "why"},
                  .labels = 4};
  for (const GateResult& gate : gates)
    add_row(table, gate.gate, gate.condition, gate.verdict, gate.reason);
  return table;
}

std::string repetition_sentence(const Repetition& like) {
  const std::string audio =
      like.same_audio
          ? "The audio is the same as in the report that this repeats"
          : "The audio differs from the report that this repeats under " + join(like.other_audio);
  if (like.differences.empty()) return audio + '.';
  return audio + (like.same_audio ? ", but " : ": ") + join(like.differences, "; ") + '.';
}

TextTable edits_table(const Report& report) {
  TextTable table{
      .title = "Errors",
      .header = {"condition", "words", "sub", "del", "ins", "characters", "sub", "del", "ins"}};
  for (const ConditionReport& entry : report.conditions) {
    add_row(table, entry.name);
    append_edits(table.rows.back(), entry.words, entry.word_edits);
    append_edits(table.rows.back(), entry.characters, entry.char_edits);
  }
  return table;
}

std::vector<TextTable> further_tables(const std::vector<ConditionScores>& conditions,
                                      const std::vector<Breakdown>& breakdowns) {
  TextTable dialogue{
      .title = "Dialogue",
      .header = {"condition", "cpWER %", "cpCER %", "scAcc %", "cpWER unproved", "cpCER unproved"}};
  TextTable digits{.title = "Digit sequences",
                   .header = {"condition", "error rate %", "sequences", "wrong"}};
  TextTable marks{
      .title = "Punctuation",
      .header = {"condition", "mark", "precision %", "recall %", "F1 %", "in references"},
      .labels = 2};
  TextTable keywords{.title = "Keywords", .header = {"condition", "recall %", "said", "missed"}};
  Scores total;
  for (const ConditionScores& entry : conditions) {
    total += entry;
    const MarkCounts terms = entry.all_keywords();
    add_row(keywords, entry.name, percent(terms.recall()), terms.reference,
            terms.reference - terms.correct);
    add_row(dialogue, entry.name, percent(entry.cp_wer()), percent(entry.cp_cer()),
            percent(entry.sc_accuracy()), entry.cp_words_unproved, entry.cp_chars_unproved);
    add_row(digits, entry.name, percent(entry.digit_sequence_error_rate()), entry.digit_sequences,
            entry.digit_sequence_errors);
    for (const auto& [mark, counts] : punctuation_of(entry)) {
      add_row(marks, entry.name, mark, percent(counts.precision()), percent(counts.recall()),
              percent(counts.f1()), counts.reference);
    }
  }
  if (total.cp_words_unproved + total.cp_chars_unproved > 0) {
    dialogue.note = "An unproved segment has the errors of the best order found, an upper bound.";
  }
  std::vector<TextTable> tables;
  if (total.speaker_changes > 0) tables.push_back(std::move(dialogue));
  if (total.digit_sequences > 0) tables.push_back(std::move(digits));
  if (!total.keywords.empty()) tables.push_back(std::move(keywords));
  if (!marks.rows.empty()) tables.push_back(std::move(marks));
  std::ranges::transform(breakdowns, std::back_inserter(tables), breakdown_table);
  return tables;
}

std::vector<TextTable> score_tables(const FileScores& result) {
  TextTable rates{.title = fmt::format("{}: {} segments", result.name, result.segments),
                  .header = {"", "%", "interval", "errors", "of", "sub", "del", "ins"},
                  .note = resampling_note(result.statistics)};
  add_row(rates, "WER", percent(result.wer()), interval_text(result.wer_interval),
          result.word_errors());
  append_edits(rates.rows.back(), result.words, result.word_edits);
  add_row(rates, "CER", percent(result.cer()), interval_text(result.cer_interval),
          result.char_errors());
  append_edits(rates.rows.back(), result.characters, result.char_edits);
  std::vector<TextTable> tables = further_tables({result}, result.breakdowns);
  // There are no conditions here, so their column goes.
  for (TextTable& table : tables) {
    const std::size_t column = table.title.starts_with("By ");
    table.header.erase(table.header.begin() + column);
    for (RowCells& row : table.rows) row.erase(row.begin() + column);
    --table.labels;
  }
  tables.insert(tables.begin(), std::move(rates));
  TextTable worst{.title = "Most errors", .header = {"id", "errors", "words"}};
  for (const SegmentErrors& each : result.most_errors)
    add_row(worst, each.id, each.word_errors, each.words);
  if (result.segments > 1 && !worst.rows.empty()) tables.push_back(std::move(worst));
  return tables;
}

}  // namespace detail

std::string Report::table(TableFormat format) const {
  if (format == TableFormat::csv)
    return detail::format_tables({{detail::spreadsheet_table(*this)}}, format);
  auto tables = detail::further_tables({conditions.begin(), conditions.end()}, breakdowns);
  if (format != TableFormat::text) tables.insert(tables.begin(), detail::edits_table(*this));
  tables.insert(tables.begin(), detail::headline_table(*this));
  if (!breaking_points.empty()) {
    // The terminal's last lines are read first.
    tables.insert(format == TableFormat::text ? tables.end() : tables.begin(),
                  detail::breaking_table(*this));
  }
  if (!gates.empty()) tables.push_back(detail::gates_table(gates));
  return detail::format_tables(tables, format);
}

std::string Comparison::table(TableFormat format) const {
  const bool unrounded = format == TableFormat::csv;
  const bool has_changes = layout == TableLayout();
  std::vector<detail::TextTable> tables;
  if (!cells.empty() && !(unrounded && has_changes))
    tables.push_back(detail::cells_table(*this, unrounded));
  if (has_changes) tables.push_back(detail::comparison_table(*this, unrounded));
  return format == TableFormat::html ? detail::comparison_page(*this, tables)
                                     : detail::format_tables(tables, format);
}

}  // namespace badline
