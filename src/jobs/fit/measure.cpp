#include "fit/measure.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "dsp/levels.hpp"
#include "dsp/vector_math.hpp"
#include "fit/faults.hpp"
#include "fit/marks.hpp"
#include "fit/spectra.hpp"
#include "fit/spread.hpp"
#include "fit/talk.hpp"

namespace badline::detail::matching {
namespace {

using Marks = std::vector<double>;
using Frames = std::vector<std::size_t>;

double ratio_db(double power, double other) {
  constexpr double nothing = 1e-20;
  return power_to_db(std::max(power, nothing) / std::max(other, nothing));
}

double depth_db(double speech, double other) {
  return std::min(ratio_db(speech, other), deepest_pause_db);
}

double density(std::span<const float> spectrum, double low_hz, double high_hz) {
  const auto first = static_cast<std::size_t>(std::lround(low_hz / Spectra::bin_hz));
  const std::size_t count = std::lround(high_hz / Spectra::bin_hz) - first;
  return sum_of(spectrum.subspan(first, count)) / static_cast<double>(count);
}

/// Those that no dropout touches.
Frames whole_frames(std::size_t count, std::span<const SampleRange> holes) {
  constexpr std::size_t hop = Spectra::hop_ms * blocks_per_second / 1000;
  constexpr std::size_t width = Spectra::frame_ms * blocks_per_second / 1000;
  Frames frames;
  auto hole = holes.begin();
  for (std::size_t frame = 0; frame < count; ++frame) {
    while (hole != holes.end() && hole->end <= frame * hop) ++hole;
    if (hole == holes.end() || hole->start >= frame * hop + width) frames.push_back(frame);
  }
  return frames;
}

/// Splits frames into the quietest twentieth, with all that are within 1.5 dB of it, and the rest.
/// Returns the seconds that are within 6 dB of it, since a real pause is not quite steady.
double find_pauses(const Spectra& spectra, const Frames& frames, Frames& pauses, Frames& rest) {
  std::vector<double> powers;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    powers.push_back(spectra.power(frames[i]) +
                     spectra.power(frames[std::min(i + 1, frames.size() - 1)]));
  }
  const double floor = quantile(powers, 0.05);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    (powers[i] <= 1.4 * floor ? pauses : rest).push_back(frames[i]);
  }
  const auto quiet = std::ranges::count_if(powers, [&](double each) { return each <= 4 * floor; });
  return static_cast<double>(quiet) * Spectra::hop_ms / 1000;
}

/// The noise that goes on under speech: the low points of each 250 Hz, in frames that are open.
double noise_under_speech(const Spectra& spectra, const Frames& frames, double speech) {
  constexpr std::size_t width = 8;
  constexpr double mean_over_low_point = 1.7;
  Frames open = frames;
  std::erase_if(open, [&](std::size_t frame) { return spectra.power(frame) < speech / 1000; });
  double noise = 0;
  std::vector<double> powers(open.size());
  for (std::size_t bin = 0; bin < spectra.bins() && !open.empty(); bin += width) {
    for (std::size_t i = 0; i < open.size(); ++i) powers[i] = spectra.band(open[i], bin, width);
    noise += quantile(powers, 0.1);
  }
  return noise * mean_over_low_point;
}

void mark_dynamics(const Spectra& spectra, const Frames& frames, double speech, Marks& marks) {
  constexpr std::size_t fade_frames = 7;
  std::vector<double> loud;
  std::vector<double> fades;
  std::size_t quiet_for = fade_frames;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const auto power = [&](std::size_t back) { return spectra.power(frames[i - back]); };
    if (power(0) > speech / 100) loud.push_back(power(0));
    quiet_for = power(0) > speech / 30 ? 0 : quiet_for + 1;
    if (quiet_for == fade_frames) {
      fades.push_back(depth_db(speech, (power(1) + power(2) + power(3)) / 3));
    }
  }
  if (!loud.empty()) marks[mark::swing_db] = ratio_db(quantile(loud, 0.95), quantile(loud, 0.5));
  marks[mark::fade_db] = quantile(fades, 0.5);
}

