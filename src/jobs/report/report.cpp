#include "badline/report.hpp"

#include "base/files.hpp"
#include "report/report_json.hpp"
#include "report/shareable.hpp"

namespace badline {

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
    if (clip.word_errors.size() == report.conditions.size()) continue;
    detail::fail("the clip '{}' does not have one count per condition", clip.id);
  }
  detail::make_shareable(report);
  return report;
}

Report Report::load(const std::filesystem::path& path) {
  std::error_code unknown;
  const std::filesystem::path file = is_directory(path, unknown) ? path / "report.json" : path;
  const std::string text = detail::read_text(file);
  try {
    return from_value(Value::from_json(text));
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
