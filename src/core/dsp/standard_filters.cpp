#include "dsp/standard_filters.hpp"

#include <cmath>
#include <string>

#include "base/cache.hpp"
#include "base/fail.hpp"
#include "dsp/curve_filter.hpp"
#include "dsp/levels.hpp"

namespace badline::detail {
namespace {

// The sending sensitivities in dB of the Intermediate Reference System (ITU-T P.48), and of the
// modified one (P.830, Annex D). The tables start at 100 Hz, and their slope is carried on below.
constexpr CurvePoint irs_curve[] = {
    {50, -76},    {100, -45.8},  {125, -36.1},  {160, -25.6},  {200, -19.2},
    {250, -14.3}, {300, -11.3},  {315, -10.8},  {400, -8.4},   {500, -6.9},
    {600, -6.3},  {630, -6.1},   {800, -4.9},   {1000, -3.7},  {1250, -2.3},
    {1600, -0.6}, {2000, 0.3},   {2500, 1.8},   {3000, 1.5},   {3150, 1.8},
    {3500, -7.3}, {4000, -37.2}, {5000, -52.2}, {6300, -73.6}, {8000, -90}};
constexpr CurvePoint modified_irs_curve[] = {
    {50, -53},    {100, -31.7}, {125, -24.7}, {160, -17.2}, {200, -13.3},
    {250, -10.3}, {300, -8.5},  {315, -8.3},  {400, -7},    {500, -6.3},
    {600, -6},    {630, -5.9},  {800, -4.9},  {1000, -3.7}, {1250, -2.3},
    {1600, -0.5}, {2000, 0.1},  {2500, 1.3},  {3000, 2},    {3150, 2.1},
    {3500, -0.3}, {4000, -3.5}, {5000, -9},   {6300, -23},  {8000, -40}};

/// A band's edge falls slowly and then fast, which a line in dB would cut across. So the curves are
/// joined in power above -10 dB, and in dB below.
double along_a_skirt(double from_db, double to_db, double share) {
  if (std::min(from_db, to_db) < -10) return std::lerp(from_db, to_db, share);
  return power_to_db(std::lerp(db_to_power(from_db), db_to_power(to_db), share));
}

/// A Butterworth filter's gain, at `ratio` times its corner on the way into the stop band.
double butterworth_db(double ratio, int order) {
  return -power_to_db(1 + std::pow(ratio, 2 * order));
}

/// IEC 61672-1.
double a_weighting_db(double hz) {
  return butterworth_db(20.6 / hz, 1) * 2 + butterworth_db(107.7 / hz, 1) +
         butterworth_db(737.9 / hz, 1) + butterworth_db(hz / 12194, 1) * 2;
}

double standard_gain_db(std::string_view name, double hz) {
  if (name == "irs") return read_curve(irs_curve, hz, along_a_skirt);
  if (name == "modified_irs") return read_curve(modified_irs_curve, hz, along_a_skirt);
  // The mobile station input of G.191 is 3 dB down at 195 Hz, and P.341 at 50 and 7000 Hz.
  if (name == "msin") return butterworth_db(195 / hz, 2);
  if (name == "p341") return butterworth_db(50 / hz, 8) + butterworth_db(hz / 7000, 100);
  if (name == "a") return a_weighting_db(hz);
  if (name == "telephone") return hz >= 300 && hz <= 3400 ? 0 : -200;
  fail("there is no standard filter '{}'", name);
}

}  // namespace

std::shared_ptr<const StandardFilter> standard_filter(std::string_view name, int sample_rate) {
  static auto& filters =
      *new Cache<std::pair<std::string, int>, StandardFilter>(std::size_t{1} << 20);
  return filters.get({std::string(name), sample_rate}, [&] {
    const double reference_db = standard_gain_db(name, 1000);
    const auto gain_db = [&](double hz) {
      return std::max(-200.0, standard_gain_db(name, std::max(hz, 1.0)) - reference_db);
    };
    return StandardFilter{windowed_filter(gain_db, 64, sample_rate)};
  });
}

}  // namespace badline::detail
