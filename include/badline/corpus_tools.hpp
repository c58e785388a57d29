// Tools that build test sets. No result depends on the order of the clips or on the number of
// threads, and clips come back sorted by id. A field is any of a row's, in any letter case, or
// "recording". Durations that a manifest lacks are read from the audio.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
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
};

struct Split {
  std::vector<Clip> train;
  std::vector<Clip> dev;
  std::vector<Clip> test;
  /// Dialogues across two sides, and what is beyond `train_hours`.
  std::vector<Clip> unused;
  /// Each part's clips, hours and values, and for dialogues the hours that each rule keeps.
  Value report;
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

/// Audits splits. The report lists `shared_values`, `shared_audio` and `unreadable`, counts
/// `clips_without_value`, and is `clean` if the lists are empty.
Value check_splits(std::vector<NamedClips> splits, const CheckOptions& options = {});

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

struct Selection {
  std::vector<Clip> clips;
  Value report;
};

/// What a stratum cannot give is taken from the others. The report's `strata` say which are
/// `short`.
Selection sample_clips(std::vector<Clip> clips, const SampleOptions& options);

struct SegmentOptions {
  /// No segment is longer, unless speech goes on for longer with no pause.
  double max_duration_s = 30;
  /// A longer gap between turns always ends a segment, as it may hold speech without a transcript.
  double max_pause_s = 5;
  int threads = 0;
  Progress progress;
};

/// Merges each recording's timed turns into segments, with `<sc>` transcripts and every utterance
/// whole, and cuts long untimed audio at pauses. The report lists what is `unreadable`.
Selection segment_clips(std::vector<Clip> clips, const SegmentOptions& options = {});

struct FilterOptions {
  double max_cer = 0.4;
  double max_median_cer = 0.35;
  /// The field whose groups are judged by their median. By default the speaker, where known.
  std::optional<std::string> by;
  Normalizer normalizer = Normalizer();
  int threads = 0;
  Progress progress;
};

struct Filtered {
  std::vector<Clip> kept;
  /// With the fields `dropped` (the reason) and `why`, and if heard `cer` and `hypothesis`.
  std::vector<Clip> dropped;
  Value report;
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

/// Clips, hours, speakers, words, overlap and speaker changes: the `total`, and for `groups`.
Value corpus_stats(std::vector<Clip> clips, const StatsOptions& options = {});

}  // namespace badline
