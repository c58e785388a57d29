// The image method is Allen and Berkley's (1979). Image sources alone miss their RT60 and cost the
// cube of the time, so the tail is noise, with a decay that is solved for.
#include "dsp/shoebox.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "base/fail.hpp"
#include "dsp/levels.hpp"
#include "dsp/noise.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

constexpr double sound_m_per_s = 343;
/// The power falls by e^-this over an RT60.
constexpr double decay_per_rt60 = 6 * std::numbers::ln10;
/// Taps on either side of a reflection, which falls between samples.
constexpr int reflection_reach = 8;

double volume_of(const Place& size) { return size[0] * size[1] * size[2]; }

struct AxisImage {
  double squared_offset;
  double gain;
};

/// The mirror images along one axis that lie within `reach_m` of the microphone.
std::vector<AxisImage> images_along(double length, double source, double microphone, double reach_m,
                                    double reflection) {
  std::vector<AxisImage> images;
  const int most = static_cast<int>(reach_m / length) + 1;
  for (int n = -most; n <= most; ++n) {
    const double offset = n * length + (n % 2 == 0 ? source : length - source) - microphone;
    if (std::abs(offset) < reach_m)
      images.push_back({offset * offset, std::pow(reflection, std::abs(n))});
  }
  return images;
}

/// Adds a windowed sinc at a time between samples.
void add_reflection(std::span<float> taps, double time, double gain) {
  const double nearest = std::round(time);
  const double late = time - nearest;
  float* const centre = &taps[static_cast<std::size_t>(nearest)];
  if (std::abs(late) < 1e-6) {
    *centre += static_cast<float>(gain);
    return;
  }
  const double sine = gain * std::sin(std::numbers::pi * late) / std::numbers::pi;
  for (int i = -reflection_reach; i <= reflection_reach; ++i) {
    const double x = (i - late) / (reflection_reach + 1);
    centre[i] +=
        static_cast<float>((i % 2 == 0 ? -sine : sine) / (i - late) * (1 - x * x) * (1 - x * x));
  }
}

/// The share of the power that comes from image sources, `part` of the way through their time.
double share_of_images(double part) { return std::clamp(3 * (1 - part), 0.0, 1.0); }

/// Adds the reflections of the first `early_s` after the direct path, relative to it.
void add_images(std::span<float> taps, const Shoebox& room, const Place& source,
                const Place& microphone, double early_s, int sample_rate) {
  const double direct_m = distance_between(source, microphone);
  const double early_m = early_s * sound_m_per_s;
  const double reach_m = direct_m + early_m;
  const double reflection = std::sqrt(1 - room.absorption());
  std::array<std::vector<AxisImage>, 3> axes;
  for (std::size_t i = 0; i < 3; ++i) {
    axes[i] = images_along(room.size[i], source[i], microphone[i], reach_m, reflection);
  }
  for (const AxisImage& x : axes[0]) {
    for (const AxisImage& y : axes[1]) {
      for (const AxisImage& z : axes[2]) {
        const double squared = x.squared_offset + y.squared_offset + z.squared_offset;
        const double gain = x.gain * y.gain * z.gain;
        if (squared >= reach_m * reach_m || gain == 1) continue;  // 1 is the direct path's.
        const double path_m = std::sqrt(squared);
        const double detour_m = std::max(0.0, path_m - direct_m);
        add_reflection(taps, reflection_reach + detour_m / sound_m_per_s * sample_rate,
                       gain * direct_m / path_m * std::sqrt(share_of_images(detour_m / early_m)));
      }
    }
  }
  // Reflections are all positive, and would pile up into a boom that no real room has.
  const double follow = 2 * std::numbers::pi * 30 / sample_rate;
  double boom = 0;
  for (float& tap : taps) {
    boom += follow * (tap - boom);
    tap -= static_cast<float>(boom);
  }
}

/// Noise in cells of `cell` samples, with a power of 1 per sample at low frequencies. Air and walls
/// take more of the high ones: after the `bright` cells, ever more of each goes through a filter
/// that is ever smoother. From about 5 kHz up, that makes the decay a fifth faster.
std::vector<float> darkening_noise(std::size_t cells, std::size_t bright, std::size_t cell,
                                   double rt60_s, int sample_rate, Random& random) {
  const double nepers = decay_per_rt60 / 2 * static_cast<double>(cell) / (rt60_s * sample_rate);
  const auto kept = static_cast<float>(std::exp(-nepers / 5));
  const double radians = 2 * std::numbers::pi * 4000 / sample_rate;
  const double spread = nepers / (radians * radians);  // A cell's, in samples squared.
  const int passes = static_cast<int>(4 * spread) + 1;
  const auto side = static_cast<float>(spread / passes / 2);
  const auto reach =
      static_cast<std::size_t>(4 * std::sqrt(spread * static_cast<double>(cells))) + 1;

  std::vector<float> white(cells * cell + 2 * reach);
  GaussianSource(random).fill(white);
  std::vector<float> noise(cells * cell);
  std::vector<float> filter(2 * reach + 1);
  std::vector<float> smooth(filter.size());
  std::vector<float> before;
  smooth[reach] = 1;
  float unfiltered = 1;
  for (std::size_t start = 0; start < noise.size(); start += cell) {
    std::ranges::fill(filter, 0.0F);
    filter[reach] = unfiltered;
    add_scaled(filter, smooth, 1 - unfiltered);
    const auto part = std::span(noise).subspan(start, cell);
    for (std::size_t i = 0; i < filter.size(); ++i) {
      add_scaled(part, std::span(white).subspan(start + i, cell), filter[i]);
    }
    const double energy = sum_of_squares(filter) * static_cast<double>(cell);
    scale(part, static_cast<float>(std::sqrt(energy / sum_of_squares(part))));
    if (start < bright * cell) continue;
    unfiltered *= kept;
    for (int pass = 0; pass < passes; ++pass) {
      before = smooth;
      scale(smooth, 1 - 2 * side);
      add_scaled(smooth, std::span(before).subspan(1), side);
      add_scaled(std::span(smooth).subspan(1), std::span(before).first(2 * reach), side);
    }
  }
  return noise;
}

