#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "badline/graph.hpp"
#include "badline/manifest.hpp"

namespace badline {

namespace detail {
struct LoaderPlan;
class Prefetcher;
}  // namespace detail

struct LoaderOptions {
  /// The most clips in a batch. Give this, `batch_duration_s`, or both.
  std::size_t batch_size = 0;
  /// The most seconds in a batch with its padding, going by the clips before they are degraded.
  /// A longer clip makes a batch by itself.
  double batch_duration_s = 0;
  /// Clips are batched within this many groups of like duration. 0 gives one group, or with
  /// `batch_duration_s` up to 30.
  std::size_t buckets = 0;
  /// Seeded by the graph's seed and the epoch.
  bool shuffle = true;
  std::size_t rank = 0;
  std::size_t world_size = 1;
  int threads = 0;  ///< 0 for all cores.
  /// How many batches are made ahead of the reader. 0 gives enough to keep the threads busy.
  std::size_t prefetch = 0;
  /// Report a clip that cannot be read in Batch::failures, instead of throwing AudioError.
  bool skip_bad_clips = false;
  /// Also fill Batch::clean.
  bool clean = false;
};

struct Batch {
  /// One row of `width` samples per clip, padded with zeros.
  std::vector<float> audio;
  /// If asked for, the clean clips, moved in time as those in `audio` were. See badline/pairs.hpp.
  std::vector<float> clean;
  std::size_t width = 0;
  std::vector<std::int64_t> lengths;
  /// Each clip's manifest fields, with its `id` and `trace`, and times that follow the new audio.
  std::vector<Value> fields;
  std::vector<ClipFailure> failures;

  std::size_t size() const { return lengths.size(); }
  std::span<const float> clip(std::size_t index) const {
    return std::span(audio).subspan(index * width, lengths[index]);
  }
};

/// One epoch's batches, being made on threads that end with this object.
class BatchStream {
 public:
  BatchStream(BatchStream&& other) noexcept;
  ~BatchStream();

  /// The next batch, or none at the epoch's end. After an error it goes on with the batch that
  /// follows. While it waits, it asks `progress` 20 times a second whether to go on.
  std::optional<Batch> next(const Progress& progress = {});
  /// Ends the threads, once each has finished its clip. From then on `next` throws Cancelled.
  void stop();

 private:
  friend class Loader;
  explicit BatchStream(std::unique_ptr<detail::Prefetcher> prefetcher);

  std::unique_ptr<detail::Prefetcher> prefetcher_;
  int process_;
};

/// Reads, degrades and pads clips for training. It is immutable and cheap to copy.
///
/// The ranks together get each clip once an epoch, and each gets `size()` batches: to make that so
/// a few batches are halved. Only if no batch has two clips are a few clips given twice.
class Loader {
 public:
  /// Opens the clips whose duration it needs and their manifest does not state.
  Loader(Graph graph, std::vector<Clip> clips, const LoaderOptions& options,
         const Progress& progress = {});

  /// Batches per epoch on each rank.
  std::size_t size() const;
  /// Starts on an epoch. To resume, pass the number of its batches that were already used.
  BatchStream batches(std::uint64_t epoch, std::size_t first_batch = 0) const;
  /// The same for loaders whose batches hold the same clips, rank for rank. Keep it in a checkpoint
  /// beside the epoch and the batch, which mean nothing to a loader that has another.
  std::string fingerprint() const;
  /// Of the audio of the clips and the banks, wherever it lies: every file's size, and at most
  /// 64 MiB of each list's bytes. Keep it in the checkpoint too.
  std::string audio_fingerprint() const;

 private:
  std::shared_ptr<const detail::LoaderPlan> plan_;
};

}  // namespace badline
