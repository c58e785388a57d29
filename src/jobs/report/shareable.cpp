#include "report/shareable.hpp"

#include <algorithm>
#include <cctype>
#include <cstring>

#include "badline/random.hpp"
#include "base/fail.hpp"

namespace badline::detail {
namespace {

/// Whether what follows a slash is a folder's name, and then more of a path. That of "</i>" or
/// "+/- 3 m/s" is not.
bool starts_with_folder(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of('/'), text.size()));
  const std::size_t end = text.find_first_of("/<>");
  return end != text.npos && text[end] == '/' && text.find_first_not_of('/', end) != text.npos &&
         text.find_first_of(" -+") != 0;
}

/// Where an absolute path starts: at a slash that follows no name, as in "/a/b" and "v2@/a/b".
std::size_t path_start(std::string_view text) {
  for (std::size_t at = text.find('/'); at < text.size(); at = text.find('/', at + 1)) {
    const auto before = static_cast<unsigned char>(at > 0 ? text[at - 1] : ' ');
    const bool follows_name = before > 127 || std::isalnum(before) || std::strchr(".)]", before);
    if (!follows_name && starts_with_folder(text.substr(at))) return at;
  }
  return text.npos;
}

std::string without_folders(std::string_view text) {
  const std::size_t start = path_start(text);
  if (start == text.npos) return std::string(text);
  std::string_view path = text.substr(start);
  path = path.substr(0, path.find_last_not_of('/') + 1);
  return fmt::format("{}{}", text.substr(0, start), path.substr(path.rfind('/') + 1));
}

/// An id or a field's value that holds an absolute path must still differ from every other.
void relabel(std::string& label) {
  if (path_start(label) == label.npos) return;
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
  return without_folders(name);
}

void make_shareable(Report& report) {
  report.recognizer.name = shareable_name(report.recognizer.name);
  for (auto& entry : report.recognizer.versions) entry.second = without_folders(entry.second);
  for (ConditionReport& condition : report.conditions) {
    drop_folders(condition.recipe);
    drop_folders(condition.sweep);
  }
  for (ClipErrors& clip : report.clips) {
    relabel(clip.id);
    relabel(clip.speaker);
  }
  for (BreakingPoint& point : report.breaking_points) point.name = without_folders(point.name);
  for (TrialFailure& failure : report.failures) relabel(failure.id);
  for (Breakdown& breakdown : report.breakdowns) {
    for (ScoredGroup& group : breakdown.groups) relabel(group.value);
  }
}

}  // namespace badline::detail
