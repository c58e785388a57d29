#include "dsp/resample.hpp"

#include <samplerate.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <tuple>
#include <utility>

#include "base/cache.hpp"
#include "base/fail.hpp"
#include "dsp/filter_design.hpp"
#include "dsp/polyphase.hpp"
#include "dsp/resampler_prototypes.hpp"
#include "dsp/vector_math.hpp"
#include "dsp/windowed_stage.hpp"

namespace badline::detail {
namespace {

/// Beyond this, a table of phases outgrows the processor's caches.
constexpr std::int64_t max_phases = 1024;

/// The odd taps of a half-band filter that keeps all below `kept` free of aliases. Its even taps
/// are zero, but for 0.5 at the centre.
Polyphase half_band_filter(double kept) {
  const WindowedSinc filter = WindowedSinc::low_pass(kept, 0.5 - kept, 89);
  return {1, 1, filter.half_length() / 2 + 0.5, [&](double time) { return filter(2 * time - 1); }};
}

/// The sum of `series[k] * cos(k * angle)`, by Clenshaw's recurrence.
double cosine_series(std::span<const double> series, double angle) {
  const double cosine = std::cos(angle);
  double next = 0;
  double after = 0;
  for (std::size_t k = series.size() - 1; k > 0; --k) {
    after = std::exchange(next, series[k] - after + 2 * cosine * next);
  }
  return series[0] + cosine * next - after;
}

Polyphase final_filter(int up, int down, Passband passband) {
  using Series = std::span<const double>;
  const bool full = passband == Passband::full;
  const Series series = full ? Series(full_series) : Series(telephone_series);
  const double stretch = std::max(1.0, static_cast<double>(down) / up);
  const double half_length = (full ? full_half_length : telephone_half_length) * stretch;
  return {up, down, half_length, [&](double time) {
            const double position = std::abs(time) / half_length;
            if (position >= 1) return 0.0;
            return cosine_series(series, std::numbers::pi * position) / (2 * half_length);
          }};
}

/// `input` at half its rate.
SampleSource halved(SampleSource input, const Polyphase& odd_taps) {
  return [input = std::move(input), &odd_taps, scratch = std::vector<float>()](
             std::ptrdiff_t start, std::size_t count) mutable -> const float* {
    count = odd_taps.whole_periods(count);
    const std::size_t pairs = count + 2 * odd_taps.margin();
    scratch.resize(std::max(scratch.size(), 3 * pairs));
    float* const even = scratch.data();
    float* const odd = even + pairs;
    const std::span<float> output(odd + pairs, count);
    const std::ptrdiff_t first = start - static_cast<std::ptrdiff_t>(odd_taps.margin());
    deinterleave({input(2 * first, 2 * pairs), 2 * pairs}, even, odd);
    odd_taps.apply([&](std::ptrdiff_t at, std::size_t) { return odd + odd_taps.margin() + at; },
                   output);
    add_scaled(output, {even + odd_taps.margin(), count}, 0.5F);
    return output.data();
  };
}

/// A sharp filter is dear at a high rate, so cheap half-band stages first bring the rate down.
class RationalResampler {
 public:
  RationalResampler(std::int64_t up, std::int64_t down, Passband passband)
      : final_(plan_stages(up, down, passband)) {}

  /// What the final filter reads.
  SampleSource slowed(SampleSource input) const {
    for (const Polyphase& stage : halvings_) input = halved(std::move(input), stage);
    return input;
  }
  const Polyphase& final() const { return final_; }

  /// No output depends on an input this far from its own time.
  std::int64_t reach() const {
    std::size_t reach = final_.reach() + 1;
    for (std::size_t i = halvings_.size(); i-- > 0;) reach = 2 * (reach + halvings_[i].reach()) + 1;
    return static_cast<std::int64_t>(reach) + 1;
  }

  std::size_t bytes() const { return final_.bytes(); }

 private:
  Polyphase plan_stages(std::int64_t up, std::int64_t down, Passband passband) {
    for (; 2 * down > 5 * up; up *= 2) {
      halvings_.push_back(half_band_filter(0.5 * static_cast<double>(up) / down));
    }
    const std::int64_t common = std::gcd(up, down);
    return final_filter(static_cast<int>(up / common), static_cast<int>(down / common), passband);
  }

