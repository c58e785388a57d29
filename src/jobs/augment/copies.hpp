#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "badline/graph.hpp"

namespace badline::detail {

/// A lone copy keeps the clip's id.
std::string id_of_copy(const Clip& clip, std::size_t copy, std::size_t count);

/// Degrades each clip several times. Copies differ by epoch and not by id, so that a clip is still
/// kept out of its own babble.
class Copies {
 public:
  /// Throws UsageError unless `count` is from 1 to 1000.
  static void check_count(std::size_t count);

  Copies(const Graph& graph, std::size_t count, std::uint64_t epoch);

  std::size_t size() const { return graphs_.size(); }
  Output degrade(const Clip& clip, const Audio& audio, std::size_t copy) const;
  /// As `degraded_fields`, with the copy's id.
  Value fields(const Clip& clip, const Output& output, std::size_t copy) const;

 private:
  std::vector<Graph> graphs_;
  std::uint64_t epoch_;
};

}  // namespace badline::detail
