#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <span>

#include "dsp/vector_math.hpp"

namespace badline::detail {

/// Sound that never ends, made in pieces of its own choosing.
class Sound {
 public:
  Sound() = default;
  Sound(const Sound&) = delete;
  Sound& operator=(const Sound&) = delete;
  virtual ~Sound() = default;

  /// The next piece, which lasts until the next call. It allocates nothing.
  virtual std::span<const float> next() = 0;
};

/// Each call gives the same sound, from its start.
using SoundFactory = std::function<std::unique_ptr<Sound>()>;

/// Gives a sound in pieces of any size.
class Player {
 public:
  explicit Player(std::unique_ptr<Sound> sound) : sound_(std::move(sound)) {}

  void fill(std::span<float> samples) {
    play(samples, [](auto to, auto from) { std::ranges::copy(from, to.begin()); });
  }
  void add_to(std::span<float> samples, float gain) {
    play(samples, [gain](auto to, auto from) { add_scaled(to, from, gain); });
  }

 private:
  void play(std::span<float> samples, const auto& put) {
    while (!samples.empty()) {
      if (rest_.empty()) rest_ = sound_->next();
      const std::size_t count = std::min(rest_.size(), samples.size());
      put(samples, rest_.first(count));
      samples = samples.subspan(count);
      rest_ = rest_.subspan(count);
    }
  }

  std::unique_ptr<Sound> sound_;
  std::span<const float> rest_;
};

}  // namespace badline::detail
