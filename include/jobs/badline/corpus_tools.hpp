// Tools that build test sets. No result depends on the order of the clips or on the number of
// threads, and clips come back sorted by id. A field is any of a row's, in any letter case, or
// "recording". Durations that a manifest lacks are read from the audio. A report's
// `to_value()` is the JSON that its command prints.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "badline/manifest.hpp"
#include "badline/normalize.hpp"
#include "badline/progress.hpp"
#include "badline/recognizer.hpp"
#include "badline/write_manifest.hpp"

namespace badline {

/// Which speakers of a dialogue are kept to one side of a split.
enum class DialogueRule {
  strict,   ///< All of them. A clip whose speakers are on different sides is left out.
  primary,  ///< Only the one who speaks most in the recording, or a row's `primary_speaker`.
};

/// From "strict" or "primary". Throws UsageError at any other.
DialogueRule dialogue_rule_named(std::string_view name);

struct SplitOptions {
  std::string by = "speaker";
  /// Each a tenth of the corpus by default. 0 asks for no such part.
  std::optional<double> dev_hours;
  std::optional<double> test_hours;
  std::optional<double> train_hours;  ///< By default all the rest.
  DialogueRule dialogues = DialogueRule::strict;
  std::uint64_t seed = 0;
  int threads = 0;  ///< 0 for all cores.
  /// Lets a split by speaker put the clips of one recording on different sides.
  bool share_recordings = false;
};

struct SplitReport {
  struct Part {
    std::string name;
    std::size_t clips = 0;
    double hours = 0;
    std::size_t values = 0;  ///< Of the field `by`.
    std::optional<double> asked_hours;
  };
  std::string by;
  std::uint64_t seed = 0;
  std::array<Part, 4> parts;  ///< Train, dev, test and unused.
  /// For dialogues: the rule that was used, and the hours that each rule keeps if it can split.
  std::optional<DialogueRule> dialogues;
  std::optional<double> strict_hours;
  std::optional<double> primary_hours;

  Value to_value() const;
};

struct Split {
  std::vector<Clip> train;
  std::vector<Clip> dev;
  std::vector<Clip> test;
  /// Dialogues across two sides, and what is beyond `train_hours`.
  std::vector<Clip> unused;
  SplitReport report;
};

/// Splits close to the asked hours, with no value of `options.by` on two sides.
Split split_clips(std::vector<Clip> clips, const SplitOptions& options = {});

/// Writes the parts that have clips, and the report as split.json, in place of an earlier split.
void write_split(const Split& split, const std::filesystem::path& folder,
                 const WriteOptions& options = {});

/// Train, dev and test in a folder that `write_split` made. Any other path stands for itself.
std::vector<std::filesystem::path> split_parts(const std::filesystem::path& path);

struct NamedClips {
  std::string name;
  std::vector<Clip> clips;
};

struct CheckOptions {
  std::string by = "speaker";
  DialogueRule dialogues = DialogueRule::strict;
  /// If false, audio counts as shared only where rows name the same stretch of one file.
  bool open_audio = true;
  int threads = 0;
  Progress progress;
};

struct CheckReport {
  struct SharedValue {
    std::string value;
    std::vector<std::pair<std::string, std::size_t>> clips;  ///< How many, in each split.
  };
  struct Place {
    std::string split;
    std::string id;
  };
  struct SharedAudio {
    bool identical = false;  ///< Or else overlapping.
    std::array<Place, 2> clips;
  };
  std::string by;
  bool opened_audio = false;
  std::size_t clips_without_value = 0;
  std::vector<SharedValue> shared_values;
  std::vector<SharedAudio> shared_audio;
  std::vector<ClipFailure> unreadable;

