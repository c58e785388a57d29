#include "dsp/room.hpp"

#include <algorithm>
#include <cmath>

#include "dsp/levels.hpp"
#include "dsp/noise.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {

std::vector<float> synthetic_room(double rt60_s, double drr_db, int sample_rate, Random& random) {
  // The response is built in cells of 2 ms, each with exactly the energy of an exponential decay,
  // so that the RT60 holds for every draw. The first cell is the direct path's.
  constexpr std::size_t sparse_cells = 12;
  const std::size_t cell = sample_rate / 500;
  const double cells_per_rt60 = rt60_s * sample_rate / static_cast<double>(cell);
  const auto cells = static_cast<std::size_t>(std::ceil(cells_per_rt60));
  const double decay = db_to_power(-60 / cells_per_rt60);

  std::vector<float> response((cells + 1) * cell);
  response[0] = 1;
  if (cells > sparse_cells) {
    GaussianSource(random).fill(std::span(response).subspan((sparse_cells + 1) * cell));
  }
  double energy = db_to_power(-drr_db) * (1 - decay);
  for (std::size_t index = 1; index <= cells; ++index, energy *= decay) {
    const auto part = std::span(response).subspan(index * cell, cell);
    if (index <= sparse_cells) {
      const float sign = random.chance(0.5) ? 1 : -1;
      part[random.below(cell)] = sign;
    }
    scale(part, static_cast<float>(std::sqrt(energy / sum_of_squares(part))));
  }
  return response;
}

std::size_t direct_path(std::span<const float> response, int sample_rate) {
  const float onset = peak(response) / 2;
  const auto magnitude = [](float tap) { return std::abs(tap); };
  const auto first = std::ranges::find_if(
      response, [&](float m) { return m >= onset; }, magnitude);
  const auto last = first + std::min<std::ptrdiff_t>(sample_rate / 1000, response.end() - first);
  return std::ranges::max_element(first, last, {}, magnitude) - response.begin();
}

bool is_room_response(std::span<const float> recording, int sample_rate) {
  const double highest = peak(recording);
  if (highest == 0 || std::ssize(recording) < sample_rate / 20) return highest > 0;
  const auto heard = recording.subspan(direct_path(recording, sample_rate));
  const auto early = heard.first(std::min<std::size_t>(heard.size(), sample_rate / 2));
  return 2 * sum_of_squares(early) >= sum_of_squares(recording) &&
         100 * mean_power(recording.last(recording.size() / 4)) <= highest * highest;
}

}  // namespace badline::detail
