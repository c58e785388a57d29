#pragma once

#include <cmath>
#include <limits>
#include <numbers>

#include "badline/log_mel.hpp"
#include "features/mel_plan.hpp"

// Each style's conventions, turned into a MelPlan.
namespace badline::detail {

/// Slaney's scale is linear up to 1 kHz, and from there takes 27 steps to rise by 6.4 times.
inline double slaney_mel(double hz) {
  return hz < 1000 ? hz * 0.015 : 15 + 27 * std::log(hz / 1000) / std::log(6.4);
}

inline double slaney_hz(double mel) {
  return mel < 15 ? mel / 0.015 : 1000 * std::pow(6.4, (mel - 15) / 27);
}

inline double triangle(double x, double left, double top, double right) {
  return std::max(0.0, std::min((x - left) / (top - left), (right - x) / (right - top)));
}

/// Triangles in hertz, of equal area.
inline auto slaney_filter(int band, int mels, double nyquist_hz) {
  const double step = slaney_mel(nyquist_hz) / (mels + 1);
  return [left = slaney_hz(band * step), top = slaney_hz((band + 1) * step),
          right = slaney_hz((band + 2) * step)](double hz) {
    return triangle(hz, left, top, right) * 2 / (right - left);
  };
}

/// Triangles on the HTK scale, of equal height, from 20 Hz.
inline auto kaldi_filter(int band, int mels, double nyquist_hz) {
  const auto mel = [](double hz) { return std::log1p(hz / 700); };
  const double step = (mel(nyquist_hz) - mel(20)) / (mels + 1);
  return [mel, step, left = mel(20) + band * step](double hz) {
    return triangle(mel(hz), left, left + step, left + 2 * step);
  };
}

template <class Filter>
void set_filters(MelPlan& plan, int sample_rate, const Filter& filter) {
  // At 8 kHz the styles use 256 points, whose bins are the even ones of 512.
  const int bin_step = 16000 / sample_rate;
  int used = 0;
  for (int mel = 0; mel < plan.mels; ++mel) {
    const auto weight_at = filter(mel, plan.mels, sample_rate / 2.0);
    MelBand& band = plan.tables.bands[mel];
    band.first_weight = used;
    for (int bin = 0; bin < plan.fft_size / 2; bin += bin_step) {
      const double weight = weight_at(static_cast<double>(bin) * sample_rate / plan.fft_size);
      // A bin on a filter's very edge may round to just inside it.
      if (weight < 1e-12) continue;
      if (band.bins == 0) band.first_bin = bin;
      band.bins = bin - band.first_bin + 1;
      plan.tables.weights[used + band.bins - 1] = static_cast<float>(weight);
    }
    used += band.bins;
  }
}

/// A Hann window that repeats after `period` samples, raised to `power`.
inline void set_window(MelPlan& plan, int period, double power = 1, double gain = 1) {
  for (int n = 0; n < plan.framing.window; ++n) {
    const double hann = 0.5 - 0.5 * std::cos(2 * std::numbers::pi * n / period);
    plan.tables.window[n % frame_columns].rows[n / frame_columns] =
        static_cast<float>(gain * std::pow(hann, power));
  }
}

inline void set_twiddles(MelPlan& plan) {
  for (int line = 0; line <= frame_columns; ++line) {
    for (int column = 0; column < frame_columns; ++column) {
      const double angle = -2 * std::numbers::pi * line * column / plan.fft_size;
      plan.tables.twiddles[line].columns[column] = {static_cast<float>(std::cos(angle)),
                                                    static_cast<float>(std::sin(angle))};
    }
  }
}

inline void check_options(const LogMelOptions& options) {
  require_among("style", options.style, {"nemo", "whisper", "kaldi"});
  require_within("mels", options.mels, 1, max_mels);
  const bool whisper = options.style == "whisper";
  if (options.sample_rate != 16000 && (options.sample_rate != 8000 || whisper)) {
    throw UsageError("sample_rate is " + std::to_string(options.sample_rate) + ", but " +
                     options.style + " features need " + (whisper ? "16000" : "8000 or 16000"));
  }
  if (options.edges.empty()) return;
  require_among("edges", options.edges, {"zeros", "reflect"});
  if (options.style != "nemo") {
    throw UsageError("edges can be set only for the style nemo, not for " + options.style);
  }
}

inline MelPlan make_mel_plan(const LogMelOptions& options) {
  check_options(options);
  const int window = options.sample_rate / 40;
  const int hop = options.sample_rate / 100;
  MelPlan plan{.mels = options.mels, .fft_size = options.style == "whisper" ? 400 : 512};
  if (options.style == "nemo") {
    const bool reflect = options.edges == "reflect";
    plan.framing = {window, hop, window / 2, reflect ? hop : 0, 0.97F, reflect};
    plan.compression = {.guard = 0x1p-24F};
    plan.normalization = Normalization::per_band;
    set_window(plan, window - 1);
    set_filters(plan, options.sample_rate, slaney_filter);
  } else if (options.style == "whisper") {
    plan.framing = {.window = window, .hop = hop, .lead = window / 2, .reflect = true};
    plan.compression = {.floor = 1e-10F, .scale = std::numbers::log10e_v<float>};
    plan.normalization = Normalization::whisper;
    set_window(plan, window);
    set_filters(plan, options.sample_rate, slaney_filter);
  } else {
    // Kaldi pre-emphasises a frame's first sample against itself, but its window is 0 there.
    plan.framing = {window, hop, 0, hop - window, 0.97F, false, true};
    plan.compression = {.floor = std::numeric_limits<float>::epsilon()};
    set_window(plan, window - 1, 0.85, 32768);
    set_filters(plan, options.sample_rate, kaldi_filter);
  }
  if (!options.normalize) plan.normalization = Normalization::none;
  set_twiddles(plan);
  return plan;
}

}  // namespace badline::detail
