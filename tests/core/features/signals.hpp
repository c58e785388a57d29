#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "badline/features.hpp"
#include "badline/log_mel.hpp"
#include "badline/random.hpp"

namespace badline::test {

/// Every code path of LogMel: each style, both edges and rates, and few and many bands.
inline std::vector<LogMelOptions> every_mel_style() {
  return {{.style = "nemo"},
          {.style = "nemo", .mels = 23, .edges = "reflect"},
          {.style = "nemo", .mels = 19, .sample_rate = 8000, .normalize = false},
          {.style = "whisper", .mels = 128},
          {.style = "kaldi"},
          {.style = "kaldi", .mels = 23, .sample_rate = 8000}};
}

inline std::string describe_style(const LogMelOptions& options) {
  return options.style + " " + options.edges + " " + std::to_string(options.mels) + " mels at " +
         std::to_string(options.sample_rate);
}

/// Noise that swells and fades, with a sweep and an offset, so that no two cells are alike.
inline std::vector<float> swelling_noise(std::size_t size, std::uint64_t seed = 1) {
  Random random(seed);
  std::vector<float> samples(size);
  for (std::size_t i = 0; i < size; ++i) {
    const auto t = static_cast<double>(i);
    const double level = 0.1 + 0.09 * std::sin(t / 700);
    samples[i] =
        static_cast<float>(level * random.uniform(-1, 1) + 0.05 * std::sin(t * t / 9000) + 0.02);
  }
  return samples;
}

/// Padding is NaN, which shows up in anything that reads it.
inline std::vector<float> padded_noise(std::span<const std::int64_t> lengths, std::size_t width) {
  std::vector<float> padded(lengths.size() * width, std::numeric_limits<float>::quiet_NaN());
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    std::ranges::copy(swelling_noise(lengths[i], i), padded.begin() + i * width);
  }
  return padded;
}

/// Values from 1 to 2, the same at each clip, band and frame whatever the layout and padding.
inline Features positive_features(const FeatureShape& shape, std::vector<std::int64_t> frames) {
  Features features{shape, std::vector<float>(shape.size()), std::move(frames)};
  for (int clip = 0; clip < shape.clips; ++clip) {
    Random random(clip);
    for (int frame = 0; frame < shape.frames; ++frame) {
      for (int mel = 0; mel < shape.mels; ++mel) {
        features.values[shape.index(clip, mel, frame)] = static_cast<float>(random.uniform(1, 2));
      }
    }
  }
  return features;
}

inline std::vector<std::string> numbered_ids(std::size_t count) {
  std::vector<std::string> ids;
  ids.reserve(count);
  for (std::size_t i = 0; i < count; ++i) ids.push_back("clip-" + std::to_string(i));
  return ids;
}

/// Infinite if the sizes differ or a value is NaN.
inline double widest_gap(std::span<const float> a, std::span<const float> b) {
  double widest = a.size() == b.size() ? 0 : INFINITY;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    const double gap = std::abs(a[i] - b[i]);
    widest = std::isnan(gap) ? INFINITY : std::max(widest, gap);
  }
  return widest;
}

}  // namespace badline::test
