#include "fit/search.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "fit/correct.hpp"
#include "fit/distance.hpp"
#include "fit/spread.hpp"

namespace badline::detail::matching {
namespace {

constexpr double narrowband_edge_hz = 4150;

double share_among(std::size_t count, Stretches all) {
  return static_cast<double>(count) / static_cast<double>(std::max<std::size_t>(all.size(), 1));
}

/// The crests of the stretches whose peaks were cut off below full scale. A later filter hides the
/// flat tops, but speech itself never has so low a crest.
std::vector<double> overloaded_crests(Stretches stretches) {
  std::vector<double> crests;
  for (const MarkedStretch& each : stretches) {
    const double crest_db = each.marks[mark::crest_db];
    const bool is_cut = each.marks[mark::clipped_percent] > 0 || crest_db < 11;
    if (is_cut && each.marks[mark::level_dbov] + crest_db < -1.5) crests.push_back(crest_db);
  }
  return crests;
}

void move_noise(CallLine& line) { line.noise->is_filtered = !line.noise->is_filtered; }

class LineSearch {
 public:
  LineSearch(Stretches calls, Studio& studio, std::size_t draws)
      : calls_(calls), yardstick_(calls), studio_(studio), draws_(draws) {}

  CallLine run() {
    start();
    find_faults();
    adopt([](CallLine&) {});
    find_gate();
    find_noise();
    find_band();
    // A recipe that was given a bank must read it.
    if (!studio_.has_noise())
      attempt([](CallLine& line) { line.noise.reset(); }, -worth_a_step / 2);
    settle();
    return line_;
  }

 private:
  using Change = std::function<void(CallLine&)>;
  /// A new step must gain this share of the distance, and another setting of one need not.
  static constexpr double worth_a_step = 0.04;

  std::vector<double> wanted(std::size_t index) const { return column(calls_, index); }

  bool attempt(const Change& change, double least_gain = 0) {
    CallLine line = line_;
    change(line);
    correct(line, calls_, studio_.take(line, 0, draws_), 1);
    std::vector<MarkedStretch> made = studio_.take(line, 0, draws_);
    const double distance = yardstick_(calls_, made).total;
    if (!made_.empty() && !(distance < distance_ * (1 - least_gain))) return false;
    line_ = std::move(line);
    made_ = std::move(made);
    distance_ = distance;
    return true;
  }

  /// Makes a change whatever it does, and lets the values catch up.
  void adopt(const Change& change) {
    correct(line_, calls_, made_, 1);
    made_.clear();
    attempt(change);
  }

  void start() {
    line_.g711 = !(quantile(wanted(mark::high_edge_hz), 0.75) > narrowband_edge_hz);
    const auto with_law = [&](Companding law) {
      return share_among(std::ranges::count(calls_, law, &MarkedStretch::companding), calls_);
    };
    if (const double shown = 1 - with_law(Companding::not_shown); shown > 0.1 && line_.g711) {
      line_.share_of_a_law = with_law(Companding::a) / shown;
    }
    const bool is_narrow = line_.g711 || studio_.sample_rate() <= 8000;
    line_.curve.resize(is_narrow ? narrow_bands : band_hz.size());
    line_.level_dbov = bell_of(wanted(mark::level_dbov), 2);
    line_.noise = {bell_of(pause_snrs(calls_), 4)};
    const std::vector<MarkedStretch> plain = studio_.take(line_, 0, 2 * draws_);
    correlate(line_, calls_, plain);
    correct(line_, calls_, plain, 1);
    // The curve now takes its own share of the noise, so what that missed by tells nothing.
    const std::vector<double> together = line_.noise->snr_db.together;
    line_.noise->snr_db = bell_of(pause_snrs(calls_), 4);
    line_.noise->snr_db.together = together;
    faultless_ = plain;
  }

  /// These are read off their own marks, less what the clean speech has.
  void find_faults() {
    const auto lacking = [&](const std::vector<double>& in_calls, const std::vector<double>& own) {
      const double share = share_among(in_calls.size(), calls_);
      const double had = share_among(own.size(), faultless_);
      const bool counts = share - had > 0.05 && (in_calls.size() > 1 || calls_.size() == 1);
      const Spread spread = spread_of(in_calls);
      return counts ? std::optional(
                          CallLine::Fault{(share - had) / (1 - had), {spread.mean, spread.sd}})
                    : std::nullopt;
    };
    line_.hum = lacking(wanted(mark::hum_db), column(faultless_, mark::hum_db));
    if (line_.hum) line_.share_at_60_hz = (average(wanted(mark::hum_hz)) - 50) / 10;
    line_.overload = lacking(overloaded_crests(calls_), overloaded_crests(faultless_));
    if (line_.overload) line_.overload->amount.mean = std::min(line_.overload->amount.mean, 20.0);
    // Added noise would hide the speech's own dropouts.
    const auto untouched = studio_.take(no_steps(studio_.sample_rate()), 0, draws_);
    const double lost =
        average(wanted(mark::dropout_percent)) - average(column(untouched, mark::dropout_percent));
    if (lost > 0.15) {
      line_.loss = {1, {std::min(lost, 40.0)}};
      line_.burst_ms = average(wanted(mark::dropout_ms));
    }
    adopt([](CallLine&) {});
    if (line_.loss) spread_loss();
  }

