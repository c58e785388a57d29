// What a fit may say about one kind of call, and how that is written as a recipe.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fit/marks.hpp"

namespace badline::detail::matching {

/// A value that each clip draws from a bell curve.
struct Bell {
  double mean = 0;
  double sd = 0;
  std::optional<double> min;
  std::optional<double> max;
  std::vector<double> together;  ///< Its correlation with each shared factor.
};

/// The steps that turn clean speech into one kind of call, in the order in which they run.
struct CallLine {
  struct Gate {
    int threshold_db = -28;
    int hold_ms = 100;
  };
  struct Noise {
    Bell snr_db;
    std::vector<std::string> colours = {"pink"};
    bool is_filtered = false;  ///< Added before the curve.
  };
  /// A fault that a share of the calls have.
  struct Fault {
    double p = 1;
    Bell amount;
  };

  double share = 1;
  bool denoise = false;
  std::optional<Fault> background;  ///< Noise before the gate, by its SNR.
  std::optional<Gate> gate;
  std::optional<Noise> noise;
  std::optional<Fault> hum;  ///< By its SNR.
  double share_at_60_hz = 0;
  std::vector<Bell> curve;  ///< Gains at the first of `band_hz`.
  std::optional<Bell> high_hz;
  std::size_t edge_mark = mark::high_edge_hz;  ///< The one that it goes by.
  std::optional<Fault> overload;  ///< By the height of the peaks over the speech level.
  Bell level_dbov;
  bool g711 = false;
  std::optional<double> share_of_a_law;  ///< If the samples show their laws.
  std::optional<Fault> loss;             ///< By its percentage.
  double burst_ms = 20;
};

/// A recipe's YAML. With `has_bank`, noise comes from recordings.
std::string recipe_of(std::span<const CallLine> lines, int sample_rate, bool has_bank);

inline std::string no_steps(int sample_rate) {
  return "sample_rate: " + std::to_string(sample_rate) + "\nsteps: []";
}

/// The step that `denoise` stands for.
inline constexpr const char* denoise_step_yaml = "{type: denoise, strength: high}";

}  // namespace badline::detail::matching
