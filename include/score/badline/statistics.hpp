#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace badline {

/// A figure and its 95% interval. The ends are NaN when there are too few clips to tell.
struct Interval {
  double value = 0;
  double low = 0;
  double high = 0;
};

/// One system's counts under one condition, clip by clip. A clip left out has 0 in both.
struct ErrorCounts {
  std::vector<std::uint32_t> errors;
  std::vector<std::uint32_t> lengths;
};

/// A rate, and what it comes to in each resample.
struct Resampled {
  double value = 0;
  std::vector<double> draws;
  /// How many equal, independent speakers or clips the data are worth.
  double effective_units = 0;

  /// The percentile interval, widened by Student's t so that it still covers with few speakers.
  Interval interval() const;
};

/// The paired difference of two rates from one call of `bootstrap`.
Resampled operator-(const Resampled& a, const Resampled& b);
/// The unweighted mean of rates from one call of `bootstrap`.
Resampled macro_average(std::span<const Resampled> rates);

struct BootstrapOptions {
  std::size_t resamples = 1000;
  std::uint64_t seed = 0;
  int threads = 0;  ///< 0 for all cores. The result does not depend on it.
};

struct Bootstrap {
  std::vector<Resampled> rates;
  bool over_speakers = false;
  std::size_t units = 0;  ///< The speakers or clips that were drawn from.
};

/// Resamples whole speakers, in the same way for every entry of `counts`. `speakers` has one name
/// per clip, or none at all. Clips with no name, or with only one speaker among them, stand alone.
Bootstrap bootstrap(std::span<const ErrorCounts> counts, std::span<const std::string> speakers = {},
                    const BootstrapOptions& options = {});

/// The two-sided p-value of a paired sign-flip test. `changes` has each clip's errors under one
/// system less its errors under another; were the two alike, each would be as likely with either
/// sign. It is exact for up to 1,000 clips that changed, and normal beyond.
double paired_p_value(std::span<const std::int64_t> changes);

}  // namespace badline
