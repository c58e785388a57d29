#include "badline/report.hpp"

#include <cmath>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "report/shareable.hpp"
#include "report/tables.hpp"

namespace badline {
namespace {

double rate_or_nan(const Value& rate) { return rate.is_null() ? NAN : rate.number(); }

void make_shareable(Value& report) {
  const auto relabel = [](Value& entries, const char* key) {
    for (Value& entry : entries.list())
      entry[key] = detail::shareable_label(entry.at(key).string());
  };
  report["recognizer"]["name"] = detail::shareable_name(report["recognizer"].at("name").string());
  for (Value& condition : report["conditions"].list()) {
    detail::drop_folders(condition["recipe"]);
    detail::drop_folders(condition["sweep"]);
  }
  relabel(report["clips"], "id");
  relabel(report["clips"], "speaker");
  relabel(report["failures"], "id");
  for (Value& breakdown : report["breakdowns"].list()) relabel(breakdown["groups"], "value");
}

}  // namespace

Report::Report(Value data) : data_(std::move(data)) {
  const Value* format = data_.is_map() ? data_.find("format") : nullptr;
  if (!format || *format != Value("badline-report"))
    detail::fail("this is not a report of badline eval");
  if (data_.at("version") != Value(version)) {
    detail::fail("the report has version {}, and this badline reads version {}",
                 data_.at("version").to_text(), version);
  }
  for (const Value& clip : data_.at("clips").list()) {
    if (clip.at("word_errors").list().size() == data_.at("conditions").list().size()) continue;
    detail::fail("the clip {} does not have one count per condition", clip.at("id").to_json());
  }
  make_shareable(data_);
}

Report Report::load(const std::filesystem::path& path) {
  std::error_code unknown;
  const std::filesystem::path file = is_directory(path, unknown) ? path / "report.json" : path;
  const std::string text = detail::read_text(file);
  try {
    return Report(Value::from_json(text));
  } catch (const UsageError& error) {
    detail::fail("{}: {}", file.string(), error.what());
  }
}

const Value& Report::condition(std::string_view name) const {
  std::vector<std::string> names;
  for (const Value& entry : data_.at("conditions").list()) {
    if (names.emplace_back(entry.at("name").string()) == name) return entry;
  }
  detail::fail("the report has no condition '{}'; {}", name, detail::suggest(name, names));
}

double Report::wer(std::string_view name) const { return rate_or_nan(condition(name).at("wer")); }
double Report::cer(std::string_view name) const { return rate_or_nan(condition(name).at("cer")); }
std::size_t Report::failed() const { return data_.at("failures").list().size(); }

std::string Report::to_json() const {
  // A line for each clip keeps a large report small, and its differences readable.
  Value head = Value::Map{};
  for (const auto& entry : data_.map()) {
    if (entry.first != "clips") head.map().push_back(entry);
  }
  for (Value& failure : head["failures"].list()) {
    failure["path"] = "";
    failure["cause"] = "see hypotheses.jsonl";
  }
  std::vector<std::string> clips;
  for (const Value& clip : data_.at("clips").list()) clips.push_back("\n    " + clip.to_json());
  std::string json = head.to_json(2);
  json.erase(json.rfind("\n}"));
  return json + ",\n  \"clips\": [" + detail::join(clips, ",") + "\n  ]\n}\n";
}

std::string Report::table(TableFormat format) const {
  if (format == TableFormat::csv)
    return detail::format_tables({{detail::spreadsheet_table(data_)}}, format);
  const Value::List& conditions = data_.at("conditions").list();
  std::vector<detail::TextTable> tables{detail::headline_table(data_)};
  if (format != TableFormat::text) tables.push_back(detail::edits_table(conditions));
  for (const auto& more :
       {detail::further_tables(conditions), detail::breakdown_tables(data_.at("breakdowns"))}) {
    tables.insert(tables.end(), more.begin(), more.end());
  }
  return detail::format_tables(tables, format);
}

std::string Comparison::table(TableFormat format) const {
  return detail::format_tables({{detail::comparison_table(data, format == TableFormat::csv)}},
                               format);
}

}  // namespace badline
