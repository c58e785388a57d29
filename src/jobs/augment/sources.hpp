#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "audio/fingerprint.hpp"
#include "badline/graph.hpp"
#include "badline/manifest.hpp"

namespace badline::detail {

/// The files that a job's output is made from: its input, the recordings that it drew from banks,
/// and the files that its recipes name. A record of their contents lies beside the output.
class Sources {
 public:
  /// `own` is the part of `inputs` that this shard reads. Both must outlive this object.
  Sources(std::span<const Clip> inputs, std::span<const Clip> own, std::span<const Graph> graphs,
          int threads);
  Sources(Sources&&) = default;

  struct Changes {
    std::string away;     ///< A file that an earlier run read and that is not there now, if any...
    std::string changed;  ///< ...and one that holds something else now.
  };
  /// Compares the files with an earlier record. Only those that were touched since are read.
  Changes check(std::string_view record);

  /// Notes the recordings that the traces in a manifest's row name.
  void note_drawn(const Value& row);
  /// The record of this shard's sources, and of those in `earlier`. The files of `failures` were
  /// not used.
  std::string record(std::string_view earlier, std::span<const ClipFailure> failures) const;

  /// A fingerprint of the speaker and the segment of each input, and of each clip of the banks.
  std::string parts() const { return parts_.hex(); }
  std::span<const Clip> own_inputs() const { return own_; }

 private:
  struct Source {
    Source(const Clip* of, bool own, bool used = false) : clip(of), is_own(own), is_used(used) {}

    const Clip* clip;
    bool is_own;  ///< Whether this shard may read it.
    bool is_used;
    std::uint64_t stamp = 0;  ///< As it was when `content` was found.
    std::uint64_t content = 0;
  };

  std::span<const Clip> own_;
  std::vector<Clip> named_files_;
  std::vector<std::string> bank_roles_;
  std::unordered_map<std::uint64_t, Source> sources_;  ///< By a hash of their role and id.
  Fingerprint parts_;
  int threads_;
};

}  // namespace badline::detail
