#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "badline/manifest.hpp"
#include "badline/origin.hpp"

namespace badline {

/// Recordings that steps draw from: noise, speech or room responses. Audio is read when it is first
/// needed, a few seconds at a time, into a bounded cache. Copies share that cache, and any number
/// of threads may use one bank.
class Bank {
 public:
  static constexpr std::size_t default_cache_bytes = std::size_t{256} << 20;

  /// No bank.
  Bank() = default;
  /// From an audio file, a folder or a manifest.
  Bank(const std::filesystem::path& source, std::size_t cache_bytes = default_cache_bytes);
  Bank(const std::filesystem::path& source, const ReadOptions& options,
       std::size_t cache_bytes = default_cache_bytes);
  Bank(const std::string& source) : Bank(std::filesystem::path(source)) {}
  Bank(const char* source) : Bank(std::filesystem::path(source)) {}
  explicit Bank(std::vector<Clip> clips, std::size_t cache_bytes = default_cache_bytes);

  /// Sorted by id, so that the order of a manifest's rows changes no draw.
  std::span<const Clip> clips() const;
  std::size_t size() const { return clips().size(); }
  bool empty() const { return size() == 0; }
  std::optional<std::size_t> find(std::string_view id) const;
  /// The file that the bank was read from, or its folder; empty if it was made from clips.
  std::filesystem::path source() const;

  Origin origin(std::size_t index) const;
  /// How many of the recording's channels are mixed when it is read.
  int channels(std::size_t index) const;
  /// One of those, whole.
  std::vector<float> read_channel(std::size_t index, int channel, int sample_rate) const;

  /// Samples in a recording, once resampled to `sample_rate`.
  std::size_t length(std::size_t index, int sample_rate) const;

  /// Takes the next piece, and its position among the samples asked for. Returns false to stop.
  using Visitor = std::function<bool(std::span<const float> piece, std::size_t position)>;
  /// Shows `count` samples from `offset` on, without copying, looping at the recording's end.
  void visit(std::size_t index, int sample_rate, std::size_t offset, std::size_t count,
             const Visitor& visitor) const;
  std::vector<float> read(std::size_t index, int sample_rate, std::size_t offset,
                          std::size_t count) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace badline
