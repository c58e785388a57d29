#include "fit/harvest.hpp"

#include <algorithm>

#include "badline/audio.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"
#include "dsp/levels.hpp"
#include "fit/spectra.hpp"
#include "fit/spread.hpp"
#include "fit/talk.hpp"

namespace badline::detail::matching {
namespace {

/// The longest run of frames that are 0.3 s from any in which a band of 250 Hz, over 0.1 s, strays
/// by 5 dB from its median. An echo of the other side does that long before it can be understood.
SampleRange steady_frames(const Spectra& spectra) {
  constexpr std::size_t width = 8;
  constexpr std::size_t span = 5;
  constexpr std::size_t guard = 15;
  constexpr double digital_silence = 1e-10;
  if (spectra.size() < span) return {};
  std::vector<bool> strays(spectra.size() - span + 1);
  for (std::size_t bin = 0; bin < 112; bin += width) {  // Up to 3500 Hz.
    std::vector<double> powers(strays.size());
    for (std::size_t i = 0; i < powers.size(); ++i) {
      for (std::size_t j = 0; j < span; ++j) powers[i] += spectra.band(i + j, bin, width);
    }
    const double usual = quantile(powers, 0.5);
    for (std::size_t i = 0; i < powers.size(); ++i) {
      if (powers[i] > 3.2 * usual || spectra.power(i) < digital_silence) strays[i] = true;
    }
  }
  SampleRange longest;
  for (std::size_t start = 0, i = 0; i <= strays.size(); ++i) {
    if (i < strays.size() && !strays[i]) continue;
    if (i > start + 2 * guard + longest.size()) longest = {start + guard, i - guard};
    start = i + 1;
  }
  return longest;
}

std::string noise_name(std::size_t index) { return fmt::format("noise-{:03}", index + 1); }

}  // namespace

void NoiseHarvest::listen(const Audio& audio, std::size_t group, std::uint64_t place) {
  constexpr std::size_t most_pauses = 200;
  const int rate = analysis_rate(audio.sample_rate);
  const std::vector<float> samples = badline::resample(audio.samples, audio.sample_rate, rate);
  std::vector<SampleRange> talk = find_talk(samples, rate);
  if (talk.empty()) return;  // Hold is not what lies behind the talkers.
  talk.push_back({samples.size(), samples.size()});
  const std::size_t hop = rate * Spectra::hop_ms / 1000;
  std::span<const float> best;
  std::size_t start = 0;
  for (const SampleRange& range : talk) {
    const auto gap =
        std::span(samples).subspan(start, std::min<std::size_t>(range.start - start, 11 * rate));
    start = range.end;
    if (gap.size() <= best.size()) continue;
    const SampleRange steady = steady_frames(Spectra(gap, rate));
    if (steady.size() * hop > best.size())
      best = gap.subspan(steady.start * hop, steady.size() * hop);
  }
  if (std::ssize(best) < rate) return;
  Pause pause{
      {{best.begin(), best.begin() + std::min<std::ptrdiff_t>(std::ssize(best), 10 * rate)}, rate},
      group};
  subtract(pause.audio.samples, mean_of(pause.audio.samples));
  const std::lock_guard lock(mutex_);
  pauses_.emplace(place, std::move(pause));
  if (pauses_.size() > most_pauses) pauses_.erase(std::prev(pauses_.end()));
}

Bank NoiseHarvest::bank(const std::set<std::size_t>& left_out) const {
  std::vector<BankEntry> entries;
  for (const auto& [place, pause] : pauses_) {
    if (!left_out.contains(pause.group))
      entries.push_back({noise_name(entries.size()), pause.audio});
  }
  return entries.empty() ? Bank() : Bank(std::move(entries));
}

std::size_t NoiseHarvest::save_to(const std::filesystem::path& folder) const {
  std::size_t count = 0;
  for (const auto& [place, pause] : pauses_) {
    make_folder(folder);
    save(folder / (noise_name(count++) + ".wav"), pause.audio.samples, pause.audio.sample_rate,
         AudioFormat::wav_float);
  }
  return count;
}

}  // namespace badline::detail::matching
