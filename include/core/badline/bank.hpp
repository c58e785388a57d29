#pragma once

#include <concepts>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "badline/origin.hpp"
#include "badline/samples.hpp"

namespace badline {

/// Where a bank's recordings are kept. They are numbered in the order of their ids, which differ.
/// Many threads call it at once, and what cannot be read throws AudioError.
class BankSource {
 public:
  struct Extent {
    std::size_t first_frame = 0;
    std::size_t frames = 0;
    int sample_rate = 0;
    int channels = 1;
  };

  virtual ~BankSource() = default;
  virtual std::size_t size() const = 0;
  virtual const std::string& id(std::size_t index) const = 0;
  virtual Origin origin(std::size_t index) const = 0;
  virtual Extent extent(std::size_t index) const = 0;
  /// Frames within the extent, of one channel or else of their mix.
  virtual std::vector<float> read(std::size_t index, std::size_t first_frame, std::size_t frames,
                                  std::optional<int> channel) const = 0;
};

/// A recording of a bank that is held in memory.
struct BankEntry {
  std::string id;
  Audio audio;
  std::string speaker;
};

/// Recordings that steps draw from: noise, speech or room responses. Audio is read when it is first
/// needed, a few seconds at a time, into a bounded cache. Copies share that cache, and any number
/// of threads may use one bank.
class Bank {
 public:
  static constexpr std::size_t default_cache_bytes = std::size_t{256} << 20;

  /// No bank.
  Bank() = default;
  explicit Bank(std::shared_ptr<const BankSource> source,
                std::size_t cache_bytes = default_cache_bytes);
  explicit Bank(std::vector<BankEntry> entries);
  /// From a path or a list that another layer has an `open_bank` for: see badline/manifest.hpp.
  template <class From, class... Options>
  requires std::convertible_to<From, std::filesystem::path> ||
      (std::ranges::range<From> &&
       !std::convertible_to<From, std::vector<BankEntry>>)Bank(From from, const Options&... options)
      : Bank(open_bank(this, std::move(from), options...)) {}

  /// Null for no bank.
  const BankSource* source() const;
  std::size_t size() const { return source() ? source()->size() : 0; }
  bool empty() const { return size() == 0; }
  const std::string& id(std::size_t index) const { return source()->id(index); }
  std::optional<std::size_t> find(std::string_view id) const;
  /// The recordings whose ids begin with `name` and a slash are the bank of that name, which a
  /// step's `bank` picks. An empty name gives them all.
  struct Part {
    std::size_t first = 0;
    std::size_t count = 0;
  };
  Part part(std::string_view name) const;
  /// Those names, if every recording has one.
  std::vector<std::string> names() const;
  Origin origin(std::size_t index) const;
  int channels(std::size_t index) const;
  /// Samples in a recording, once resampled to `sample_rate`.
  std::size_t length(std::size_t index, int sample_rate) const;

  /// Takes the next piece, and its position among the samples asked for. Returns false to stop.
  using Visitor = std::function<bool(std::span<const float> piece, std::size_t position)>;
  /// Shows `count` samples from `offset` on, without copying, looping at the recording's end.
  void visit(std::size_t index, int sample_rate, std::size_t offset, std::size_t count,
             const Visitor& visitor, std::optional<int> channel = {}) const;
  std::vector<float> read(std::size_t index, int sample_rate, std::size_t offset, std::size_t count,
                          std::optional<int> channel = {}) const;

  /// Samples that stay in memory as long as this does, shared with the cache.
  struct Piece {
    std::span<const float> samples;
    std::shared_ptr<const void> owner;
  };
  /// As many of the samples from `offset` on as lie together, and no more than `count`.
  Piece hold(std::size_t index, int sample_rate, std::size_t offset, std::size_t count,
             std::optional<int> channel = {}) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace badline
