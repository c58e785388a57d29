#include "badline/random.hpp"

#include <xxhash.h>

#include <array>
#include <new>
#include <pcg_random.hpp>
#include <type_traits>

namespace badline {

std::uint64_t derive_seed(std::uint64_t seed, std::string_view part) {
  return XXH3_64bits_withSeed(part.data(), part.size(), seed);
}

std::uint64_t derive_seed(std::uint64_t seed, std::uint64_t part) {
  // Both go in as data: XXH3 only adds its seed to a short input, so pairs of small numbers would
  // collide. The bytes are in a fixed order, whatever the machine's.
  std::array<unsigned char, 16> bytes{};
  for (int i = 0; i < 8; ++i) {
    bytes[i] = static_cast<unsigned char>(seed >> (8 * i));
    bytes[8 + i] = static_cast<unsigned char>(part >> (8 * i));
  }
  return XXH3_64bits(bytes.data(), bytes.size());
}

std::uint64_t clip_seed(std::uint64_t seed, std::string_view id, std::uint64_t epoch) {
  return derive_seed(derive_seed(seed, epoch), id);
}

Random::Random(std::uint64_t seed) {
  static_assert(sizeof(pcg32) == sizeof engine_ && std::is_trivially_copyable_v<pcg32>);
  new (engine_) pcg32(seed);
}

std::uint64_t Random::bits() {
  pcg32& engine = *std::launder(reinterpret_cast<pcg32*>(engine_));
  const std::uint64_t high = engine();
  return high << 32 | engine();
}

double Random::uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

std::uint64_t Random::below(std::uint64_t count) {
  // Lemire's method (arXiv 1805.10941). It scales, so a small change of `count` moves a draw
  // little.
  for (;;) {
    const auto scaled = static_cast<unsigned __int128>(bits()) * count;
    const auto fraction = static_cast<std::uint64_t>(scaled);
    if (fraction >= count || fraction >= -count % count) {
      return static_cast<std::uint64_t>(scaled >> 64);
    }
  }
}

}  // namespace badline
