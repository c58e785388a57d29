#include <algorithm>
#include <map>

#include "audio/recordings.hpp"
#include "badline/score.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "recognizers/transcribe.hpp"
#include "tools/shared.hpp"

namespace badline {
namespace {

struct Verdict {
  std::string hypothesis;
  std::optional<double> cer;
  std::string_view reason;  ///< Empty for a clip that is kept.
  std::string why;
};

/// Hears the clips of `batch`, and sets their verdicts and durations.
void judge_batch(std::span<const std::size_t> batch, std::span<Clip> clips, Recognizer& recognizer,
                 const RecognizerInfo& info, const FilterOptions& options,
                 std::span<Verdict> verdicts) {
  std::vector<Audio> audios;
  std::vector<std::size_t> loaded;
  for (const std::size_t i : batch) {
    try {
      audios.push_back(load(clips[i]));
      loaded.push_back(i);
      if (!clips[i].duration_s) clips[i].duration_s = audios.back().duration_s();
    } catch (const AudioError& error) {
      verdicts[i] = {.reason = "unreadable", .why = error.what()};
    }
  }
  const auto heard = detail::transcribe_clips(recognizer, info, std::move(audios));
  for (std::size_t k = 0; k < loaded.size(); ++k) {
    Verdict& verdict = verdicts[loaded[k]];
    if (heard[k].error) {
      verdict = {.reason = "recognizer_failed", .why = *heard[k].error};
      continue;
    }
    const Scores scores = score(*clips[loaded[k]].text, heard[k].text, options.normalizer);
    // A label of punctuation alone agrees only with silence.
    const double cer = static_cast<double>(scores.char_errors()) /
                       static_cast<double>(std::max<std::size_t>(scores.characters, 1));
    verdict = {heard[k].text, cer};
    if (cer <= options.max_cer) continue;
    verdict.reason = "cer";
    verdict.why = fmt::format("its CER, {:.3f}, is above {}", cer, options.max_cer);
  }
}

std::vector<Verdict> judge_clips(std::span<Clip> clips, Recognizer& recognizer,
                                 const FilterOptions& options) {
  std::vector<Verdict> verdicts(clips.size());
  std::vector<std::size_t> labelled;
  for (const std::size_t i : detail::loading_order(clips)) {
    if (!clips[i].text.value_or("").empty()) {
      labelled.push_back(i);
    } else {
      verdicts[i] = {.reason = "no_text", .why = "it has no text"};
    }
  }
  if (labelled.empty()) detail::fail("no clip has a text to compare with the recognizer's");
  const RecognizerInfo info = detail::checked_info(recognizer);
  const std::size_t size = std::min(info.batch_size, labelled.size());
  const auto judge = [&](std::size_t batch) {
    const auto rest = std::span(labelled).subspan(batch * size);
    judge_batch(rest.first(std::min(size, rest.size())), clips, recognizer, info, options,
                verdicts);
  };
  detail::parallel_for((labelled.size() + size - 1) / size, info.thread_safe ? options.threads : 1,
                       judge, options.progress);
  return verdicts;
}

/// A group's median is over all its clips that were heard, those already dropped included.
std::vector<FilterReport::Group> drop_bad_groups(std::span<const Clip> clips,
                                                 const std::string& field, double limit,
                                                 std::span<Verdict> verdicts) {
  std::map<std::string, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < clips.size(); ++i) {
    const std::string label = detail::field_label(clips[i], field);
    if (verdicts[i].cer && !label.empty()) groups[label].push_back(i);
  }
  std::vector<FilterReport::Group> dropped;
  for (auto& [label, members] : groups) {
    const auto cer = [&](std::size_t i) { return *verdicts[i].cer; };
    std::ranges::sort(members, {}, cer);
    const std::size_t count = members.size();
    const double median = (cer(members[(count - 1) / 2]) + cer(members[count / 2])) / 2;
    if (median <= limit) continue;
    dropped.push_back({label, median, count});
    for (const std::size_t i : members) {
      if (!verdicts[i].reason.empty()) continue;
      verdicts[i].reason = "group";
      verdicts[i].why = fmt::format("the median CER of {} '{}', {:.3f}, is above {}", field, label,
                                    median, limit);
    }
  }
  return dropped;
}

}  // namespace

Filtered filter_clips(std::vector<Clip> clips, Recognizer& recognizer,
                      const FilterOptions& options) {
  detail::require_not_negative("max_cer", options.max_cer);
  detail::require_not_negative("max_median_cer", options.max_median_cer);
  detail::sort_by_id(clips);
  if (options.by) detail::require_field(clips, *options.by);
  Filtered result{.report = {.by = options.by.value_or("speaker")}};
  FilterReport& report = result.report;
  std::vector<Verdict> verdicts = judge_clips(clips, recognizer, options);
  report.dropped_groups = drop_bad_groups(clips, report.by, options.max_median_cer, verdicts);
  const auto count = [&](std::string_view reason) {
    return std::ranges::count(verdicts, reason, &Verdict::reason);
  };
  for (const char* reason : {"cer", "group", "no_text", "unreadable", "recognizer_failed"}) {
    report.reasons.emplace_back(reason, count(reason));
  }
  report.failed = count("unreadable") + count("recognizer_failed");
  for (std::size_t i = 0; i < clips.size(); ++i) {
    const Verdict& verdict = verdicts[i];
    if (verdict.reason.empty()) {
      result.kept.push_back(std::move(clips[i]));
      continue;
    }
    Value row = clips[i].fields();
    row["dropped"] = verdict.reason;
    row["why"] = verdict.why;
    if (verdict.cer) {
      row["cer"] = *verdict.cer;
      row["hypothesis"] = verdict.hypothesis;
    }
    result.dropped.emplace_back(std::move(clips[i])).row = row.to_json();
  }
  report.kept = {result.kept.size(), detail::hours_of(result.kept)};
  report.dropped = {result.dropped.size(), detail::hours_of(result.dropped)};
  return result;
}

std::filesystem::path FilterPaths::dropped_or_default() const {
  if (!dropped.empty()) return dropped;
  std::filesystem::path path = kept.has_filename() ? kept : kept.parent_path();
  for (const char* extension : {".gz", ".jsonl", ".json"}) {
    if (path.extension() == extension) path.replace_extension();
  }
  return path += ".dropped.jsonl";
}

void FilterPaths::check(const WriteOptions& options) const {
  check_manifest_path(kept, options);
  check_manifest_path(dropped_or_default(), {.input = options.input});
  const auto full = [](const std::filesystem::path& path) {
    return weakly_canonical(absolute(path));
  };
  if (full(kept) == full(dropped_or_default())) {
    detail::fail("the kept and the dropped clips cannot both go to {}", kept.string());
  }
}

void write_filtered(const Filtered& filtered, const FilterPaths& paths,
                    const WriteOptions& options) {
  paths.check(options);
  write_manifest(filtered.dropped, paths.dropped_or_default(), {.threads = options.threads});
  write_manifest(filtered.kept, paths.kept, options);
}

}  // namespace badline
