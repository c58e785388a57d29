#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace badline {

/// A seed for the named part of whatever `seed` stands for (XXH3). It is the same on every machine.
std::uint64_t derive_seed(std::uint64_t seed, std::string_view part);
std::uint64_t derive_seed(std::uint64_t seed, std::uint64_t part);

/// The seed that every draw for one clip is derived from.
std::uint64_t clip_seed(std::uint64_t seed, std::string_view id, std::uint64_t epoch);

/// A PCG generator. Unlike the standard library's distributions, its draws are the same everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed);

  std::uint64_t bits();
  /// In [0, 1).
  double uniform();
  double uniform(double min, double max) { return min + uniform() * (max - min); }
  /// In [0, count), without bias. `count` must be positive.
  std::uint64_t below(std::uint64_t count);
  bool chance(double probability) { return uniform() < probability; }

 private:
  alignas(std::uint64_t) std::byte engine_[16];
};

}  // namespace badline
