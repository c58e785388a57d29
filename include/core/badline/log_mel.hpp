#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "badline/features.hpp"

namespace badline {

namespace detail {
struct MelPlan;
}

struct LogMelOptions {
  std::string style = "nemo";  ///< "nemo", "whisper" or "kaldi".
  int mels = 80;
  int sample_rate = 16000;  ///< Or 8000, except for "whisper".
  /// For "nemo" only: "zeros", or "reflect" as NeMo did up to 2.4. Empty for the style's own.
  std::string edges;
  /// False leaves out the last stage: NeMo's mean and variance, or Whisper's floor and scale.
  bool normalize = true;
};

/// Log-mel features, as a pretrained model's own front end makes them. A clip's features are the
/// same alone and in any batch, and padding is 0. Any number of threads may share one.
class LogMel {
 public:
  explicit LogMel(LogMelOptions options = {});

  /// One clip, with full scale at 1. Throws AudioError at a sample that is NaN or beyond 100.
  Features operator()(std::span<const float> audio, Layout layout = Layout::mels_frames) const;
  /// `padded` holds one row of equal width for each of `lengths`.
  Features operator()(std::span<const float> padded, std::span<const std::int64_t> lengths,
                      const FeatureOptions& options = {}) const;
  /// The same, into memory of the size that `shape` gives.
  void write(std::span<const float> padded, std::span<const std::int64_t> lengths,
             std::span<float> out, const FeatureOptions& options = {}) const;

  std::int64_t frames(std::int64_t samples) const;
  FeatureShape shape(std::int64_t clips, std::int64_t width, Layout layout) const;
  const LogMelOptions& options() const { return options_; }

 private:
  LogMelOptions options_;
  std::shared_ptr<const detail::MelPlan> plan_;
};

}  // namespace badline
