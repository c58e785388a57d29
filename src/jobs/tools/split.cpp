#include <algorithm>
#include <array>
#include <unordered_map>

#include "badline/random.hpp"
#include "base/fail.hpp"
#include "base/fields.hpp"
#include "base/files.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "tools/partition.hpp"
#include "tools/shared.hpp"
#include "write/writers.hpp"

namespace badline {
namespace {
namespace fs = std::filesystem;
using detail::Part;
using detail::PartitionProblem;

constexpr std::array split_part_names = {"train", "dev", "test", "unused"};
constexpr std::array every_manifest_format = {ManifestFormat::nemo, ManifestFormat::kaldi,
                                              ManifestFormat::lhotse};

/// Gives each clip the values of all the clips of its recording, which so stay together.
void join_by_recording(std::span<const Clip> clips, std::vector<std::vector<std::uint64_t>>& values,
                       int threads) {
  std::vector<std::uint64_t> recordings(clips.size());
  detail::parallel_batches(clips.size(), threads, [&](std::size_t i) {
    const bool names_one =
        detail::ascii_lower(clips[i].row).find("\"recording") != std::string::npos;
    recordings[i] =
        derive_seed(0, names_one ? detail::field_label(clips[i], "recording") : clips[i].path);
  });
  std::unordered_map<std::uint64_t, std::size_t> first_of(clips.size());
  for (std::size_t i = 0; i < clips.size(); ++i) {
    std::vector<std::uint64_t>& all = values[first_of.try_emplace(recordings[i], i).first->second];
    if (&all == &values[i]) continue;
    for (const std::uint64_t value : values[i]) {
      if (std::ranges::find(all, value) == all.end()) all.push_back(value);
    }
  }
  for (std::size_t i = 0; i < clips.size(); ++i) values[i] = values[first_of[recordings[i]]];
}

/// Values are known by seeded hashes, whose order is the random one. A collision would only keep
/// two values on one side.
PartitionProblem describe_split(std::span<const Clip> clips, const SplitOptions& options,
                                DialogueRule rule) {
  const auto values_of = detail::split_values(clips, options.by, rule, options.threads);
  // A whole path would make the split depend on where the corpus lies.
  const std::size_t folder =
      detail::same_field_name(options.by, "recording") ? detail::common_folder_size(clips) : 0;
  const std::uint64_t seed = derive_seed(options.seed, "split");
  std::vector<std::vector<std::uint64_t>> hashes(clips.size());
  detail::parallel_batches(clips.size(), options.threads, [&](std::size_t i) {
    const std::vector<std::string> values = values_of(i);
    if (values.empty()) {
      detail::fail("'{}' has no value for '{}', so no side is safe for it", clips[i].id,
                   options.by);
    }
    for (const std::string_view value : values) {
      hashes[i].push_back(derive_seed(seed, value.substr(value == clips[i].path ? folder : 0)));
    }
  });
  if (detail::same_field_name(options.by, "speaker") && !options.share_recordings) {
    join_by_recording(clips, hashes, options.threads);
  }
  std::vector<std::uint64_t> sorted;
  for (const auto& own : hashes) {
    for (const std::uint64_t hash : own) {
      if (sorted.empty() || sorted.back() != hash) sorted.push_back(hash);
    }
  }
  std::ranges::sort(sorted);
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());

  PartitionProblem problem{.value_count = sorted.size()};
  for (std::size_t i = 0; i < clips.size(); ++i) {
    for (const std::uint64_t hash : hashes[i]) {
      problem.members.push_back(std::ranges::lower_bound(sorted, hash) - sorted.begin());
    }
    problem.starts.push_back(problem.members.size());
    problem.hours.push_back(*clips[i].duration_s / detail::seconds_per_hour);
  }
  return problem;
}

using Parts = std::array<SplitReport::Part, 4>;

Parts describe_parts(const PartitionProblem& problem, std::span<const Part> sides,
                     const detail::PartitionTargets& targets) {
  const std::array<std::optional<double>, 4> asked = {targets.train_hours, targets.dev_hours,
                                                      targets.test_hours};
  Parts parts;
  for (int side = 0; side < 4; ++side) {
    SplitReport::Part& part =
        parts[side] = {.name = split_part_names[side], .asked_hours = asked[side]};
    std::vector<bool> held(problem.value_count);
    for (std::size_t i = 0; i < sides.size(); ++i) {
      if (sides[i] != static_cast<Part>(side)) continue;
      ++part.clips;
      part.hours += problem.hours[i];
      for (const std::uint32_t value : problem.values_of(i)) held[value] = true;
    }
    part.values = std::count(held.begin(), held.end(), true);
  }
  return parts;
}

/// The first part that is asked for and has no clips, or null.
const SplitReport::Part* empty_part(const Parts& parts) {
  for (const SplitReport::Part& part : std::span(parts).first(3)) {
    if (part.asked_hours != 0 && part.clips == 0) return &part;
  }
  return nullptr;
}

std::optional<double> hours_kept(const Parts& parts) {
  if (empty_part(parts)) return std::nullopt;
  return parts[0].hours + parts[1].hours + parts[2].hours;
}

detail::PartitionTargets split_targets(const SplitOptions& options, double total_hours) {
  detail::require_not_negative("dev_hours", options.dev_hours);
  detail::require_not_negative("test_hours", options.test_hours);
  detail::require_not_negative("train_hours", options.train_hours);
  const detail::PartitionTargets targets{options.dev_hours.value_or(total_hours / 10),
                                         options.test_hours.value_or(total_hours / 10),
                                         options.train_hours};
  if (targets.dev_hours + targets.test_hours >= total_hours && options.train_hours != 0) {
    detail::fail("dev and test ask for {:.4g} hours, which leaves none of the {:.4g} for train",
                 targets.dev_hours + targets.test_hours, total_hours);
  }
  return targets;
}

std::optional<double> hours_kept_by(DialogueRule rule, std::span<const Clip> clips,
                                    const SplitOptions& options,
                                    const detail::PartitionTargets& targets) try {
  const PartitionProblem problem = describe_split(clips, options, rule);
  return hours_kept(describe_parts(problem, detail::partition(problem, targets), targets));
} catch (const UsageError&) {
  return std::nullopt;  // Some clip does not name the speakers that this rule needs.
}

fs::path split_part_path(const fs::path& folder, const std::string& part, ManifestFormat format) {
  if (format == ManifestFormat::kaldi) return folder / part;
  return folder / (format == ManifestFormat::nemo ? part + ".jsonl" : "cuts_" + part + ".jsonl.gz");
}

}  // namespace

