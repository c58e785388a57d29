#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <set>

#include "badline/bank.hpp"

namespace badline::detail::matching {

/// Collects pauses of calls that are free of speech.
class NoiseHarvest {
 public:
  /// Keeps the longest stretch of 1 to 10 s that is half a second from any talk, is not digital
  /// silence, and is so steady in every band that no voice can be in it. Any thread may call it.
  void listen(const Audio& audio, std::size_t group, std::uint64_t place);

  /// Without those of the groups in `left_out`.
  Bank bank(const std::set<std::size_t>& left_out = {}) const;
  /// As noise-001.wav and so on. Returns how many.
  std::size_t save_to(const std::filesystem::path& folder) const;

 private:
  struct Pause {
    Audio audio;
    std::size_t group;
  };
  std::mutex mutex_;
  std::map<std::uint64_t, Pause> pauses_;
};

}  // namespace badline::detail::matching
