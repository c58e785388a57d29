#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "badline/augment.hpp"
#include "badline/bank.hpp"
#include "badline/manifest.hpp"
#include "badline/normalize.hpp"
#include "badline/progress.hpp"
#include "badline/recipe.hpp"
#include "badline/recognizer.hpp"
#include "badline/report.hpp"

namespace badline {

struct EvalOptions {
  /// Gets hypotheses.jsonl as the run goes, and then the reports. If empty, nothing is written.
  std::filesystem::path output;
  std::uint64_t seed = 0;
  std::uint64_t epoch = 0;
  Bank noise;
  Bank speech;  ///< The clips themselves, unless it is given.
  Bank rirs;
  /// Gives each clip one condition, by its id: a third stay clean, and the rest share the others.
  bool assign = false;
  /// One part of the clips, which works in a folder of its own under `output`.
  Shard shard;
  Normalizer normalizer = Normalizer();
  /// Manifest fields to break the results down by.
  std::vector<std::string> by;
  std::size_t resamples = 1000;
  /// How many of the clips that lost most clips.html shows, with their audio and transcripts.
  std::size_t worst_clips = 10;
  int threads = 0;  ///< 0 for all cores.
  /// The manifest that the clips came from, which is recorded and never written over.
  std::filesystem::path input;
  Progress progress;
  /// The report records their verdicts. One that trips throws nothing.
  Gates gates;
  /// An .xml file to get `Report::junit`.
  std::filesystem::path junit;
  /// The report that this run repeats, which `repeat` sets.
  std::optional<Report> like;
};

/// Sets the seed, epoch, assignment and scoring to those of an earlier report, and returns its
/// conditions. The run's report then says whether the audio is the same, and what differs.
std::vector<Condition> repeat(const Report& earlier, EvalOptions& options);

/// Degrades each clip under each condition, recognizes it, and scores it against its `text`.
/// A saved hypothesis is reused when the degraded samples and the recognizer's fingerprint are both
/// the same. A clip that fails is counted in the report, and the others go on. If all
/// fail and `options.output` has earlier results, they stay, and Error is thrown.
Report evaluate(std::span<const Clip> clips, Recognizer& recognizer,
                std::span<const Condition> conditions, const EvalOptions& options = {});

/// The same, from a manifest and a preset's name or a condition set's path.
Report evaluate(const std::filesystem::path& manifest, Recognizer& recognizer,
                const std::string& conditions, EvalOptions options = {});

/// Writes the degraded audio and a manifest.jsonl to `options.output`, for a recognizer that runs
/// elsewhere. Each file's id is CONDITION__ID.
AugmentSummary render_conditions(std::span<const Clip> clips, std::span<const Condition> conditions,
                                 const EvalOptions& options, bool overwrite = false);

/// Makes the report from hypotheses that exist already: of rendered audio, or the files or folders
/// of shards. One that is missing, repeated or of other audio throws UsageError, which names it.
/// `recognizer_name` is for files that do not name theirs.
Report evaluate_hypotheses(std::span<const Clip> clips,
                           std::span<const std::filesystem::path> hypotheses,
                           std::span<const Condition> conditions, const EvalOptions& options = {},
                           const std::string& recognizer_name = "");

/// The WER at which a recognizer counts as broken. With neither, it is twice the clean rate.
struct BreakingTarget {
  std::optional<double> at_wer;
  std::optional<double> at_ratio;
};

/// Searches the range of each sweep for the value at which WER reaches the target, to a fiftieth of
/// the range. The report has them as `breaking_points`, and the values that were heard as its
/// conditions. It resumes as `evaluate` does.
Report breaking_point(std::span<const Clip> clips, Recognizer& recognizer,
                      std::span<const Condition> conditions, const BreakingTarget& target = {},
                      const EvalOptions& options = {});

/// The sweeps of a model's card: noise, babble, loss, bit rate and RT60. The noise is pink, or from
/// the noise bank.
std::vector<Condition> card_conditions(bool recorded_noise = false);

}  // namespace badline
