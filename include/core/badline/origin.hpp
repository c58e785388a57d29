#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace badline {

/// Where a clip's sound comes from. Two clips that share a recording or a speaker are never mixed
/// as strangers.
struct Origin {
  /// Any names: of the clip, of its file, and of the clips that it was copied or mixed from.
  std::vector<std::string> recordings;
  std::vector<std::string> speakers;
  /// How often badline has degraded it already. Each pass gets other draws.
  std::uint64_t passes = 0;

  void add(const Origin& other);
  bool overlaps(const Origin& other) const;
};

}  // namespace badline
