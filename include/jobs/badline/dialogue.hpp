#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "badline/augment.hpp"
#include "badline/turns.hpp"

namespace badline {

struct DialogueOptions {
  std::uint64_t seed = 0;
  std::uint64_t epoch = 0;
  /// How many conversations. With 0, as many as the clips make when each is used once at most.
  std::size_t count = 0;
  double duration_s = 30;
  int speakers = 2;
  /// The share of the time with speech in which two people speak, up to 0.5.
  double overlap = 0.1;
  /// Between turns that do not overlap.
  double min_pause_s = 0.1;
  double max_pause_s = 1;
  /// Each degrades one speaker's side, in the order in which they first speak. They are used again
  /// if there are more speakers.
  std::vector<Graph> graphs;
  /// 0 for that of the graphs, or without any, 16 kHz.
  int sample_rate = 0;
  int threads = 0;  ///< That read the clips at the start; 0 for all cores.
  Progress progress;
};

struct Dialogue {
  std::string id;
  Audio audio;
  std::vector<Turn> turns;
  /// Its manifest row: `id`, `duration`, `text`, `turns`, `overlap`, `sources` and `traces`.
  Value fields;
};

/// Conversations dealt from single-speaker clips. They depend on the clips and the options, and not
/// on the clips' order. It is immutable and cheap to copy, and threads may share it.
class Dialogues {
 public:
  /// Reads every clip once, to find where its speech lies. Throws UsageError if a clip has no
  /// speaker, or if not one conversation can be made.
  explicit Dialogues(std::span<const Clip> clips, DialogueOptions options = {});

  std::size_t size() const;
  /// Mixes a conversation. Throws AudioError if its clips cannot be read any more, or if the graphs
  /// change their lengths so much that the overlap is out of reach.
  Dialogue operator[](std::size_t index) const;

  /// The clips that could not be read, or are silent.
  const std::vector<ClipFailure>& failures() const;
  /// The ids of the other clips that are in no conversation.
  const std::vector<std::string>& unused() const;

  /// Writes `folder`/audio and `folder`/manifest.jsonl as `augment` does, but for `options.epoch`.
  AugmentSummary write(const std::filesystem::path& folder,
                       const AugmentOptions& options = {}) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace badline