/// Close to the talker, the direct sound would hide the decay. It counts as this many times the
/// rest at most, which is 15 dB.
constexpr double most_direct = 30;

/// The steps in which the energy that is left would fall by 60 dB, by its slope from -5 to -35 dB.
double decay_steps(std::span<const double> energies_left, double total) {
  const double first = total * db_to_power(-5);
  const double last = total * db_to_power(-35);
  double count = 0;
  double sum = 0;
  double moment = 0;
  for (const double left : energies_left) {
    if (left > first || left < last) continue;
    const double level_db = power_to_db(left);
    sum += level_db;
    moment += count++ * level_db;
  }
  if (count < 2) return 0;
  return -60 * count * (count * count - 1) / 12 / (moment - sum * (count - 1) / 2);
}

/// The RT60 in cells that Schroeder's backward integral shows, after a direct path whose energy
/// is 1.
double schroeder_cells(std::vector<double> energies) {
  for (std::size_t i = energies.size() - 1; i-- > 0;) energies[i] += energies[i + 1];
  return decay_steps(energies, energies[0] + std::min(1.0, most_direct * energies[0]));
}

/// The same of a whole response, in samples.
double schroeder_samples(std::span<const float> taps, std::size_t stride) {
  const auto after = taps.subspan(reflection_reach + 1);
  std::vector<double> left(after.size() / stride);
  double sum = 0;
  for (std::size_t i = left.size(); i-- > 0;) {
    left[i] = sum += sum_of_squares(after.subspan(i * stride, stride));
  }
  const double rest = sum + sum_of_squares(taps.first(reflection_reach));
  const double direct = sum_of_squares(taps.subspan(reflection_reach, 1));
  return decay_steps(left, rest + std::min(direct, most_direct * rest)) *
         static_cast<double>(stride);
}

std::vector<double> energies_of_cells(std::span<const float> samples, std::size_t cell) {
  std::vector<double> energies(samples.size() / cell);
  for (std::size_t i = 0; i < energies.size(); ++i) {
    energies[i] = sum_of_squares(samples.subspan(i * cell, cell));
  }
  return energies;
}

/// All but the direct path, which belongs at `reflection_reach`: `early_s` of image sources, and
/// then the noise, with the decay that comes closest to the room's RT60.
std::vector<float> reverberation(const Shoebox& room, const Place& source, const Place& microphone,
                                 double early_s, std::span<const float> noise, std::size_t cell,
                                 int sample_rate) {
  const double direct_m = distance_between(source, microphone);
  const double cell_s = static_cast<double>(cell) / sample_rate;
  const std::size_t cells = noise.size() / cell;
  std::vector<float> taps(reflection_reach + noise.size());
  const auto settled = static_cast<std::size_t>((early_s + 0.05) * sample_rate);
  add_images(std::span(taps).first(std::min(settled, taps.size())), room, source, microphone,
             early_s, sample_rate);

  const auto heard = std::span(taps).subspan(reflection_reach);
  const std::vector<double> of_images = energies_of_cells(heard, cell);
  const std::vector<double> of_noise = energies_of_cells(noise, cell);
  // Images lie one to a room's volume, so as their number grows their summed power stays the same,
  // but for what the walls take. The tail starts from that power, and then decays at its own rate.
  const double start_s = early_s * 2 / 3;
  const double start_power =
      4 * std::numbers::pi * sound_m_per_s / volume_of(room.size) / sample_rate * direct_m *
      direct_m * std::exp(-decay_per_rt60 * (start_s + direct_m / sound_m_per_s) / room.rt60_s);
  const auto tail_powers = [&](double rt60_s) {
    std::vector<double> powers(cells);
    const double decay = std::exp(-decay_per_rt60 * cell_s / rt60_s);
    double power = start_power * std::pow(decay, 0.5 - start_s / cell_s);
    for (std::size_t i = 0; i < cells; ++i, power *= decay) {
      powers[i] = power * (1 - share_of_images((static_cast<double>(i) + 0.5) * cell_s / early_s));
    }
    return powers;
  };
  // High frequencies pull the whole band's RT60 under that of the middle, where it is usually
  // quoted. The request is to lie between the two.
  const double wanted_cells = room.rt60_s / cell_s;
  double shortest_s = room.rt60_s / 2;
  double longest_s = room.rt60_s * 2;
  for (int halving = 0; halving < 8; ++halving) {
    const double middle_s = (shortest_s + longest_s) / 2;
    std::vector<double> whole = tail_powers(middle_s);
    std::vector<double> middle(cells);
    for (std::size_t i = 0; i < cells; ++i) {
      middle[i] = whole[i] * static_cast<double>(cell) + of_images[i];
      whole[i] = whole[i] * of_noise[i] + of_images[i];
    }
    const double mean =
        (schroeder_cells(std::move(whole)) + schroeder_cells(std::move(middle))) / 2;
    (mean < wanted_cells ? shortest_s : longest_s) = middle_s;
  }
  const std::vector<double> powers = tail_powers((shortest_s + longest_s) / 2);
  for (std::size_t i = 0; i < cells; ++i) {
    add_scaled(heard.subspan(i * cell), noise.subspan(i * cell, cell),
               static_cast<float>(std::sqrt(powers[i])));
  }
  return taps;
}

}  // namespace

