// The stages from a frame's samples to its log-mel, for the CPU and the GPU alike.
//
// A frame is 16 columns of 25 samples, so a transform of Size points takes two passes (Cooley and
// Tukey): a real one of Size / 16 points down each column, then one of 16 points along each line of
// the results. Frames are worked on side by side, one in each vector lane or thread, so nothing is
// ever shuffled and a frame's bits do not depend on its neighbours.
//
// Include it as small_fft_inl.hpp says, after also defining `at_least(x, floor)`, `natural_log(x)`
// and `cell_pitch`, the distance between one frame's neighbouring values in `lines` and `power`.

#include "features/small_fft_inl.hpp"

/// Lines of the first pass that the second must read: the rest mirror them.
template <int Size>
constexpr int line_count = Size / frame_columns / 2 + 1;

/// Windows one column, and transforms it into its place in each of 16 `lines`. At 512 points there
/// are 17, but the first and the last are real and share a place.
template <int Size>
BADLINE_LANES_INLINE void transform_column(const MelTables& tables, int column,
                                           Lanes (&samples)[frame_rows], Complex* lines) {
  const WindowColumn window = tables.window[column];
  BADLINE_UNROLL
  for (int row = 0; row < frame_rows; ++row) {
    samples[row] = samples[row] * splat(window.rows[row]);
  }
  Complex bins[line_count<Size>];
  if constexpr (Size == 400) {
    real_fft25(samples, bins);
  } else {
    real_fft<32, frame_rows>(samples, bins);
    bins[0].im = bins[16].re;
  }
  BADLINE_UNROLL
  for (int line = 0; line < (Size == 400 ? 13 : 16); ++line) {
    lines[(line * frame_columns + column) * cell_pitch] = bins[line];
  }
}

BADLINE_LANES_INLINE Lanes power_of(const Complex& z) { return mul_add(z.re, z.re, z.im * z.im); }

/// The power in line 0's bins. It leaves line 16, if there is one, in line 0's place.
template <int Size>
BADLINE_LANES_INLINE void transform_first_line(Complex* lines, Lanes* power) {
  Lanes values[frame_columns];
  BADLINE_UNROLL
  for (int column = 0; column < frame_columns; ++column) {
    const Complex both = lines[column * cell_pitch];
    values[column] = both.re;
    if constexpr (Size == 512) lines[column * cell_pitch] = {both.im, splat(0)};
  }
  Complex bins[frame_columns / 2 + 1];
  real_fft<frame_columns, frame_columns>(values, bins);
  BADLINE_UNROLL
  for (int k = 0; k < frame_columns / 2; ++k) {
    power[k * (Size / frame_columns) * cell_pitch] = power_of(bins[k]);
  }
}

/// The power in the bins of any other line.
template <int Size>
BADLINE_LANES_INLINE void transform_line(const MelTables& tables, int line, const Complex* lines,
                                         Lanes* power) {
  const Complex* stored = lines + (line % 16) * frame_columns * cell_pitch;
  const LineTwiddles twiddles = tables.twiddles[line];
  Complex values[frame_columns];
  values[0] = stored[0];
  BADLINE_UNROLL
  for (int column = 1; column < frame_columns; ++column) {
    values[column] = rotate(stored[column * cell_pitch], twiddles.columns[column]);
  }
  Complex bins[frame_columns];
  complex_fft<frame_columns>(values, bins);
  BADLINE_UNROLL
  for (int k = 0; k < frame_columns; ++k) {
    const int bin = line + k * (Size / frame_columns);
    power[(k < frame_columns / 2 ? bin : Size - bin) * cell_pitch] = power_of(bins[k]);
  }
}

BADLINE_LANES_INLINE Lanes band_energy(const MelTables& tables, int mel, const Lanes* power) {
  const MelBand band = tables.bands[mel];
  const float* weights = tables.weights + band.first_weight;
  const Lanes* bins = power + band.first_bin * cell_pitch;
  Lanes energy = splat(0);
  for (int i = 0; i < band.bins; ++i) {
    energy = mul_add(bins[i * cell_pitch], splat(weights[i]), energy);
  }
  return energy;
}

BADLINE_LANES_INLINE Lanes compress(const Lanes& energy, const Compression& compression) {
  const Lanes guarded = at_least(energy + splat(compression.guard), splat(compression.floor));
  return natural_log(guarded) * splat(compression.scale);
}
