#include "badline/log_mel.hpp"

#include <complex>
#include <numbers>
#include <numeric>

#include "core/features/signals.hpp"
#include "features/mel_styles.hpp"
#include "support/fixtures.hpp"

namespace badline::test {
namespace {

/// One frame's samples as the style defines them, in the order of its own stages.
std::vector<double> defined_frame(const LogMelOptions& options, std::span<const float> clip,
                                  int frame) {
  const int size = static_cast<int>(clip.size());
  const int window = options.sample_rate / 40;
  const int start = frame * options.sample_rate / 100;
  std::vector<double> samples(window);
  if (options.style == "kaldi") {
    const double mean = std::accumulate(&clip[start], &clip[start] + window, 0.0) / window;
    for (int n = 0; n < window; ++n) {
      samples[n] = clip[start + n] - mean - 0.97 * (clip[start + std::max(n - 1, 0)] - mean);
    }
    return samples;
  }
  const bool whisper = options.style == "whisper";
  for (int n = 0; n < window; ++n) {
    int at = start + n - window / 2;
    while ((whisper || options.edges == "reflect") && (at < 0 || at >= size)) {
      at = at < 0 ? -at : 2 * (size - 1) - at;
    }
    if (at < 0 || at >= size) continue;
    samples[n] = clip[at] - (whisper || at == 0 ? 0 : 0.97 * clip[at - 1]);
  }
  return samples;
}

/// By a plain Fourier sum. The tables are checked against each style's own code in the Python
/// tests.
std::vector<float> defined_log_mel(const LogMelOptions& options, std::span<const float> clip,
                                   int frame) {
  const detail::MelPlan plan = detail::make_mel_plan(options);
  const std::vector<double> samples = defined_frame(options, clip, frame);
  std::vector<double> power;
  for (int bin = 0; bin < plan.fft_size / 2; ++bin) {
    std::complex<double> sum;
    for (std::size_t n = 0; n < samples.size(); ++n) {
      sum += samples[n] * plan.tables.window[n % 16].rows[n / 16] *
             std::polar(1.0, -2 * std::numbers::pi * bin * n / plan.fft_size);
    }
    power.push_back(std::norm(sum));
  }
  std::vector<float> bands;
  for (const detail::MelBand& band : std::span(plan.tables.bands, plan.mels)) {
    const double energy =
        std::inner_product(&power[band.first_bin], &power[band.first_bin] + band.bins,
                           plan.tables.weights + band.first_weight, 0.0);
    const double guarded =
        std::max<double>(energy + plan.compression.guard, plan.compression.floor);
    bands.push_back(static_cast<float>(plan.compression.scale * std::log(guarded)));
  }
  return bands;
}

TEST(LogMel, MatchesItsDefinitionAtTheEdgesAndWithin) {
  for (LogMelOptions options : every_mel_style()) {
    options.normalize = false;
    for (const int size : {170, 6021}) {
      const std::vector<float> clip = swelling_noise(size);
      const int frames = static_cast<int>(LogMel(options).frames(size));
      for (const int frame : {0, 17, frames - 1}) {
        if (frame < 0 || frame >= frames) continue;
        const std::vector<float> expected = defined_log_mel(options, clip, frame);
        on_every_target([&](bool) {
          const Features made = LogMel(options)(clip, Layout::frames_mels);
          const auto bands = std::span(made.values).subspan(frame * options.mels, options.mels);
          EXPECT_LT(widest_gap(bands, expected), 2e-4) << describe_style(options) << ", " << frame;
        });
      }
    }
  }
}

TEST(LogMel, HasTheSameBitsAtEveryVectorWidth) {
  const std::vector<float> clip = swelling_noise(9000);
  for (const LogMelOptions& options : every_mel_style()) {
    std::vector<float> first;
    on_every_target([&](bool fused) {
      if (!fused) return;
      const std::vector<float> made = LogMel(options)(clip).values;
      if (first.empty()) first = made;
      EXPECT_EQ(made, first) << describe_style(options);
    });
  }
}

TEST(LogMel, CountsFramesAsEachStyleDoes) {
  EXPECT_EQ(LogMel().frames(16159), 100);
  EXPECT_EQ(LogMel({.edges = "reflect"}).frames(16159), 101);
  EXPECT_EQ(LogMel({.edges = "reflect"}).frames(0), 0);
  EXPECT_EQ(LogMel({.style = "whisper"}).frames(480000), 3000);
  EXPECT_EQ(LogMel({.style = "kaldi"}).frames(399), 0);
  EXPECT_EQ(LogMel({.style = "kaldi"}).frames(16000), 98);
  EXPECT_EQ(LogMel({.style = "kaldi", .sample_rate = 8000}).frames(8000), 98);
}

TEST(LogMel, IsTheSameAloneAndInAnyBatchOrLayout) {
  const std::vector<std::int64_t> lengths = {7000, 0, 1, 161, 400, 2999};
  const std::vector<float> padded = padded_noise(lengths, 7100);
  for (const LogMelOptions& options : every_mel_style()) {
    const LogMel log_mel(options);
    for (const Layout layout : {Layout::mels_frames, Layout::frames_mels}) {
      const Features batch = log_mel(padded, lengths, {.layout = layout, .threads = 2});
      std::vector<float> expected(batch.values.size());
      for (std::size_t i = 0; i < lengths.size(); ++i) {
        const Features alone = log_mel(swelling_noise(lengths[i], i));
        EXPECT_EQ(batch.frames[i], alone.shape.frames);
        for (int cell = 0; cell < alone.shape.size(); ++cell) {
          const int mel = cell % options.mels;
          const int frame = cell / options.mels;
          expected[batch.shape.index(i, mel, frame)] = alone.at(0, mel, frame);
        }
      }
      EXPECT_EQ(batch.values, expected) << describe_style(options);
    }
  }
}

TEST(LogMel, NemoBandsHaveZeroMeanAndUnitDeviation) {
  const Features made = LogMel()(swelling_noise(8000));
  for (int mel = 0; mel < 80; ++mel) {
    const float* band = &made.values[mel * 50];
    EXPECT_NEAR(std::accumulate(band, band + 50, 0.0) / 50, 0, 1e-5);
    EXPECT_NEAR(std::inner_product(band, band + 50, band, 0.0) / 49, 1, 1e-4);
  }
}

TEST(LogMel, NemoTurnsSilenceAndASingleFrameToZero) {
  EXPECT_EQ(LogMel()(std::vector<float>(16000)).values, std::vector<float>(8000));
  EXPECT_EQ(LogMel()(swelling_noise(200)).values, std::vector<float>(80));
}

TEST(LogMel, WhisperSpansEightyDecibels) {
  std::vector<float> clip = swelling_noise(8000);
  clip.resize(16000);
  const auto range = std::ranges::minmax(LogMel({.style = "whisper"})(clip).values);
  EXPECT_NEAR(range.max - range.min, 2, 1e-6);
}

TEST(LogMel, FiltersFitTheirTableAtEveryNumberOfBands) {
  for (LogMelOptions options : every_mel_style()) {
    for (options.mels = 1; options.mels <= detail::max_mels; options.mels += 5) {
      const detail::MelBand last = detail::make_mel_plan(options).tables.bands[options.mels - 1];
      EXPECT_LE(last.first_weight + last.bins, 2 * detail::max_bins);
    }
  }
}

TEST(LogMel, NamesTheClipThatIsNotFiniteOrOnASixteenBitScale) {
  const std::vector<std::int64_t> lengths = {4000, 4000};
  for (const float fault : {NAN, INFINITY, -32768.0F}) {
    std::vector<float> padded = padded_noise(lengths, 4000);
    padded[6000] = fault;
    for (const LogMelOptions& options : every_mel_style()) {
      const LogMel log_mel(options);
      EXPECT_ERROR(log_mel(padded, lengths), "clip 1 holds a sample that is not finite");
    }
  }
}

TEST(LogMel, SaysWhatIsAllowed) {
  EXPECT_ERROR(LogMel({.style = "htk"}),
               "style is 'htk', but must be one of: nemo, whisper, kaldi");
  EXPECT_ERROR(LogMel({.mels = 0}), "mels is 0, but must be from 1 to 256");
  EXPECT_ERROR(LogMel({.sample_rate = 44100}), "nemo features need 8000 or 16000");
  EXPECT_ERROR(LogMel({.style = "whisper", .sample_rate = 8000}), "whisper features need 16000");
  EXPECT_ERROR(LogMel({.style = "kaldi", .edges = "zeros"}), "only for the style nemo");
  const std::vector<std::int64_t> lengths = {10, 11};
  EXPECT_ERROR(LogMel()(std::vector<float>(20), lengths), "clip 1 is 11, but must be from 0 to 10");
  EXPECT_ERROR(LogMel()(std::vector<float>(23), lengths), "23 samples do not make 2 rows");
}

}  // namespace
}  // namespace badline::test
