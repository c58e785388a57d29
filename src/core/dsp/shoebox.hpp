#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "badline/random.hpp"

namespace badline::detail {

/// Metres from a corner, along the length, width and height.
using Place = std::array<double, 3>;

double distance_between(const Place& a, const Place& b);

/// An empty rectangular room, all of whose walls absorb alike.
struct Shoebox {
  /// No drawn place is nearer to a wall.
  static constexpr double wall_margin_m = 0.2;

  Place size;
  double rt60_s;

  /// The share of the energy that a wall absorbs, by Eyring's formula.
  double absorption() const;
  /// The furthest that two drawn places can be apart.
  double longest_distance_m() const;
  /// The time that sound takes from corner to corner. It cannot die away sooner.
  double shortest_rt60_s() const;
  /// Two places that are this far apart, in any direction that fits.
  std::array<Place, 2> draw_pair(double distance_m, Random& random) const;
  /// A place that is not right beside `microphone`.
  Place draw_place(const Place& microphone, Random& random) const;
};

struct RoomResponse {
  std::vector<float> taps;
  std::size_t direct;  ///< The tap of the direct path, which is 1.
};

/// What `microphone` hears of a click at `source`: image sources for the first 60 ms or fifth of
/// the RT60, fading over the last third of that into noise at the level of the diffuse field.
/// The response is measured, and has fewer images if that is what its RT60 takes.
RoomResponse shoebox_response(const Shoebox& room, const Place& source, const Place& microphone,
                              int sample_rate, Random& random);

}  // namespace badline::detail
