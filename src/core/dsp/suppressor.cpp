#include "dsp/suppressor.hpp"

#include <webrtc/modules/audio_processing/include/audio_processing.h>

#include "base/fail.hpp"

namespace badline::detail {
namespace {

class Suppressor : public BlockKernel {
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

}  // namespace

// It has 32 kHz too, but there its band filters delay each frequency by another time.
int suppressor_rate_for(int sample_rate) {
  return sample_rate <= 8000 ? 8000 : sample_rate <= 16000 ? 16000 : 48000;
}

std::unique_ptr<BlockKernel> make_suppressor(int sample_rate, int strength) {
  return std::make_unique<Suppressor>(sample_rate, strength);
}

}  // namespace badline::detail
