// The parts of `augment` that a cluster and the loader share with it.
#pragma once

#include <functional>
#include <string>

#include "badline/augment.hpp"

namespace badline::detail {

std::string fingerprint_of_ids(std::span<const Clip> clips);
void check_distinct_ids(std::span<const Clip> clips);

/// Throws AudioError at a clip without audio.
Output degrade_clip(const Graph& graph, const Clip& clip, std::uint64_t epoch);

struct WrittenClip {
  std::string row;    ///< Its line of the manifest; empty if it failed...
  std::string cause;  ///< ...and then why.
  double duration_s = 0;
};

/// Writes the clips' audio into a folder that `augment_through` has claimed. Doing so again
/// changes nothing, so work that was lost can be repeated.
std::vector<WrittenClip> write_clips(const Graph& graph, std::span<const Clip> clips,
                                     const std::filesystem::path& folder,
                                     const AugmentOptions& options);

/// `augment`, with `write` doing for the shard's clips what `write_clips` does.
AugmentSummary augment_through(
    const std::function<std::vector<WrittenClip>(std::span<const Clip>)>& write, const Graph& graph,
    std::span<const Clip> clips, const std::filesystem::path& folder,
    const AugmentOptions& options);

}  // namespace badline::detail
