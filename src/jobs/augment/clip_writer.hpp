// The parts of `augment` that a cluster, the loader and conversations share with it.
#pragma once

#include <functional>
#include <string>

#include "badline/augment.hpp"

namespace badline::detail {

inline constexpr const char* clean_field = "clean_filepath";

void check_distinct_ids(std::span<const Clip> clips);

/// Throws AudioError at a clip without audio.
Output degrade_clip(const Graph& graph, const Clip& clip, std::uint64_t epoch);
/// For a clip that is loaded already.
Output degrade_clip(const Graph& graph, const Clip& clip, const Audio& audio, std::uint64_t epoch,
                    std::size_t copy = 0, std::size_t copies = 1);

/// Where a copy of a clip goes, from the output folder.
std::string file_of_copy(const Clip& clip, std::size_t copy, const AugmentOptions& options);

struct WrittenClip {
  std::string row;    ///< Its line of the manifest; empty if it failed...
  std::string cause;  ///< ...and then why.
  double duration_s = 0;
};

struct MadeClip {
  Audio audio;
  Value fields;              ///< Its row, with `duration`.
  std::vector<float> clean;  ///< Empty unless it was asked for.
};

/// A degraded clip as a training loop gets it. Throws AudioError, naming the clip.
MadeClip training_clip(const Graph& graph, const Clip& clip, std::uint64_t epoch, bool clean);

/// As `write_clips`, for audio that `make` gives or refuses with AudioError.
std::vector<WrittenClip> write_made_clips(const std::function<MadeClip(const Clip&)>& make,
                                          std::span<const Clip> clips,
                                          const std::filesystem::path& folder,
                                          const AugmentOptions& options);

/// Writes the clips' audio into a folder that `augment_through` has claimed. Doing so again
/// changes nothing, so work that was lost can be repeated.
std::vector<WrittenClip> write_clips(const Graph& graph, std::span<const Clip> clips,
                                     const std::filesystem::path& folder,
                                     const AugmentOptions& options);

using ShardWriter = std::function<std::vector<WrittenClip>(std::span<const Clip>)>;

/// `augment`, with `write` doing for the shard's clips what `write_clips` does.
AugmentSummary augment_through(const ShardWriter& write, const Graph& graph,
                               std::span<const Clip> clips, const std::filesystem::path& folder,
                               const AugmentOptions& options);

struct CorpusJob {
  std::span<const Clip> inputs;
  std::span<const Clip> outputs;
  std::span<const Graph> graphs;
  /// A map of whatever else decides the output.
  Value settings;
};

/// Claims the folder, has `write` write the shard's outputs, and lists them in the manifest.
AugmentSummary write_corpus(const ShardWriter& write, const CorpusJob& job,
                            const std::filesystem::path& folder, const AugmentOptions& options);

}  // namespace badline::detail
