// What the corpus tools share.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "badline/corpus_tools.hpp"

namespace badline::detail {

inline constexpr double seconds_per_hour = 3600;

/// Every tool does this first, which makes it independent of the order of the rows.
void sort_by_id(std::vector<Clip>& clips);

/// The length of the folder that all the paths start with.
std::size_t common_folder_size(std::span<const Clip> clips);

/// Sets each clip's `duration_s`. Throws AudioError at the first whose audio is needed and bad.
void measure_durations(std::span<Clip> clips, int threads);

double hours_of(std::span<const Clip> clips);

/// Throws UsageError unless `number`, if given, is finite and 0 or more.
void require_not_negative(const char* name, std::optional<double> number);

/// Sorted and distinct: none if the field is absent or blank, and several for a list, or for the
/// speakers of a dialogue.
std::vector<std::string> field_values(const Clip& clip, const std::string& field);
/// The values as one label, which is empty if there are none.
std::string field_label(const Clip& clip, const std::string& field);
GroupValues group_values(const Clip& clip, std::span<const std::string> fields);

/// Throws UsageError, with the fields that there are, unless some clip has a value for `field`.
void require_field(std::span<const Clip> clips, const std::string& field);

/// Gives, for a clip's index, the values that a split keeps on one side. `clips` must outlive it.
using SplitValues = std::function<std::vector<std::string>(std::size_t)>;
SplitValues split_values(std::span<const Clip> clips, const std::string& field, DialogueRule rule,
                         int threads);

/// Throws UsageError unless a rule about speakers is used with the speaker field.
void check_dialogue_rule(DialogueRule rule, const std::string& field);

/// Loads every clip, one recording after another, and shows it to `use` on any thread. Returns
/// those that could not be loaded.
std::vector<ClipFailure> load_each(std::span<const Clip> clips, int threads,
                                   const Progress& progress,
                                   const std::function<void(std::size_t, Audio&)>& use);

}  // namespace badline::detail