double distance_between(const Place& a, const Place& b) {
  double squared = 0;
  for (std::size_t i = 0; i < 3; ++i) squared += (a[i] - b[i]) * (a[i] - b[i]);
  return std::sqrt(squared);
}

double Shoebox::absorption() const {
  const double surface = 2 * (size[0] * size[1] + size[0] * size[2] + size[1] * size[2]);
  const double free_path_s = 4 * volume_of(size) / surface / sound_m_per_s;
  return 1 - std::exp(-decay_per_rt60 * free_path_s / rt60_s);
}

double Shoebox::longest_distance_m() const {
  return distance_between(size, {2 * wall_margin_m, 2 * wall_margin_m, 2 * wall_margin_m});
}

double Shoebox::shortest_rt60_s() const { return distance_between(size, {}) / sound_m_per_s; }

std::array<Place, 2> Shoebox::draw_pair(double distance_m, Random& random) const {
  Place free;
  for (std::size_t i = 0; i < 3; ++i) free[i] = size[i] - 2 * wall_margin_m;
  // Few directions fit a long distance, so the tries close in on a diagonal, which always does.
  constexpr int tries = 64;
  Place offset;
  for (int attempt = 0; attempt <= tries; ++attempt) {
    const double least = std::max(0.0, 2.0 * attempt / tries - 1);
    for (std::size_t i = 0; i < 3; ++i) offset[i] = free[i] * random.uniform(least, 1);
    const double stretch = distance_m / distance_between(offset, {});
    bool fits = true;
    for (std::size_t i = 0; i < 3; ++i) fits &= (offset[i] *= stretch) <= free[i];
    if (fits) break;
  }
  std::array<Place, 2> pair;
  for (std::size_t i = 0; i < 3; ++i) {
    pair[0][i] = wall_margin_m + random.uniform(0, free[i] - offset[i]);
    pair[1][i] = pair[0][i] + offset[i];
    if (random.chance(0.5)) std::swap(pair[0][i], pair[1][i]);
  }
  return pair;
}

Place Shoebox::draw_place(const Place& microphone, Random& random) const {
  Place place;
  do {
    for (std::size_t i = 0; i < 3; ++i)
      place[i] = random.uniform(wall_margin_m, size[i] - wall_margin_m);
  } while (distance_between(place, microphone) < std::min(1.0, longest_distance_m() / 4));
  return place;
}

RoomResponse shoebox_response(const Shoebox& room, const Place& source, const Place& microphone,
                              int sample_rate, Random& random) {
  double early_s = std::min(0.06, room.rt60_s / 5);
  const auto cell = static_cast<std::size_t>(std::min(0.004, room.rt60_s / 100) * sample_rate);
  const double cell_s = static_cast<double>(cell) / sample_rate;
  const std::vector<float> noise = darkening_noise(
      static_cast<std::size_t>(1.1 * room.rt60_s / cell_s),
      static_cast<std::size_t>(early_s / cell_s), cell, room.rt60_s, sample_rate, random);
  // In a corridor or a flat hall, a few strong reflections can outweigh any tail. The tail then
  // takes over sooner, and in the end at once.
  for (int halving = 0; halving < 24; ++halving, early_s /= 2) {
    std::vector<float> taps =
        reverberation(room, source, microphone, early_s, noise, cell, sample_rate);
    taps[reflection_reach] += 1;
    const double shown_s = schroeder_samples(taps, (cell + 7) / 8) / sample_rate;
    // The whole band is meant to lie a little under the request.
    if (shown_s > 0.915 * room.rt60_s && shown_s < 1.06 * room.rt60_s)
      return {std::move(taps), reflection_reach};
  }
  fail<AudioError>("a room of {:.3} x {:.3} x {:.3} m cannot be given an rt60_s of {:.3}",
                   room.size[0], room.size[1], room.size[2], room.rt60_s);
}

}  // namespace badline::detail
