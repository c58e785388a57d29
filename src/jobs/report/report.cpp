#include "badline/report.hpp"

#include <algorithm>
#include <fstream>
#include <utility>

#include "base/files.hpp"
#include "base/text.hpp"
#include "graph/sweep_names.hpp"
#include "report/report_json.hpp"
#include "report/shareable.hpp"

namespace badline {
namespace {

bool has_a_count_for_each(const ClipErrors& clip, const Report& report) {
  const std::size_t conditions = report.conditions.size();
  if (!clip.groups.empty() && clip.groups.size() != report.breakdowns.size()) return false;
  for (std::size_t i = 0; i < clip.groups.size(); ++i) {
    if (clip.groups[i] >= report.breakdowns[i].groups.size()) return false;
  }
  return clip.word_errors.size() == conditions &&
         std::ranges::all_of(clip.other_errors,
                             [&](const auto& entry) { return entry.second.size() == conditions; });
}

/// So that a stored "noise--5db" pairs with today's "noise-minus5db".
void respell_sweeps(Report& report) {
  for (ConditionReport& entry : report.conditions) {
    if (entry.sweep.is_null()) continue;
    if (entry.sweep.at("values").map().empty()) detail::fail("'{}' sweeps nothing", entry.name);
    const std::string name =
        detail::name_of_point(entry.sweep.at("name").string(), entry.sweep.at("values").map());
    if (name == entry.name || detail::first_spelling(name) != entry.name) continue;
    const std::string stored = std::exchange(entry.name, name);
    const auto respell = [&](std::string& other) { other = other == stored ? name : other; };
    for (TrialFailure& failure : report.failures) respell(failure.condition);
    for (Breakdown& breakdown : report.breakdowns) {
      for (MeanRates& mean : breakdown.macro) respell(mean.name);
      for (ScoredGroup& group : breakdown.groups) {
        for (ConditionScores& scores : group.conditions) respell(scores.name);
      }
    }
  }
}

/// Whether a hypothesis in a run's file has something in brackets, other than <sc>. Nothing if the
/// file is too short to tell.
std::optional<bool> hypotheses_hold_tags(const std::filesystem::path& file, const Report& report) {
  std::size_t rows = 0;
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    ++rows;
    if (line.find_first_of("[<") == line.npos) continue;
    Value row;
    try {
      row = Value::from_json(line);
    } catch (const UsageError&) {
      continue;  // A line that a kill cut off must not keep the report shut.
    }
    const Value* heard = row.is_map() ? row.find("pred_text") : nullptr;
    const std::string text = heard ? detail::ascii_lower(heard->to_text()) : "";
    for (std::size_t at = 0; (at = text.find_first_of("[<", at)) != text.npos; ++at) {
      if (text.compare(at, 4, "<sc>") != 0 && text.find_first_of("]>", at) != text.npos)
        return true;
    }
  }
  for (const ConditionReport& entry : report.conditions) {
    if (rows < entry.clips - entry.failed) return std::nullopt;
    rows -= entry.clips - entry.failed;
  }
  return false;
}

bool may_have_counted_tags(const Report& report) {
  const Value* rules = report.normalizer.find("rules_version");
  const Value* normalizes = report.normalizer.find("normalize");
  return (!rules || *rules == Value(1)) && (!normalizes || *normalizes != Value(false));
}

}  // namespace

Report Report::from_value(const Value& json) {
  const Value* format = json.is_map() ? json.find("format") : nullptr;
  if (!format || *format != Value(detail::report_format))
    detail::fail("this is not a report of badline eval");
  if (json.at("version") != Value(version)) {
    detail::fail("the report has version {}, and this badline reads version {}",
                 json.at("version").to_text(), version);
  }
  Report report;
  detail::read_json(json, report);
  for (const ClipErrors& clip : report.clips) {
    if (has_a_count_for_each(clip, report)) continue;
    detail::fail("the clip '{}' does not have one count per condition", clip.id);
  }
  // PocketSphinx leaves its fillers out of its text.
  if (may_have_counted_tags(report) && report.recognizer.name != "pocketsphinx")
    report.counted_tags.reset();
  respell_sweeps(report);
  detail::make_shareable(report);
  return report;
}

Report Report::load(const std::filesystem::path& path) {
  std::error_code unknown;
  const std::filesystem::path file = is_directory(path, unknown) ? path / "report.json" : path;
  const std::string text = detail::read_text(file);
  try {
    Report report = from_value(Value::from_json(text));
    if (may_have_counted_tags(report)) {
      const auto found = hypotheses_hold_tags(file.parent_path() / "hypotheses.jsonl", report);
      if (found.has_value()) report.counted_tags = found;
    }
    return report;
  } catch (const UsageError& error) {
    detail::fail("{}: {}", file.string(), error.what());
  }
}

const ConditionReport& Report::condition(std::string_view name) const {
  std::vector<std::string> names;
  for (const ConditionReport& entry : conditions) {
    if (names.emplace_back(entry.name) == name) return entry;
  }
  detail::fail("the report has no condition '{}'; {}", name, detail::suggest(name, names));
}

Value Report::to_value() const { return detail::json_of(*this); }

std::string Report::to_json() const {
  Value head = to_value();
  for (Value& failure : head["failures"].list()) {
    failure["path"] = "";
    failure["cause"] = "see hypotheses.jsonl";
  }
  // A line for each clip keeps a large report small, and its differences readable.
  std::vector<std::string> lines;
  for (const Value& clip : head.at("clips").list()) lines.push_back("\n    " + clip.to_json());
  head.erase("clips");
  std::string json = head.to_json(2);
  json.erase(json.rfind("\n}"));
  return json + ",\n  \"clips\": [" + detail::join(lines, ",") + "\n  ]\n}\n";
}

Comparison Comparison::from_value(const Value& json) {
  Comparison comparison;
  detail::read_json(json, comparison);
  return comparison;
}

Value Comparison::to_value() const { return detail::json_of(*this); }

}  // namespace badline
