#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace badline::detail {

/// The losses of a recorded call, packet by packet.
struct LossPattern {
  std::vector<bool> lost;  ///< Never empty.
  double rate = 0;

  std::size_t bytes() const { return lost.size() / 8; }
};

/// Reads a text file of 0 (arrived) and 1 (lost), with any spaces, commas, semicolons and "# "
/// comments between. It is parsed again only when it has changed. Throws UsageError with the line.
std::shared_ptr<const LossPattern> loss_pattern(const std::string& path);

}  // namespace badline::detail
