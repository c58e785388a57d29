#include "support/signals.hpp"

#include <fmt/core.h>

#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>
#include <random>

#include "base/files.hpp"
#include "support/fixtures.hpp"

namespace badline::test {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

}  // namespace

Bank bank_of_wavs(const std::filesystem::path& folder) {
  std::vector<BankEntry> entries;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder)) {
    if (file.extension() != ".wav") continue;
    constexpr std::ptrdiff_t header_samples = 22;
    const Samples all = read_raw_vector(file);
    entries.push_back({file.stem(), {{all.begin() + header_samples, all.end()}, 16000}});
  }
  return Bank(std::move(entries));
}

const Bank& speech_bank() {
  static const Bank bank = bank_of_wavs(speech_folder);
  return bank;
}

const Samples& speech() {
  static const Samples samples = speech_bank().read(0, 16000, 0, speech_bank().length(0, 16000));
  return samples;
}

Samples tone(double hz, int sample_rate, double seconds, double amplitude) {
  Samples samples(std::lround(seconds * sample_rate));
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i] = static_cast<float>(amplitude * std::sin(full_turn * hz * i / sample_rate));
  }
  return samples;
}

Samples white_noise(std::size_t size, unsigned seed, double deviation) {
  // The engine's output is fixed by the standard, so tests can pin what comes of it.
  std::mt19937 engine(seed);
  Samples samples(size);
  for (float& sample : samples) {
    sample = static_cast<float>((engine() * 0x1p-31 - 1) * std::numbers::sqrt3 * deviation);
  }
  return samples;
}

Graph graph_of(std::string_view steps, GraphOptions options, int sample_rate) {
  return Graph(Recipe::from_yaml(fmt::format("sample_rate: {}\nsteps: [{}]", sample_rate, steps)),
               std::move(options));
}

Output run_steps(std::string_view steps, std::span<const float> audio, int sample_rate,
                 std::string_view id) {
  return graph_of(steps, {}, sample_rate)(audio, sample_rate, {id});
}

Samples centred(Samples samples) {
  const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / samples.size();
  for (float& sample : samples) sample -= static_cast<float>(mean);
  return samples;
}

double power_db(std::span<const float> samples) {
  double sum = 0;
  for (const double sample : samples) sum += sample * sample;
  return 10 * std::log10(sum / samples.size());
}

Samples difference(std::span<const float> a, std::span<const float> b) {
  if (a.size() != b.size()) throw std::logic_error("the lengths differ");
  Samples result(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) result[i] = a[i] - b[i];
  return result;
}

double snr_db(std::span<const float> clean, std::span<const float> noisy) {
  return power_db(clean) - power_db(difference(noisy, clean));
}

std::span<const float> middle(std::span<const float> samples) {
  return samples.subspan(samples.size() / 4, samples.size() / 2);
}

ToneFit fit_tone(std::span<const float> samples, double hz, int sample_rate) {
  samples = middle(samples);
  std::vector<std::complex<double>> turns;
  double cc = 0, ss = 0, cs = 0, xc = 0, xs = 0;
  for (const double x : samples) {
    const auto turn =
        turns.emplace_back(std::polar(1.0, full_turn * hz * turns.size() / sample_rate));
    cc += turn.real() * turn.real();
    ss += turn.imag() * turn.imag();
    cs += turn.real() * turn.imag();
    xc += x * turn.real();
    xs += x * turn.imag();
  }
  const double a = (xc * ss - xs * cs) / (cc * ss - cs * cs);
  const double b = (xs * cc - xc * cs) / (cc * ss - cs * cs);
  double rest = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    rest += std::pow(samples[i] - a * turns[i].real() - b * turns[i].imag(), 2);
  }
  return {20 * std::log10(std::hypot(a, b) / 0.5), 10 * std::log10(rest / samples.size() / 0.125)};
}

double band_density_db(std::span<const float> samples, double low_hz, double high_hz,
                       int sample_rate) {
  constexpr std::size_t frame = 1024;
  constexpr int probes = 16;
  double sum = 0;
  std::size_t count = 0;
  std::vector<std::complex<double>> weights(frame);
  for (int probe = 0; probe < probes; ++probe) {
    const double hz = std::lerp(low_hz, high_hz, (probe + 0.5) / probes);
    for (std::size_t i = 0; i < frame; ++i) {
      weights[i] =
          std::polar(1 - std::cos(full_turn * i / frame), full_turn * hz * i / sample_rate);
    }
    for (std::size_t start = 0; start + frame <= samples.size(); start += frame / 2, ++count) {
      std::complex<double> bin;
      for (std::size_t i = 0; i < frame; ++i) bin += weights[i] * double{samples[start + i]};
      sum += std::norm(bin);
    }
  }
  return 10 * std::log10(sum / count);
}

int lag(std::span<const float> input, std::span<const float> output, int max_lag) {
  const std::ptrdiff_t size = std::min(input.size(), output.size());
  int best_lag = 0;
  double best = 0;
  for (int shift = -max_lag; shift <= max_lag; ++shift) {
    double sum = 0;
    for (std::ptrdiff_t i = max_lag; i < size - max_lag; ++i) sum += input[i] * output[i + shift];
    if (sum > best) {
      best = sum;
      best_lag = shift;
    }
  }
  if (best == 0) throw std::logic_error("the signals do not correlate");
  return best_lag;
}

double schroeder_rt60_s(std::span<const float> response, int sample_rate) {
  std::vector<double> left(response.size() + 1);
  for (std::size_t i = response.size(); i-- > 0;) left[i] = left[i + 1] + std::pow(response[i], 2);
  double n = 0, st = 0, sl = 0, stt = 0, stl = 0;
  for (std::size_t i = 0; i < response.size(); ++i) {
    const double level = 10 * std::log10(left[i] / left[0]);
    if (level > -5 || level < -35) continue;
    const double time = static_cast<double>(i) / sample_rate;
    n += 1;
    st += time;
    sl += level;
    stt += time * time;
    stl += time * level;
  }
  return -60 * (n * stt - st * st) / (n * stl - st * sl);
}

void save_channels(const std::filesystem::path& path, const std::vector<Samples>& channels) {
  std::string data;
  const auto put = [&](std::uint32_t number, int bytes) {
    for (int i = 0; i < bytes; ++i) data += static_cast<char>(number >> 8 * i);
  };
  const std::size_t frame = 2 * channels.size();
  const std::size_t size = frame * channels[0].size();
  data += "RIFF", put(36 + size, 4), data += "WAVEfmt ", put(16, 4), put(1, 2),
      put(channels.size(), 2);
  put(16000, 4), put(16000 * frame, 4), put(frame, 2), put(16, 2), data += "data", put(size, 4);
  for (std::size_t i = 0; i < channels[0].size(); ++i) {
    for (const Samples& channel : channels) put(std::lround(channel[i] * 32768), 2);
  }
  detail::write_file(path, data);
}

Samples read_raw_vector(const std::filesystem::path& path) {
  const std::string bytes = detail::read_file(path);
  Samples samples;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    const int sample = static_cast<signed char>(bytes[i + 1]) * 256 + (bytes[i] & 0xFF);
    samples.push_back(static_cast<float>(sample) / 32768);
  }
  return samples;
}

}  // namespace badline::test
