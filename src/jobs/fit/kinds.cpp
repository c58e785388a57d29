#include "fit/kinds.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "fit/spread.hpp"

namespace badline::detail::matching {
namespace {

struct Telltale {
  std::size_t mark;
  double least_gap;  ///< More than speakers alone differ by.
};
constexpr Telltale telltales[] = {{mark::high_edge_hz, 600},
                                  {mark::snr_db, 15},
                                  {mark::pause_depth_db, 15},
                                  {mark::level_dbov, 10},
                                  {mark::low_edge_hz, 180}};

struct Parting {
  double clearness = 0;  ///< Above 1, the kinds are distinct.
  std::vector<MarkedStretch> low;
  std::vector<MarkedStretch> high;
};

/// A side is one line, so it goes whole, by its median.
Parting part_by(Stretches calls, const Telltale& telltale, std::size_t least_stretches) {
  constexpr std::size_t least_sides = 3;
  std::map<std::size_t, std::vector<MarkedStretch>> by_side;
  for (const MarkedStretch& stretch : calls) by_side[stretch.side].push_back(stretch);
  const double usual = quantile(column(calls, telltale.mark), 0.5);
  if (std::isnan(usual)) return {};
  std::vector<std::pair<double, std::size_t>> order;
  for (const auto& [side, stretches] : by_side) {
    const double median = quantile(column(stretches, telltale.mark), 0.5);
    order.emplace_back(std::isnan(median) ? usual : median, side);
  }
  std::ranges::sort(order);
  std::vector<double> values;
  values.reserve(order.size());
  for (const auto& entry : order) values.push_back(entry.first);

  // Ashman's D. Halves of one bell curve have 2.7 and of an even spread 3.5, and few have more.
  const double distinct = 3.7 + 6 / std::sqrt(values.size());
  Parting best;
  std::size_t best_cut = 0;
  std::size_t below = 0;
  for (std::size_t cut = 1; cut + least_sides <= values.size(); ++cut) {
    below += by_side[order[cut - 1].second].size();
    if (cut < least_sides || std::min(below, calls.size() - below) < least_stretches) continue;
    const auto low = std::span(values).first(cut);
    const auto high = std::span(values).subspan(cut);
    const double gap = average(high) - average(low);
    const double width = std::max(std::hypot(deviation(low), deviation(high)) / std::sqrt(2.0),
                                  telltale.least_gap / 10);
    if (gap < telltale.least_gap || gap / width / distinct <= best.clearness) continue;
    best.clearness = gap / width / distinct;
    best_cut = cut;
  }
  for (std::size_t i = 0; i < order.size(); ++i) {
    std::vector<MarkedStretch>& part = i < best_cut ? best.low : best.high;
    const std::vector<MarkedStretch>& own = by_side[order[i].second];
    part.insert(part.end(), own.begin(), own.end());
  }
  // Noise above a band can lie just over or just under what counts as sound. That is one kind of
  // call, unless the speech ends in two places as well.
  if (telltale.mark == mark::high_edge_hz) {
    const auto edge = [](Stretches some) {
      return quantile(column(some, mark::speech_edge_hz), 0.5);
    };
    if (edge(best.high) - edge(best.low) < telltale.least_gap) return {};
  }
  return best;
}

}  // namespace

std::vector<std::vector<MarkedStretch>> kinds_of(Stretches calls) {
  constexpr std::size_t most_kinds = 4;
  std::vector<std::vector<MarkedStretch>> kinds = {{calls.begin(), calls.end()}};
  while (kinds.size() < most_kinds) {
    Parting best{.clearness = 1};
    std::size_t parted = kinds.size();
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
      for (const Telltale& telltale : telltales) {
        Parting parting = part_by(kinds[kind], telltale, calls.size() / 12);
        if (parting.clearness <= best.clearness) continue;
        best = std::move(parting);
        parted = kind;
      }
    }
    if (parted == kinds.size()) break;
    kinds[parted] = std::move(best.low);
    kinds.push_back(std::move(best.high));
  }
  std::ranges::stable_sort(kinds, std::greater(), &std::vector<MarkedStretch>::size);
  return kinds;
}

}  // namespace badline::detail::matching
