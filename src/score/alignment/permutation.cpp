// A dynamic programme over subsets of units. A subset's column holds, for each prefix of the
// hypothesis, the least errors of any order of the subset. Subsets that cannot beat the best order
// known are pruned, which keeps it exact; only when too many are left are the worst dropped.
#include "alignment/permutation.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <numeric>
#include <unordered_map>
#include <vector>

#include "alignment/edit_distance.hpp"

namespace badline::detail {
namespace {

struct Subset {
  std::vector<bool> used;
  std::vector<Block> column;
  std::ptrdiff_t length = 0;      ///< Of the units used, which is also the column's top value.
  std::ptrdiff_t floor_left = 0;  ///< Errors that the other units make wherever they go.
  std::ptrdiff_t bound = 0;       ///< No order that starts with this subset makes fewer errors.
};

std::ptrdiff_t step_at(const std::vector<Block>& column, std::size_t row) {
  const Block& block = column[row / 64];
  return static_cast<std::ptrdiff_t>(block.plus >> (row % 64) & 1) -
         static_cast<std::ptrdiff_t>(block.minus >> (row % 64) & 1);
}

class OrderSearch {
 public:
  OrderSearch(std::span<const Symbols> units, Symbols hypothesis, std::size_t best)
      : units_(units), rows_(hypothesis.size()), best_(best) {
    pattern_.assign(hypothesis);
    for (const Symbols unit : units) {
      total_length_ += unit.size();
      floors_.push_back(least_errors_anywhere(unit));
    }
  }

  std::size_t best() const { return best_; }

  /// Keeps at most `width` subsets of each size. Returns whether that proved `best` the least.
  bool run(std::size_t width) {
    std::vector<Subset> layer{{.used = std::vector<bool>(units_.size()),
                               .column = std::vector<Block>(pattern_.blocks()),
                               .floor_left = std::reduce(floors_.begin(), floors_.end())}};
    std::ptrdiff_t lowest_dropped = std::numeric_limits<std::ptrdiff_t>::max();
    const std::ptrdiff_t floor = bound_of(layer[0]);
    for (std::size_t size = 0; size < units_.size() && !layer.empty(); ++size) {
      layer = extend(layer);
      if (layer.size() <= width) continue;
      std::ranges::stable_sort(layer, {}, &Subset::bound);
      lowest_dropped = std::min(lowest_dropped, layer[width].bound);
      layer.resize(width);
    }
    if (!layer.empty()) best_ = layer[0].bound;
    return best_ <= std::max(floor, lowest_dropped);
  }

 private:
  void advance(std::vector<Block>& column, Symbols unit) const {
    for (const Symbol symbol : unit) pattern_.advance(column.data(), 0, column.size(), symbol);
  }

  std::ptrdiff_t least_errors_anywhere(Symbols unit) const {
    std::vector<Block> column(pattern_.blocks(), Block{0, 0});
    advance(column, unit);
    std::ptrdiff_t errors = unit.size();
    std::ptrdiff_t least = errors;
    for (std::size_t row = 0; row < rows_; ++row) {
      least = std::min(least, errors += step_at(column, row));
    }
    return least;
  }

  /// Exact once every unit is used, because then what is left of the hypothesis is all inserted.
  std::ptrdiff_t bound_of(const Subset& subset) const {
    std::ptrdiff_t errors = subset.length;
    std::ptrdiff_t surplus = static_cast<std::ptrdiff_t>(rows_) - (total_length_ - subset.length);
    std::ptrdiff_t least = errors + std::max(subset.floor_left, std::abs(surplus));
    for (std::size_t row = 0; row < rows_; ++row) {
      errors += step_at(subset.column, row);
      least = std::min(least, errors + std::max(subset.floor_left, std::abs(--surplus)));
    }
    return least;
  }

  /// The row-by-row minimum of two columns with the same top value.
  void merge(std::vector<Block>& into, const std::vector<Block>& other) const {
    std::ptrdiff_t mine = 0;
    std::ptrdiff_t theirs = 0;
    for (std::size_t index = 0; index < into.size(); ++index) {
      Block least{0, 0};
      for (std::size_t bit = 0; bit < 64; ++bit) {
        const std::ptrdiff_t before = std::min(mine, theirs);
        mine += step_at(into, index * 64 + bit);
        theirs += step_at(other, index * 64 + bit);
        least.plus |= std::uint64_t{std::min(mine, theirs) > before} << bit;
        least.minus |= std::uint64_t{std::min(mine, theirs) < before} << bit;
      }
      into[index] = least;
    }
  }

  std::vector<Subset> extend(const std::vector<Subset>& layer) const {
    std::vector<Subset> larger;
    std::unordered_map<std::vector<bool>, std::size_t> places;
    Subset next;
    for (const Subset& subset : layer) {
      for (std::size_t unit = 0; unit < units_.size(); ++unit) {
        if (subset.used[unit]) continue;
        next = subset;
        next.used[unit] = true;
        next.length += units_[unit].size();
        next.floor_left -= floors_[unit];
        advance(next.column, units_[unit]);
        next.bound = bound_of(next);
        if (next.bound >= best_) continue;
        const auto [place, is_new] = places.try_emplace(next.used, larger.size());
        if (is_new) {
          larger.push_back(next);
        } else {
          Subset& same = larger[place->second];
          merge(same.column, next.column);
          same.bound = std::min(same.bound, next.bound);
        }
      }
    }
    return larger;
  }

  std::span<const Symbols> units_;
  std::size_t rows_;
  std::ptrdiff_t best_;
  std::ptrdiff_t total_length_ = 0;
  std::vector<std::ptrdiff_t> floors_;
  Pattern pattern_;
};

}  // namespace

LeastErrors least_errors_in_any_order(std::span<const Symbols> units, Symbols hypothesis,
                                      std::size_t errors_in_order, std::size_t budget) {
  if (units.size() < 2 || errors_in_order == 0 || hypothesis.empty()) {
    return {errors_in_order, true};
  }
  constexpr std::size_t bookkeeping_steps = 100;
  std::size_t steps_per_width = 0;
  for (const Symbols unit : units) {
    const std::size_t per_try =
        unit.size() * (hypothesis.size() / 64 + 1) + hypothesis.size() + bookkeeping_steps;
    steps_per_width += per_try * units.size() / 2;
  }
  const std::size_t width = budget / steps_per_width;
  if (width == 0) return {errors_in_order, false};

  // A narrow pass finds a good order cheaply, and the full pass then has far more to prune.
  constexpr std::size_t narrow = 4;
  OrderSearch search(units, hypothesis, errors_in_order);
  const bool proved = search.run(std::min(width, narrow)) || (width > narrow && search.run(width));
  return {search.best(), proved};
}

}  // namespace badline::detail
