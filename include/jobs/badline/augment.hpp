#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "badline/graph.hpp"
#include "badline/manifest.hpp"
#include "badline/write_manifest.hpp"

namespace badline {

struct AugmentOptions {
  std::uint64_t epoch = 0;
  int threads = 0;  ///< 0 for all cores.
  Shard shard;
  AudioFormat format = AudioFormat::wav;
  /// Replace what a run with other settings left in the folder, which is otherwise refused.
  bool overwrite = false;
  /// The manifest that the clips came from, so that it is never written over.
  std::filesystem::path input;
  Progress progress;
  /// Above 1, each clip is written as ID-copy1, ID-copy2 and so on, with the draws of the epochs
  /// from `epoch * copies` on. A speed step takes its choices in turn if they divide the copies.
  std::size_t copies = 1;
  /// Beside manifest.jsonl, also lists the clips in kaldi/ or cuts.jsonl.gz.
  ManifestFormat manifest_format = ManifestFormat::nemo;
  /// Also writes each clip's clean partner (see badline/pairs.hpp) into clean/, and names it in the
  /// row's `clean_filepath`.
  bool clean = false;
};

struct AugmentSummary {
  std::size_t clips = 0;  ///< That were written.
  double duration_s = 0;
  std::vector<ClipFailure> failures;
  std::filesystem::path manifest;
  /// How many of the job's shards that manifest holds so far.
  std::size_t shards_merged = 1;
};

/// Degrades clips into `folder`/audio, and lists them in `folder`/manifest.jsonl in their order.
/// A bad clip is left out and reported, and the others finish. Files appear whole or not at all.
AugmentSummary augment(const Graph& graph, std::span<const Clip> clips,
                       const std::filesystem::path& folder, const AugmentOptions& options = {});

/// Degrades one clip into one .wav or .flac file, which must not be the clip's own or a bank's.
Output augment_to_file(const Graph& graph, const Clip& clip, const std::filesystem::path& file,
                       const AugmentOptions& options = {});

/// A clip's manifest fields after degrading: with its `id` and `trace`, and with its duration and
/// the times of its words or turns following the new audio.
Value degraded_fields(const Clip& clip, const Output& output);

}  // namespace badline
