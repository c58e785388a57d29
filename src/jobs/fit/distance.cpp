#include "fit/distance.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "badline/random.hpp"
#include "fit/spread.hpp"

namespace badline {
namespace detail::matching {
namespace {

/// No hum is a value too, where any other mark that is missing is unknown.
std::vector<double> compared_values(Stretches stretches, std::size_t index) {
  std::vector<double> values = column(stretches, index);
  if (index == mark::hum_db) values.resize(stretches.size(), deepest_pause_db);
  return values;
}

}  // namespace

Yardstick::Yardstick(Stretches reference) {
  for (std::size_t i = 0; i < mark::count; ++i) {
    scales_[i] = std::fmax(mark_types()[i].resolution, deviation(compared_values(reference, i)));
  }
}

ProfileDistance Yardstick::operator()(Stretches a, Stretches b) const {
  // Further than this, two sets have nothing in common, and one mark would hide all others.
  constexpr double furthest = 5;
  ProfileDistance result;
  double weights = 0;
  for (std::size_t i = 0; i < mark::count; ++i) {
    const MarkType& type = mark_types()[i];
    if (type.weight == 0) continue;
    const double apart = wasserstein(compared_values(a, i), compared_values(b, i)) / scales_[i];
    if (std::isnan(apart)) continue;
    result.parts.push_back({type.name, apart, type.weight * std::min(apart, furthest)});
    result.total += result.parts.back().share;
    weights += type.weight;
  }
  for (ProfileDistance::Part& part : result.parts) part.share /= std::max(result.total, 1e-9);
  std::ranges::stable_sort(result.parts, std::greater(), &ProfileDistance::Part::share);
  result.total = weights > 0 ? result.total / weights : unmeasured;
  return result;
}

Halves halves_of(Stretches stretches, std::uint64_t seed) {
  std::map<std::uint64_t, std::vector<const MarkedStretch*>> groups;
  for (const MarkedStretch& each : stretches)
    groups[derive_seed(seed, each.group)].push_back(&each);
  Halves halves;
  if (groups.size() < 4) return halves;
  std::size_t turn = 0;
  for (const auto& group : groups) {
    for (const MarkedStretch* each : group.second) halves[turn % 2].push_back(*each);
    ++turn;
  }
  return halves;
}

}  // namespace detail::matching

ProfileDistance profile_distance(const Profile& reference, const Profile& other) {
  return detail::matching::Yardstick(reference.stretches)(reference.stretches, other.stretches);
}

double distance_between_halves(const Profile& profile) {
  using namespace detail::matching;
  const Yardstick yardstick(profile.stretches);
  // Many stretches give a steady figure in few deals.
  std::vector<double> distances(
      std::clamp<std::size_t>(20000 / (profile.stretches.size() + 1), 1, 20));
  for (std::size_t i = 0; i < distances.size(); ++i) {
    const Halves halves = halves_of(profile.stretches, i);
    distances[i] = yardstick(halves[0], halves[1]).total;
  }
  return average(distances);
}

}  // namespace badline
