#include "report/shareable.hpp"

#include "badline/random.hpp"
#include "base/fail.hpp"

namespace badline::detail {
namespace {

std::string without_folders(std::string_view text) {
  if (!text.starts_with('/')) return std::string(text);
  text = text.substr(0, text.find_last_not_of('/') + 1);
  return std::string(text.substr(text.rfind('/') + 1));
}

/// An id or a field's value that is an absolute path must still differ from every other.
void relabel(std::string& label) {
  if (!label.starts_with('/')) return;
  label = fmt::format("{}~{:016x}", without_folders(label), derive_seed(0, label));
}

void drop_folders(Value& settings) {
  if (settings.is_string()) {
    settings = without_folders(settings.string());
  } else if (settings.is_list()) {
    for (Value& item : settings.list()) drop_folders(item);
  } else if (settings.is_map()) {
    for (auto& member : settings.map()) drop_folders(member.second);
  }
}

}  // namespace

std::string shareable_name(std::string_view name) {
  if (name.starts_with("command:")) name = name.substr(0, name.find(' '));
  const std::size_t kind = name.starts_with('/') ? 0 : name.find(':') + 1;
  return std::string(name.substr(0, kind)) + without_folders(name.substr(kind));
}

void make_shareable(Report& report) {
  report.recognizer.name = shareable_name(report.recognizer.name);
  for (ConditionReport& condition : report.conditions) {
    drop_folders(condition.recipe);
    drop_folders(condition.sweep);
  }
  for (ClipErrors& clip : report.clips) {
    relabel(clip.id);
    relabel(clip.speaker);
  }
  for (TrialFailure& failure : report.failures) relabel(failure.id);
  for (Breakdown& breakdown : report.breakdowns) {
    for (ScoredGroup& group : breakdown.groups) relabel(group.value);
  }
}

}  // namespace badline::detail