void mark_pause_colour(std::span<const float> pause, Marks& marks) {
  constexpr double octaves_apart = 1.66;
  const double low = density(pause, 300, 950);
  const double high = density(pause, 950, 3000);
  const double middle = std::sqrt(low * high);
  marks[mark::pause_slope_db] = ratio_db(high, low) / octaves_apart;
  marks[mark::pause_low_db] = std::max(ratio_db(density(pause, 60, 200), middle), -30.0);
  marks[mark::pause_high_db] = std::max(ratio_db(density(pause, 3400, 3700), middle), -30.0);
}

/// Each band is a mean of decibels under a triangle that reaches its neighbours, so that a curve
/// with a point at each moves the marks by about its own gains.
void mark_bands(std::span<const float> talk, std::span<const float> pause, Marks& marks) {
  const double middle = std::sqrt(density(talk, 400, 1000) * density(talk, 1000, 2500));
  const std::span<double> bands = std::span(marks).subspan(mark::first_band);
  std::array<double, band_hz.size()> sums{};
  std::array<double, band_hz.size()> weights{};
  const std::size_t count = talk.size() * Spectra::bin_hz > 4000 ? band_hz.size() : narrow_bands;
  std::size_t above = 1;
  for (std::size_t bin = 2; bin * Spectra::bin_hz <= band_hz[count - 1]; ++bin) {
    const double hz = static_cast<double>(bin) * Spectra::bin_hz;
    while (hz > band_hz[above]) ++above;
    const double db = std::max(ratio_db(std::max(talk[bin] - pause[bin], talk[bin] / 10), middle),
                               emptiest_band_db - 10);
    const double share = (hz - band_hz[above - 1]) / (band_hz[above] - band_hz[above - 1]);
    // What lies on either side of 4 kHz is kept apart, or a copy at 16 kHz would differ.
    if (above != narrow_bands) {
      sums[above - 1] += (1 - share) * db;
      weights[above - 1] += 1 - share;
    } else if (hz < 4100) {
      continue;
    }
    sums[above] += share * db;
    weights[above] += share;
  }
  for (std::size_t i = 0; i < count; ++i) bands[i] = sums[i] / weights[i];
  const double core = average(bands.subspan(first_core_band, core_bands));
  for (std::size_t i = 0; i < bands.size(); ++i) {
    bands[i] = i < count ? std::max(bands[i] - core, emptiest_band_db) : emptiest_band_db;
  }
}

double mean_around(std::span<const float> spectrum, std::size_t bin, std::size_t reach) {
  const std::size_t first = bin - std::min(bin, reach);
  const auto part = spectrum.subspan(first, std::min(bin + reach + 1, spectrum.size()) - first);
  return std::accumulate(part.begin(), part.end(), 0.0) / static_cast<double>(part.size());
}

/// Speech falls by about 6 dB an octave from 500 Hz to 4 kHz. With that taken out, a band is where
/// the spectrum is within 15 dB of its middle. Returns its lower and upper edge.
std::array<double, 2> edges_of(std::vector<double> spectrum) {
  for (std::size_t bin = 0; bin < spectrum.size(); ++bin) {
    const double rise = std::clamp(static_cast<double>(bin) * Spectra::bin_hz / 500, 1.0, 8.0);
    spectrum[bin] *= rise * rise;
  }
  std::vector<double> middle(&spectrum[13], &spectrum[80]);  // 400 to 2500 Hz.
  std::erase(middle, 0);
  const double limit = quantile(middle, 0.5) / db_to_power(15);
  const auto first = std::search_n(spectrum.begin(), spectrum.end(), 3, limit, std::greater());
  const auto last = std::search_n(spectrum.rbegin(), spectrum.rend(), 6, limit, std::greater());
  if (last == spectrum.rend()) return {unmeasured, unmeasured};
  return {static_cast<double>(first - spectrum.begin()) * Spectra::bin_hz,
          static_cast<double>(spectrum.rend() - last - 1) * Spectra::bin_hz};
}

void mark_edges(std::span<const float> talk, std::span<const float> pause,
                std::span<const float> unsteadiness, Marks& marks) {
  std::vector<double> all(talk.size());
  std::vector<double> speech(talk.size());
  for (std::size_t bin = 1; bin < talk.size(); ++bin) {
    all[bin] = mean_around(talk, bin, 1);
    if (mean_around(unsteadiness, bin, 2) < 2.25) continue;
    speech[bin] = std::max(all[bin] - mean_around(pause, bin, 1), all[bin] / 8);
  }
  const auto [low, high] = edges_of(speech);
  marks[mark::low_edge_hz] = low;
  marks[mark::high_edge_hz] = edges_of(all)[1];
  marks[mark::speech_edge_hz] = high;
}

