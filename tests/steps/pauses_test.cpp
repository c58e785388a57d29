// The steps that make a call's pauses quiet.
#include <fmt/core.h>

#include <cmath>

#include "dsp/stage.hpp"
#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace {

/// Faint noise for 2 s, with a loud square wave from 0.5 to 1 s.
Samples word_among_noise() {
  Samples samples = white_noise(32000, 1, 0.001);
  for (std::size_t i = 8000; i < 16000; ++i) samples[i] = i % 8 < 4 ? 0.25F : -0.25F;
  return samples;
}

class DelayLine : public Kernel {
 public:
  explicit DelayLine(std::size_t delay) : held_(delay) {}
  std::size_t block_samples() const override { return 8; }
  std::size_t delay_samples() const override { return held_.size(); }
  void process(std::span<float> block) override {
    ASSERT_EQ(block.size(), 8);
    held_.insert(held_.end(), block.begin(), block.end());
    std::copy_n(held_.begin(), 8, block.begin());
    held_.erase(held_.begin(), held_.begin() + 8);
  }

 private:
  Samples held_;
};

}  // namespace

TEST(Kernel, AWholeClipLosesTheDelayAtAnyLength) {
  for (const std::size_t delay : {0, 3, 8, 21}) {
    for (std::size_t size = 0; size < 40; ++size) {
      Samples samples = white_noise(size);
      DelayLine line(delay);
      detail::run_aligned(line, samples);
      EXPECT_EQ(samples, white_noise(size)) << delay << " " << size;
    }
  }
}

TEST(Gate, FollowsItsAttackHoldAndRelease) {
  const Samples input = word_among_noise();
  const Output out =
      run_steps("{type: gate, depth_db: 20, attack_ms: 40, hold_ms: 105, release_ms: 200}", input);
  const auto gain_at = [&](int ms) { return out.audio[16 * ms] / input[16 * ms]; };
  EXPECT_NEAR(gain_at(499), 0.1, 1e-6);
  EXPECT_NEAR(gain_at(520), 0.55, 0.005);
  EXPECT_EQ(gain_at(541), 1);
  EXPECT_EQ(gain_at(1104), 1);
  EXPECT_NEAR(gain_at(1205), 0.55, 0.005);
  EXPECT_NEAR(gain_at(1306), 0.1, 1e-6);
  EXPECT_NEAR(out.trace.steps[0].at("closed_share").number(), 0.695, 1e-9);
}

TEST(Gate, WithNoDepthGivesDigitalSilenceWhateverTheLevelOrOffset) {
  for (const auto& [gain, offset] : {std::pair(1.0F, 0.0F), {0.01F, 0.0F}, {1.0F, 0.1F}}) {
    Samples input = word_among_noise();
    for (float& sample : input) sample = gain * sample + offset;
    Samples expected(input.size());
    std::copy_n(&input[8000], 8000, &expected[8000]);
    EXPECT_EQ(run_steps("{type: gate, attack_ms: 0, hold_ms: 0, release_ms: 0}", input).audio,
              expected);
  }
}

TEST(Denoise, TakesSteadyNoiseDownByItsStrength) {
  const Samples noise = white_noise(80000, 1, 0.01);
  for (const auto& [strength, fall_db] :
       {std::pair("low", 6), {"moderate", 12}, {"high", 18}, {"very_high", 21}}) {
    const Samples out =
        run_steps(fmt::format("{{type: denoise, strength: {}}}", strength), noise).audio;
    for (const auto part : {std::span(out).first(8000), std::span(out).last(16000)}) {
      EXPECT_NEAR(power_db(noise) - power_db(part), fall_db, 1.5) << strength;
    }
  }
}

TEST(Denoise, KeepsTheSpeechInTimeAndRaisesItsSnr) {
  for (const int rate : {8000, 16000, 22050, 48000}) {
    const Samples clean = resample(centred(speech()), 16000, rate);
    const auto through = [&](const std::string& more) {
      return graph_of("{type: colored_noise, snr_db: 5}" + more, {}, rate)(clean, rate, {"a"})
          .audio;
    };
    const Samples out = through(", {type: denoise}");
    EXPECT_LE(std::abs(lag(clean, out, 8)), rate > 16000 ? 1 : 0) << rate;
    EXPECT_GT(snr_db(clean, out), snr_db(clean, through("")) + 2) << rate;
  }
}

TEST(Denoise, TreatsAClipCutFromACallAsItDidInTheCall) {
  const Samples voice = centred(speech());
  const auto denoised = [](std::span<const float> clip) {
    return run_steps("{type: denoise}", clip).audio;
  };
  Samples call = voice;
  call.insert(call.end(), voice.begin(), voice.end());
  const Samples whole = denoised(call);
  for (const std::size_t start : {8000, 24000, 40000}) {
    const double in_call_db = power_db(std::span(whole).subspan(voice.size() + start, 16000));
    Samples cut(voice.begin() + start, voice.begin() + start + 40000);
    EXPECT_NEAR(power_db(std::span<const float>(denoised(cut)).first(16000)), in_call_db, 0.6);
    cut.resize(cut.size() * 2);  // Digital silence teaches it nothing.
    EXPECT_NEAR(power_db(std::span<const float>(denoised(cut)).first(16000)), in_call_db, 0.6);
  }
}

TEST(Denoise, DoesNotClipWhatIsTooLoud) {
  const Samples voice = centred(speech());
  const Output loud = run_steps("{type: gain, gain_db: 30}, {type: denoise, strength: low}", voice);
  const double gain_db = 30 + loud.trace.steps[1].at("headroom_gain_db").number();
  const Output fitting = run_steps(
      fmt::format("{{type: gain, gain_db: {}}}, {{type: denoise, strength: low}}", gain_db), voice);
  EXPECT_GT(snr_db(fitting.audio, loud.audio), 60);
}

}  // namespace badline::test
