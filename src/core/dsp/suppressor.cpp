#include "dsp/suppressor.hpp"

#include <webrtc/modules/audio_processing/include/audio_processing.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "base/fail.hpp"
#include "dsp/gate.hpp"

namespace badline::detail {
namespace {

class Suppressor : public Kernel {
 public:
  Suppressor(int sample_rate, int strength)
      : processor_(webrtc::AudioProcessing::Create()), format_(sample_rate, 1) {
    if (!processor_) throw std::bad_alloc();
    webrtc::NoiseSuppression& suppression = *processor_->noise_suppression();
    check(suppression.set_level(static_cast<webrtc::NoiseSuppression::Level>(strength)));
    check(suppression.Enable(true));
  }

  std::size_t block_samples() const override { return format_.num_frames(); }

  /// Its windows overlap by 6 ms. At 48 kHz, it splits three bands and joins them again.
  std::size_t delay_samples() const override {
    const int rate = format_.sample_rate_hz();
    return rate * 6 / 1000 + (rate == 48000 ? 46 : 0);
  }

  void process(std::span<float> block) override {
    float* const channel = block.data();
    check(processor_->ProcessStream(&channel, format_, format_, &channel));
  }

 private:
  static void check(int status) {
    if (status != 0) fail<AudioError>("WebRTC's noise suppressor failed with code {}", status);
  }

  std::unique_ptr<webrtc::AudioProcessing> processor_;
  webrtc::StreamConfig format_;
};

/// The quietest fifth of the clip's pieces, in their order. Digital silence is passed over, since
/// it says nothing of the noise under the speech.
std::vector<std::span<const float>> quiet_pieces(std::span<const float> clip, std::size_t size) {
  constexpr double rounding_of_16_bits = 1.0 / 32768 / 32768 / 12;
  std::vector<std::pair<double, std::size_t>> sounding;
  for (std::size_t start = 0; start + size <= clip.size(); start += size) {
    const double power = block_variance(clip.subspan(start, size));
    if (power > rounding_of_16_bits) sounding.emplace_back(power, start);
  }
  std::ranges::sort(sounding);
  sounding.resize((sounding.size() + 4) / 5);
  std::ranges::sort(sounding, {}, [](const auto& piece) { return piece.second; });
  std::vector<std::span<const float>> pieces;
  pieces.reserve(sounding.size());
  for (const auto& [power, start] : sounding) pieces.push_back(clip.subspan(start, size));
  return pieces;
}

}  // namespace

// It has 32 kHz too, but there its band filters delay each frequency by another time.
int suppressor_rate_for(int sample_rate) {
  return sample_rate <= 8000 ? 8000 : sample_rate <= 16000 ? 16000 : 48000;
}

std::unique_ptr<Kernel> make_suppressor(int sample_rate, int strength) {
  return std::make_unique<Suppressor>(sample_rate, strength);
}

void warm_up(Kernel& suppressor, std::span<const float> clip) {
  const std::size_t size = suppressor.block_samples();
  const auto pieces = quiet_pieces(clip, 2 * size);
  if (pieces.empty()) return;
  // Each piece fades into the next at a steady power. A click would be learnt as noise.
  std::vector<float> rise(size);
  for (std::size_t i = 0; i < size; ++i) {
    rise[i] = static_cast<float>(std::sin(std::numbers::pi / 2 * (static_cast<double>(i) + 0.5) /
                                          static_cast<double>(size)));
  }
  std::vector<float> block(size);
  std::span<const float> before = pieces.back();
  for (std::size_t n = 0; n < suppressor_learning_blocks; ++n) {
    // Of more pieces than there is time for, some from all over the clip.
    const std::size_t stride = std::max<std::size_t>(1, pieces.size() / suppressor_learning_blocks);
    const std::span<const float> piece = pieces[n * stride % pieces.size()];
    for (std::size_t i = 0; i < size; ++i) {
      block[i] = piece[i] * rise[i] + before[size + i] * rise[size - 1 - i];
    }
    suppressor.process(block);
    before = piece;
  }
}

}  // namespace badline::detail