/// `samples` are at 8 or 16 kHz, and have no offset. Returns false if they hold too little.
bool mark_sound(std::span<const float> samples, int sample_rate, double shortest_pause_s,
                Marks& marks) {
  const double speech = measure_active_speech(samples, sample_rate).power;
  const Dropouts dropouts = find_dropouts(block_powers(samples, sample_rate), speech);
  const Spectra spectra(samples, sample_rate);
  const Frames frames = whole_frames(spectra.size(), dropouts.holes);
  Frames pauses;
  Frames rest;
  const double pause_s = find_pauses(spectra, frames, pauses, rest);
  if (speech == 0 || rest.size() < 10) return false;
  const std::vector<float> pause = spectra.mean(pauses);
  const std::vector<float> talk = spectra.mean(rest);

  marks[mark::level_dbov] = power_to_db(speech);
  marks[mark::crest_db] = ratio_db(std::pow(peak(samples), 2), speech);
  double noise = sum_of(pause);
  marks[mark::pause_depth_db] = depth_db(speech, noise);
  if (marks[mark::pause_depth_db] < deepest_pause_db) mark_pause_colour(pause, marks);
  if (marks[mark::pause_depth_db] > 25) {
    // Speech fills its own low points to about 30 dB down, so only louder noise shows there.
    const double under = noise_under_speech(spectra, frames, speech);
    if (under > 10 * noise && depth_db(speech, under) < 24) noise = under;
  }
  marks[mark::snr_db] = depth_db(std::max(speech - noise, noise / 10), noise);
  if (pause_s < shortest_pause_s) forget_pauses(marks);
  mark_dynamics(spectra, frames, speech, marks);
  mark_bands(talk, pause, marks);
  mark_edges(talk, pause, spectra.unsteadiness(frames), marks);
  marks[mark::dropout_percent] = 100 * dropouts.share;
  marks[mark::dropout_ms] = dropouts.mean_ms.value_or(unmeasured);
  if (const auto hum = find_hum(samples, sample_rate)) {
    marks[mark::hum_db] = depth_db(speech, hum->power);
    marks[mark::hum_hz] = hum->frequency_hz;
  }
  return true;
}

}  // namespace

void forget_pauses(std::span<double> marks) {
  for (const std::size_t index : {mark::snr_db, mark::pause_depth_db, mark::pause_low_db,
                                  mark::pause_slope_db, mark::pause_high_db}) {
    marks[index] = unmeasured;
  }
}

void SideMeter::add(std::span<const float> samples) {
  const std::size_t rate = sample_rate_;
  for (const SampleRange& range : find_talk(samples, sample_rate_)) {
    const auto part = samples.subspan(range.start, range.size());
    talk_.insert(talk_.end(), part.begin(), part.end());
  }
  while (talk_.size() > 16 * rate) measure(10 * rate);
}

void SideMeter::measure(std::size_t count) {
  const std::span<float> samples = std::span(talk_).first(count);
  MarkedStretch stretch{Marks(mark::count, unmeasured), find_companding(samples)};
  stretch.marks[mark::clipped_percent] = 100 * clipped_share(samples);
  subtract(samples, mean_of(samples));
  const int rate = analysis_rate(sample_rate_);
  const std::vector<float> converted =
      rate == sample_rate_ ? std::vector<float>() : badline::resample(samples, sample_rate_, rate);
  if (mark_sound(rate == sample_rate_ ? std::span<const float>(samples) : converted, rate,
                 shortest_pause_s_, stretch.marks)) {
    stretches_.push_back(std::move(stretch));
    talk_s_ += static_cast<double>(count) / sample_rate_;
  }
  talk_.erase(talk_.begin(), talk_.begin() + static_cast<std::ptrdiff_t>(count));
}

std::vector<MarkedStretch> SideMeter::finish() {
  if (!talk_.empty()) measure(talk_.size());
  const double usual = quantile(column(stretches_, mark::level_dbov), 0.9);
  std::erase_if(stretches_, [&](const MarkedStretch& stretch) {
    return stretch.marks[mark::level_dbov] < usual - 25;
  });
  return std::move(stretches_);
}

}  // namespace badline::detail::matching
