// Reading a corpus of calls: its recordings, their sides, and all or a sample of their audio.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "badline/profile.hpp"

namespace badline::detail::matching {

struct SurveyOptions {
  /// Reads some hours at most, spread over the recordings and over the length of each.
  bool sampled = false;
  int threads = 0;
  Progress progress;
  /// Is shown each minute that is read, on any thread. `place` orders those of a group.
  std::function<void(const Audio&, std::size_t group, std::uint64_t place)> listen;
};

Profile survey(std::span<const Clip> clips, const SurveyOptions& options);

/// Up to `count` stretches of clean speech of about ten seconds, chosen by their clips' ids. Adds
/// the clips that cannot be read to `failures`.
std::vector<std::vector<float>> sample_speech(std::span<const Clip> clips, std::size_t count,
                                              int sample_rate, int threads,
                                              std::vector<ClipFailure>& failures);

}  // namespace badline::detail::matching
