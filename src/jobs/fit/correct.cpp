#include "fit/correct.hpp"

#include <algorithm>
#include <cmath>

#include "dsp/levels.hpp"
#include "fit/spread.hpp"

namespace badline::detail::matching {
namespace {

/// `slope` is how far the mark moves for one unit of the value.
void nudge(Bell& bell, const std::vector<double>& calls, const std::vector<double>& made,
           double gain, double slope = 1) {
  if (calls.empty() || made.empty()) return;
  const Spread wanted = spread_of(calls);
  const Spread got = spread_of(made);
  const double shift = gain * (wanted.mean - got.mean) / slope;
  bell.mean += shift;
  if (bell.min) *bell.min += shift;
  if (bell.max) *bell.max += shift;
  const double lacking = (wanted.sd * wanted.sd - got.sd * got.sd) / (slope * slope);
  bell.sd = std::min(std::sqrt(std::max(bell.sd * bell.sd + gain * lacking, 0.0)), 1.3 * wanted.sd);
}

/// Where a value cannot move its mark, corrections would otherwise drive it on for ever.
void keep_within(Bell& bell, double low, double high) {
  const double shift = std::clamp(bell.mean, low, high) - bell.mean;
  bell.mean += shift;
  if (bell.min) *bell.min += shift;
  if (bell.max) *bell.max += shift;
}

void correct_snr(Bell& snr_db, const std::vector<double>& calls, const std::vector<double>& made,
                 double gain, double most_below) {
  nudge(snr_db, calls, made, gain);
  const double wanted = spread_of(calls).mean;
  keep_within(snr_db, wanted - most_below, wanted + 6);
  if (snr_db.min) snr_db.min = std::max(*snr_db.min, -50.0);
}

void correct_curve(std::vector<Bell>& curve, Stretches calls, Stretches made, double gain) {
  for (std::size_t i = 0; i < curve.size(); ++i) {
    nudge(curve[i], column(calls, mark::first_band + i), column(made, mark::first_band + i), gain);
  }
  const std::size_t end = std::min(curve.size(), first_core_band + core_bands);
  double core = 0;
  for (std::size_t i = first_core_band; i < end; ++i) core += curve[i].mean;
  core /= static_cast<double>(end - first_core_band);
  for (Bell& point : curve) point.mean = std::clamp(point.mean - core, -70.0, 15.0);
}

void correct_loss(CallLine& line, Stretches calls, Stretches made, double gain) {
  const auto factor = [&](std::size_t index) {
    const double ratio = average(column(calls, index)) / average(column(made, index));
    return std::isnan(ratio) ? 1 : std::pow(std::clamp(ratio, 0.5, 2.0), gain);
  };
  Bell& percent = line.loss->amount;
  const double change = std::min(factor(mark::dropout_percent), 40 / percent.mean);
  percent.mean *= change;
  percent.sd *= change;
  line.burst_ms = std::clamp(line.burst_ms * factor(mark::dropout_ms), 10.0, 400.0);
}

Matrix covariance_of(Stretches stretches, std::span<const std::size_t> marks) {
  Matrix centred;
  for (const std::size_t index : marks) {
    const double mean = average(column(stretches, index));
    std::vector<double>& row = centred.emplace_back();
    for (const MarkedStretch& stretch : stretches) row.push_back(stretch.marks[index] - mean);
  }
  Matrix covariance(marks.size(), std::vector<double>(marks.size()));
  for (std::size_t i = 0; i < marks.size(); ++i) {
    for (std::size_t j = 0; j < marks.size(); ++j) {
      for (std::size_t k = 0; k < stretches.size(); ++k) {
        covariance[i][j] += centred[i][k] * centred[j][k] / static_cast<double>(stretches.size());
      }
    }
  }
  return covariance;
}

}  // namespace

Bell bell_of(const std::vector<double>& values, double margin) {
  const Spread spread = spread_of(values);
  return {spread.mean, spread.sd, quantile(values, 0.005) - margin,
          quantile(values, 0.995) + margin};
}

std::vector<double> pause_snrs(Stretches stretches) {
  std::vector<double> snrs = column(stretches, mark::pause_depth_db);
  for (double& db : snrs) db = power_to_db(std::max(db_to_power(db) - 1, 0.1));
  return snrs;
}

std::vector<double> gated_snrs(Stretches stretches) {
  std::vector<double> snrs;
  for (const MarkedStretch& each : stretches) {
    const double snr_db = each.marks[mark::snr_db];
    if (each.marks[mark::pause_depth_db] > std::max(snr_db + 5, 25.0)) snrs.push_back(snr_db);
  }
  return snrs;
}

void correct(CallLine& line, Stretches calls, Stretches made, double gain) {
  if (made.empty()) return;
  const auto by = [&](Bell& bell, std::size_t index, double slope = 1) {
    nudge(bell, column(calls, index), column(made, index), gain, slope);
  };
  correct_curve(line.curve, calls, made, gain);
  by(line.level_dbov, mark::level_dbov);
  keep_within(line.level_dbov, -80, -2);
  line.level_dbov.min = std::max(*line.level_dbov.min, -90.0);
  line.level_dbov.max = std::min(*line.level_dbov.max, 0.0);
  if (line.high_hz) {
    // The limits stay, since they keep the edge under half the sample rate.
    Bell moved = *line.high_hz;
    by(moved, line.edge_mark);
    // Noise can mask the edge, and the mark then says little of where it is.
    constexpr double longest_step_hz = 150;
    moved.mean = line.high_hz->mean +
                 std::clamp(moved.mean - line.high_hz->mean, -longest_step_hz, longest_step_hz);
    line.high_hz->sd = std::min(moved.sd, line.high_hz->sd + longest_step_hz);
    line.high_hz->mean = std::clamp(moved.mean, *line.high_hz->min + 30, *line.high_hz->max - 30);
  }
  if (line.noise) {
    // A curve can take out most of a deep noise's power.
    correct_snr(line.noise->snr_db, pause_snrs(calls), pause_snrs(made), gain,
                line.noise->is_filtered ? 25 : 10);
  }
  if (line.background) {
    correct_snr(line.background->amount, gated_snrs(calls), gated_snrs(made), gain, 8);
  }
  if (line.hum) {
    correct_snr(line.hum->amount, column(calls, mark::hum_db), column(made, mark::hum_db), gain,
                15);
  }
  if (line.loss) correct_loss(line, calls, made, gain);
}

void correlate(CallLine& line, Stretches calls, Stretches made) {
  if (made.empty()) return;
  std::vector<std::size_t> marks;
  std::vector<Bell*> bells;
  for (std::size_t i = 0; i < line.curve.size(); ++i) {
    marks.push_back(mark::first_band + i);
    bells.push_back(&line.curve[i]);
  }
  marks.push_back(mark::level_dbov);
  bells.push_back(&line.level_dbov);
  if (line.noise) {
    marks.push_back(mark::pause_depth_db);
    bells.push_back(&line.noise->snr_db);
  }
  const Matrix wanted = covariance_of(calls, marks);
  Matrix lacking = covariance_of(made, marks);
  for (std::size_t i = 0; i < marks.size(); ++i) {
    for (std::size_t j = 0; j < marks.size(); ++j) {
      // The recipe sets the level and the pauses outright, whatever the speech had.
      const double own = std::max(i, j) < line.curve.size() ? lacking[i][j] : 0;
      lacking[i][j] = (wanted[i][j] - own) / std::sqrt((wanted[i][i] + 1) * (wanted[j][j] + 1));
    }
  }
  const Matrix factors = main_factors(lacking, 3);
  // Few calls show correlations by chance.
  const double trust = 1 - 1 / std::sqrt(static_cast<double>(calls.size()));
  for (std::size_t i = 0; i < bells.size(); ++i) {
    double shared = 1e-9;
    for (const std::vector<double>& factor : factors) shared += factor[i] * factor[i];
    bells[i]->together.clear();
    for (const std::vector<double>& factor : factors) {
      bells[i]->together.push_back(trust * factor[i] / std::sqrt(std::max(shared, lacking[i][i])));
    }
  }
}

}  // namespace badline::detail::matching