  /// At one rate, stretches already differ by chance. Only the rest is between calls.
  void spread_loss() {
    const auto relative_variance = [](const std::vector<double>& values) {
      return std::pow(deviation(values) / average(values), 2);
    };
    const double between =
        relative_variance(wanted(mark::dropout_percent)) -
        relative_variance(column(studio_.take(line_, 0, 3 * draws_), mark::dropout_percent));
    if (!(between > 0.05)) return;
    constexpr double widest = 0.25;
    CallLine::Fault& loss = *line_.loss;
    loss.p = std::clamp((1 + widest) / (1 + between), 0.05, 1.0);
    loss.amount.mean = std::min(loss.amount.mean / loss.p, 40.0);
    loss.amount.sd = loss.amount.mean * std::sqrt(std::min(between, widest));
    adopt([](CallLine&) {});
  }

  void find_gate() {
    if (quantile(wanted(mark::pause_depth_db), 0.75) > 30) {
      attempt([](CallLine& line) { line.gate = CallLine::Gate(); }, worth_a_step);
      // The clean speech's own noise can hold a gate open.
      const auto denoise = [](CallLine& line) {
        line.gate = CallLine::Gate();
        line.denoise = true;
      };
      if (studio_.can_denoise()) attempt(denoise, 2 * worth_a_step);
    }
    const std::vector<double> gated = gated_snrs(calls_);
    const double share = share_among(gated.size(), calls_);
    if (share > 0.25 + share_among(gated_snrs(made_).size(), made_)) {
      attempt(
          [&](CallLine& line) {
            line.denoise = false;
            line.background = {std::min(1.0, 1.1 * share), bell_of(gated, 2)};
            line.gate = {static_cast<int>(std::min(6 - quantile(gated, 0.25), -3.0))};
          },
          worth_a_step);
    }
    if (!line_.gate) return;
    const auto hold = [&](int ms) {
      return attempt([&](CallLine& line) { line.gate->hold_ms = ms; }, worth_a_step / 2);
    };
    const auto open = [&](int db) {
      const auto change = [&](CallLine& line) {
        line.gate->threshold_db = std::min(line.gate->threshold_db + db, 0);
      };
      return attempt(change, worth_a_step / 2);
    };
    // A harder gate than these would take the weak sounds out of words.
    if (!hold(50)) hold(200);
    if (!open(4)) open(-5);
  }

  void find_noise() {
    attempt(move_noise);
    if (studio_.has_noise()) return;
    const auto colour = [&](const std::vector<std::string>& colours) {
      return attempt([&](CallLine& line) { line.noise->colours = colours; });
    };
    const auto slope = [](Stretches some) {
      return quantile(column(some, mark::pause_slope_db), 0.5);
    };
    const std::string other = slope(calls_) < slope(made_) ? "brown" : "white";
    const bool is_other = colour({other});
    if (colour({"pink", other}) || is_other) attempt(move_noise);
  }

  void find_band() {
    // A band_pass is flat up to its edge, and 15 dB down this much further on.
    constexpr double skirt = 1.06;
    const double highest = (line_.g711 ? 8000 : std::min(studio_.sample_rate(), 16000)) * 0.45;
    // Noise from after the filter goes on above its edge. Speech that only sinks under noise ends
    // at a different place for each talker.
    const Spread sound = spread_of(wanted(mark::high_edge_hz));
    const Spread speech = spread_of(wanted(mark::speech_edge_hz));
    const bool sound_ends =
        sound.mean < spread_of(column(faultless_, mark::high_edge_hz)).mean - 100 &&
        (sound.mean < speech.mean + 150 || sound.sd < speech.sd);
    const Spread edge = sound_ends ? sound : speech;
    if (!(edge.mean / skirt < highest - 100 && edge.mean > 1200)) return;
    const bool has_edge = attempt(
        [&](CallLine& line) {
          line.edge_mark = sound_ends ? mark::high_edge_hz : mark::speech_edge_hz;
          line.high_hz = {edge.mean / skirt, 0, std::max(edge.mean / 2, 1000.0), highest};
          // The curve's points beyond the edge have nothing to measure. Those near it had been
          // standing in for the edge, and start again.
          const auto below = [&](double hz) {
            const std::size_t count = std::ranges::lower_bound(band_hz, hz) - band_hz.begin();
            return std::clamp(count, first_core_band + 2, line.curve.size());
          };
          line.curve.resize(below(line.high_hz->mean - (sound_ends ? edge.sd : 0)));
          line.curve.back() = line.curve.end()[-2];
        },
        -worth_a_step);
    if (has_edge && line_.g711 && !line_.share_of_a_law) {
      attempt([](CallLine& line) { line.g711 = false; }, worth_a_step);
    }
  }

  /// Fresh draws and a falling gain average out the luck of any one take.
  void settle() {
    std::size_t first = draws_;
    for (const double gain : {0.8, 0.6, 0.45, 0.35, 0.25}) {
      correct(line_, calls_, studio_.take(line_, first, 3 * draws_), gain);
      first += 3 * draws_;
    }
  }

  Stretches calls_;
  Yardstick yardstick_;
  Studio& studio_;
  std::size_t draws_;
  CallLine line_;
  std::vector<MarkedStretch> made_;  ///< By `line_`.
  double distance_ = 0;
  std::vector<MarkedStretch> faultless_;  ///< With only a level, noise and G.711.
};

}  // namespace

CallLine search_line(Stretches calls, Studio& studio, std::size_t draws) {
  return LineSearch(calls, studio, draws).run();
}

}  // namespace badline::detail::matching
