#include <yaml-cpp/binary.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

#include "audio/audio_writer.hpp"
#include "base/fail.hpp"
#include "dsp/fft.hpp"
#include "dsp/levels.hpp"
#include "report/html.hpp"

namespace badline::detail {
namespace {

constexpr std::size_t image_width = 512;
constexpr std::size_t image_height = 128;

std::string bmp_header() {
  constexpr std::uint32_t pixels_at = 14 + 40 + 4 * 256;
  constexpr std::uint32_t pixels = image_width * image_height;
  constexpr std::uint32_t one_plane_of_8_bits = 0x0008'0001;
  std::string bytes = "BM";
  for (const std::uint32_t field :
       {pixels_at + pixels, 0U, pixels_at, 40U, std::uint32_t{image_width},
        std::uint32_t{image_height}, one_plane_of_8_bits, 0U, pixels, 0U, 0U, 256U, 0U}) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(field >> shift);
  }
  // Blue, green and red: from black through purple and orange to pale yellow, ever lighter.
  constexpr double stops[][3] = {
      {10, 4, 4}, {115, 20, 75}, {115, 55, 180}, {85, 140, 250}, {200, 250, 252}};
  for (int shade = 0; shade < 256; ++shade) {
    for (int channel = 0; channel < 3; ++channel) {
      const double level =
          std::lerp(stops[shade / 64][channel], stops[shade / 64 + 1][channel], shade % 64 / 64.0);
      bytes += static_cast<char>(std::lround(level));
    }
    bytes += '\0';
  }
  return bytes;
}

/// A BMP file of 256 colours, which span 70 dB up to `top_db`. A full-scale tone is near 0 dB.
std::string spectrogram_bmp(std::span<const float> samples, int sample_rate, double top_db) {
  constexpr double range_db = 70;
  const std::size_t size =
      std::max(2 * image_height, std::bit_floor<std::size_t>(sample_rate / 30));
  const std::size_t bins_per_row = size / 2 / image_height;
  std::vector<float> window(size);
  for (std::size_t i = 0; i < size; ++i) {
    window[i] = std::pow(std::sin(std::numbers::pi * i / size), 2) * 4 / size;
  }
  AlignedFloats frame(2 * size);
  AlignedFloats spectrum(2 * size);
  std::ranges::fill(frame.span(), 0.0F);
  std::string pixels(image_width * image_height, '\0');
  for (std::size_t x = 0; x < image_width; ++x) {
    const std::size_t centre = (2 * x + 1) * samples.size() / (2 * image_width);
    for (std::size_t i = 0; i < size; ++i) {
      const std::size_t at = centre + i - size / 2;  // Before the start, it wraps past the end.
      frame.data()[2 * i] = at < samples.size() ? samples[at] * window[i] : 0;
    }
    Fft::of_size(size).forward(frame.data(), spectrum.data());
    for (std::size_t y = 0; y < image_height; ++y) {
      const double power =
          2 * mean_power(spectrum.span().subspan(2 * y * bins_per_row, 2 * bins_per_row));
      const double share = 1 + (power_to_db(power + 1e-30) - top_db) / range_db;
      pixels[y * image_width + x] =
          static_cast<char>(std::lround(255 * std::clamp(share, 0.0, 1.0)));
    }
  }
  return bmp_header() + pixels;
}

std::string base64_of(std::string_view bytes) {
  return YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

}  // namespace

double spectrogram_top_db(std::span<const float> samples) {
  constexpr double silence = 1e-10;
  return power_to_db(std::max(mean_power(samples), silence)) + 5;
}

std::string html_audio_figure(std::string_view caption, std::span<const float> samples,
                              int sample_rate, double top_db) {
  constexpr std::size_t longest_s = 30;
  const auto shown = samples.first(std::min(samples.size(), longest_s * sample_rate));
  // Browsers and FLAC both take rates in this range, and lossy coding would add damage of its own.
  const int rate = std::clamp(sample_rate, 8000, 48000);
  std::vector<float> playable = badline::resample(shown, sample_rate, rate);
  fit_full_scale(playable);
  const StoredBytes flac = encode_audio(playable, rate, AudioFormat::flac);
  return fmt::format(
      "<figure><figcaption>{}{}</figcaption>\n"
      "<div class=\"spectrogram\"><img alt=\"Spectrogram\" src=\"data:image/bmp;base64,{}\">"
      "<span>{:g} kHz</span><span>{:.1f} s</span></div>\n"
      "<audio controls src=\"data:audio/flac;base64,{}\"></audio>\n</figure>\n",
      html_escaped(caption),
      shown.size() < samples.size() ? fmt::format(" (first {} s)", longest_s) : "",
      base64_of(spectrogram_bmp(shown, sample_rate, top_db)), sample_rate / 2000.0,
      static_cast<double>(shown.size()) / sample_rate, base64_of(flac.read(0, flac.size)));
}

}  // namespace badline::detail