  std::vector<Polyphase> halvings_;
  Polyphase final_;
};

std::shared_ptr<const RationalResampler> rational_resampler(std::int64_t up, std::int64_t down,
                                                            Passband passband) {
  using Key = std::tuple<std::int64_t, std::int64_t, Passband, std::size_t>;
  static auto& resamplers = *new Cache<Key, RationalResampler>(std::size_t{64} << 20);
  return resamplers.get({up, down, passband, polyphase_lanes()},
                        [&] { return RationalResampler(up, down, passband); });
}

class ResamplingStage : public WindowedStage {
 public:
  ResamplingStage(std::int64_t up, std::int64_t down,
                  std::shared_ptr<const RationalResampler> resampler)
      : WindowedStage({1, resampler->reach(), up, down}, resampler->final().whole_periods(1)),
        resampler_(std::move(resampler)),
        source_(resampler_->slowed(window())) {}

 private:
  void render(std::size_t first, std::span<float> output) override {
    resampler_->final().apply(source_, output, first);
  }

  std::shared_ptr<const RationalResampler> resampler_;
  SampleSource source_;
};

void resample_any_ratio(std::span<const float> input, double ratio, std::span<float> output) {
  // libsamplerate may stop a sample short of the input's end, so the input is made longer.
  std::vector<float> padded(static_cast<std::size_t>((output.size() + 4) / ratio) + 4);
  padded.resize(std::max(padded.size(), input.size()));
  std::ranges::copy(input, padded.begin());
  SRC_DATA job{.data_in = padded.data(),
               .data_out = output.data(),
               .input_frames = std::ssize(padded),
               .output_frames = std::ssize(output),
               .src_ratio = ratio};
  if (const int error = src_simple(&job, SRC_SINC_BEST_QUALITY, 1)) {
    fail<AudioError>("cannot resample by a ratio of {}: {}", ratio, src_strerror(error));
  }
}

}  // namespace

std::size_t resampled_size(std::size_t size, std::int64_t from_rate, std::int64_t to_rate) {
  return static_cast<std::size_t>((static_cast<__int128>(size) * to_rate + from_rate / 2) /
                                  from_rate);
}

std::vector<float> resample(std::span<const float> input, std::int64_t from_rate,
                            std::int64_t to_rate, std::size_t size, Passband passband) {
  if (from_rate == to_rate && size == input.size()) return {input.begin(), input.end()};
  std::vector<float> output(size);
  const std::int64_t common = std::gcd(from_rate, to_rate);
  const std::int64_t up = to_rate / common;
  const std::int64_t down = from_rate / common;
  if (size == 0) return output;
  if (up > max_phases) {
    resample_any_ratio(input, static_cast<double>(up) / static_cast<double>(down), output);
  } else {
    const auto resampler = rational_resampler(up, down, passband);
    resampler->final().apply(resampler->slowed(zero_padded(input)), output);
  }
  return output;
}

std::unique_ptr<Stage> resampling_stage(std::int64_t from_rate, std::int64_t to_rate,
                                        Passband passband) {
  const std::int64_t common = std::gcd(from_rate, to_rate);
  const std::int64_t up = to_rate / common;
  const std::int64_t down = from_rate / common;
  if (up > max_phases) {
    fail(
        "a stream cannot go from {} Hz to {} Hz, whose ratio is too fine; use a rate such as 8000, "
        "16000 or 48000",
        from_rate, to_rate);
  }
  return std::make_unique<ResamplingStage>(up, down, rational_resampler(up, down, passband));
}

Passband passband_between(int from_rate, int to_rate) {
  return std::min(from_rate, to_rate) == 8000 ? Passband::telephone : Passband::full;
}

std::size_t covering_size(std::size_t length, int graph_rate, int rate) {
  return (length * rate + graph_rate - 1) / graph_rate;
}

const char* samplerate_version() { return src_get_version(); }

}  // namespace badline::detail