  bool clean() const { return shared_values.empty() && shared_audio.empty() && unreadable.empty(); }
  Value to_value() const;
};

/// Audits splits for values and audio that are on two sides.
CheckReport check_splits(std::vector<NamedClips> splits, const CheckOptions& options = {});

/// A number of clips or of hours.
struct Amount {
  std::optional<std::size_t> clips;
  std::optional<double> hours;
};

struct SampleOptions {
  /// Each combination of these fields' values is a stratum.
  std::vector<std::string> by;
  Amount size;  ///< Give one of the two.
  /// Shares follow the corpus's own, instead of being equal.
  bool proportional = false;
  std::string source = "source";  ///< The field that `max_per_source` applies to.
  Amount max_per_source;
  std::uint64_t seed = 0;
  int threads = 0;
};

/// Each field that clips are grouped by, and a group's value for it, if it has one.
using GroupValues = std::vector<std::pair<std::string, std::optional<std::string>>>;

struct SampleReport {
  struct Share {
    std::size_t clips = 0;
    std::optional<double> hours;        ///< Unless some clip's duration is unknown.
    std::optional<double> asked_clips;  ///< One of these two.
    std::optional<double> asked_hours;
    bool is_short = false;
  };
  struct Stratum {
    GroupValues values;
    Share share;
    std::size_t available_clips = 0;
    bool capped = false;  ///< Whether a source's cap kept any of them out.
  };
  Share total;
  std::vector<Stratum> strata;

  Value to_value() const;
};

/// The clips that a tool gives, and its report.
template <class Report>
struct Selection {
  std::vector<Clip> clips;
  Report report;
};

/// What a stratum cannot give is taken from the others.
Selection<SampleReport> sample_clips(std::vector<Clip> clips, const SampleOptions& options);

struct SegmentOptions {
  /// No segment is longer, unless speech goes on for longer with no pause.
  double max_duration_s = 30;
  /// A longer gap between turns always ends a segment, as it may hold speech without a transcript.
  double max_pause_s = 5;
  int threads = 0;
  Progress progress;
};

struct SegmentReport {
  std::size_t clips = 0;
  double hours = 0;
  std::size_t too_long = 0;
  std::size_t cut_without_text = 0;  ///< Clips whose text had no times, so their pieces have none.
  std::vector<ClipFailure> unreadable;

  Value to_value() const;
};

/// Merges each recording's timed turns into segments, with `<sc>` transcripts and every utterance
/// whole, and cuts long untimed audio at pauses.
Selection<SegmentReport> segment_clips(std::vector<Clip> clips, const SegmentOptions& options = {});

struct FilterOptions {
  double max_cer = 0.4;
  double max_median_cer = 0.35;
  /// The field whose groups are judged by their median. By default the speaker, where known.
  std::optional<std::string> by;
  Normalizer normalizer = Normalizer();
  int threads = 0;
  Progress progress;
};

struct FilterReport {
  struct Size {
    std::size_t clips = 0;
    double hours = 0;
  };
  struct Group {
    std::string value;
    double median_cer = 0;
    std::size_t clips = 0;
  };
  Size kept;
  Size dropped;
  std::vector<std::pair<std::string, std::size_t>> reasons;  ///< The clips dropped for each.
  std::size_t failed = 0;  ///< Those that were unreadable, or that the recognizer failed on.
  std::string by;
  std::vector<Group> dropped_groups;

  Value to_value() const;
};

struct Filtered {
  std::vector<Clip> kept;
  /// With the fields `dropped` (the reason) and `why`, and if heard `cer` and `hypothesis`.
  std::vector<Clip> dropped;
  FilterReport report;
};

/// Keeps the clips whose text agrees with what the recognizer hears.
Filtered filter_clips(std::vector<Clip> clips, Recognizer& recognizer,
                      const FilterOptions& options = {});

struct FilterPaths {
  std::filesystem::path kept;
  std::filesystem::path dropped;  ///< Always JSON Lines. By default, kept.dropped.jsonl.

  std::filesystem::path dropped_or_default() const;
  /// Throws the UsageError that writing would, before the recognizer's time is spent.
  void check(const WriteOptions& options) const;
};

void write_filtered(const Filtered& filtered, const FilterPaths& paths,
                    const WriteOptions& options = {});

struct StatsOptions {
  std::vector<std::string> by;
  /// Decodes every clip, to list those that are `unreadable`.
  bool open_audio = true;
  int threads = 0;
  Progress progress;
};

struct StatsReport {
  struct Group {
    GroupValues values;
    std::size_t clips = 0;
    double hours = 0;
    std::size_t speakers = 0;
    std::size_t words = 0;
    double overlap_hours = 0;
    std::size_t speaker_changes = 0;
    std::size_t clips_without_duration = 0;
  };
  Group total;
  std::vector<Group> groups;
  bool opened_audio = false;
  std::vector<ClipFailure> unreadable;

  Value to_value() const;
};

StatsReport corpus_stats(std::vector<Clip> clips, const StatsOptions& options = {});

}  // namespace badline