Split split_clips(std::vector<Clip> clips, const SplitOptions& options) {
  detail::check_dialogue_rule(options.dialogues, options.by);
  if (options.share_recordings && !detail::same_field_name(options.by, "speaker")) {
    detail::fail("only a split by speaker keeps recordings whole, and this is by '{}'", options.by);
  }
  detail::sort_by_id(clips);
  detail::require_field(clips, options.by);
  detail::measure_durations(clips, options.threads);
  const auto targets = split_targets(options, detail::hours_of(clips));
  const PartitionProblem problem = describe_split(clips, options, options.dialogues);
  const std::vector<Part> sides = detail::partition(problem, targets);
  Split split{.report = {options.by, options.seed, describe_parts(problem, sides, targets)}};
  SplitReport& report = split.report;
  const bool is_linked = problem.members.size() > problem.size();
  if (const auto* part = empty_part(report.parts)) {
    detail::fail("the {} values of '{}' are too few{} to give {} its own", problem.value_count,
                 options.by,
                 is_linked ? ", or too closely linked by dialogues and shared recordings (see " +
                                 detail::option("share_recordings") + "),"
                           : "",
                 part->name);
  }

  const bool is_primary = options.dialogues == DialogueRule::primary;
  if (is_primary || (is_linked && detail::same_field_name(options.by, "speaker"))) {
    const auto hours = [&](DialogueRule rule) {
      return rule == options.dialogues ? hours_kept(report.parts)
                                       : hours_kept_by(rule, clips, options, targets);
    };
    report.dialogues = options.dialogues;
    report.strict_hours = hours(DialogueRule::strict);
    report.primary_hours = hours(DialogueRule::primary);
  }

  // Train stays where it is, as a copy of the list would be much of the memory.
  const std::array others = {&split.dev, &split.test, &split.unused};
  std::size_t kept = 0;
  for (std::size_t i = 0; i < clips.size(); ++i) {
    if (sides[i] != Part::train) {
      others[static_cast<int>(sides[i]) - 1]->push_back(std::move(clips[i]));
    } else if (kept++ != i) {
      clips[kept - 1] = std::move(clips[i]);
    }
  }
  clips.resize(kept);
  split.train = std::move(clips);
  return split;
}

std::vector<fs::path> split_parts(const fs::path& path) {
  std::error_code absent;
  if (!fs::exists(path / "split.json", absent)) return {path};
  std::vector<fs::path> parts;
  for (const ManifestFormat format : every_manifest_format) {
    for (const char* name : {"train", "dev", "test"}) {
      const fs::path part = split_part_path(path, name, format);
      if (fs::is_regular_file(part, absent) || fs::exists(part / "wav.scp", absent))
        parts.push_back(part);
    }
  }
  return parts;
}

void write_split(const Split& split, const fs::path& folder, const WriteOptions& options) {
  const fs::path report = folder / "split.json";
  std::error_code absent;
  const bool is_rerun = fs::exists(report, absent);
  std::vector<fs::path> earlier;
  for (const ManifestFormat format : every_manifest_format) {
    for (const char* part : split_part_names) {
      const fs::path path = split_part_path(folder, part, format);
      const bool is_kaldi = format == ManifestFormat::kaldi;
      const bool is_there = fs::exists(is_kaldi ? path / detail::kaldi_marker : path, absent);
      if (format != options.format && !(is_rerun && is_there)) continue;
      check_manifest_path(path, {.format = format, .input = options.input});
      if (is_there && !is_rerun) {
        detail::fail("{} is there, and no split by badline wrote it; choose another output",
                     path.string());
      }
      if (is_there) earlier.push_back(is_kaldi ? path / "wav.scp" : path);
    }
  }
  // Parts of two different splits must never lie together, even if this run is killed.
  for (const fs::path& path : earlier) fs::remove(path, absent);
  detail::make_folder(folder);
  detail::write_file(report, split.report.to_value().to_json(2) + "\n");
  const std::array parts = {&split.train, &split.dev, &split.test, &split.unused};
  for (int part = 0; part < 4; ++part) {
    if (parts[part]->empty()) continue;
    write_manifest(*parts[part], split_part_path(folder, split_part_names[part], options.format),
                   options);
  }
}

}  // namespace badline
