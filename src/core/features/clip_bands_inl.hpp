// write_clip_bands on the CPU, `lanes` frames at a time.
//
// Include it as frame_stages_inl.hpp says, after also defining `lanes`, `load(from)`,
// `store(x, to)` and `transpose_4x4(from, from_pitch, to, to_pitch)`.

constexpr int cell_pitch = 1;
#include "features/frame_stages_inl.hpp"

/// The samples under `lanes` frames, one hop to a column. So the frames' nth samples lie side by
/// side, although each sample is stored once and frames overlap.
class FrameTile {
 public:
  explicit FrameTile(const Framing& framing) : framing_(framing) {
    for (int row = 0; row < frame_rows; ++row) {
      const int n = row * frame_columns;
      row_offsets_[row] = n % framing.hop * pitch + n / framing.hop;
    }
  }

  void fill(std::span<const float> clip, int first_frame) {
    const int size = static_cast<int>(clip.size());
    const int start = framing_.start(first_frame);
    const int hop = framing_.hop;
    const int count = (lanes - 1) * hop + max_window;
    const Lanes previous_weight = splat(-framing_.preemphasis);
    for (int i = 0; i < count; i += lanes) {
      const int at = start + i;
      if (at > 0 && at + lanes <= size) {
        store(mul_add(previous_weight, load(&clip[at - 1]), load(&clip[at])), in_order_ + i);
      } else {
        for (int j = 0; j < lanes; ++j)
          in_order_[i + j] = framing_.sample(clip.data(), size, at + j);
      }
    }
    for (int column = 0; column < pitch; column += 4) {
      for (int n = 0; n < hop; n += 4) {
        transpose_4x4(in_order_ + column * hop + n, hop, by_hop_ + n * pitch + column, pitch);
      }
    }
  }

  BADLINE_LANES_INLINE Lanes at(int row, int column) const {
    return load(by_hop_ + row_offsets_[row] + column * pitch);
  }

  /// What to take off each frame's samples to remove its mean.
  Lanes dc(std::span<const float> clip, int first_frame) const {
    float excess[lanes];
    for (int i = 0; i < lanes; ++i) {
      excess[i] = framing_.dc_excess(clip.data(), static_cast<int>(clip.size()), first_frame + i);
    }
    Lanes total = splat(0);
    for (int column = 0; column < frame_columns; ++column) {
      Lanes sum = splat(0);
      for (int row = 0; row * frame_columns + column < framing_.window; ++row) {
        sum = sum + at(row, column);
      }
      total = total + sum;
    }
    return (total - load(excess)) * splat(1.0F / static_cast<float>(framing_.window));
  }

 private:
  /// At the shortest hop, the last frame reaches four columns further.
  static constexpr int pitch = (lanes + 4 + 3) / 4 * 4;

  const Framing& framing_;
  int row_offsets_[frame_rows];
  alignas(64) float in_order_[max_hop * pitch] = {};
  alignas(64) float by_hop_[max_hop * pitch];
};

template <int Size>
void tile_power(const MelTables& tables, const FrameTile& tile, const Lanes& dc, Lanes* power) {
  Complex lines[16 * frame_columns];
  for (int column = 0; column < frame_columns; ++column) {
    Lanes samples[frame_rows];
    BADLINE_UNROLL
    for (int row = 0; row < frame_rows; ++row) samples[row] = tile.at(row, column) - dc;
    transform_column<Size>(tables, column, samples, lines);
  }
  transform_first_line<Size>(lines, power);
  for (int line = 1; line < line_count<Size>; ++line) {
    transform_line<Size>(tables, line, lines, power);
  }
}

inline void write_clip_bands(const MelPlan& plan, std::span<const float> clip, float* out,
                             std::size_t pitch) {
  const int frames = plan.framing.frames(static_cast<int>(clip.size()));
  FrameTile tile(plan.framing);
  Lanes power[max_bins];
  Lanes energies[max_mels];
  float spare[lanes];
  for (int first = 0; first < frames; first += lanes) {
    tile.fill(clip, first);
    const Lanes dc = plan.framing.remove_dc ? tile.dc(clip, first) : splat(0);
    (plan.fft_size == 400 ? tile_power<400> : tile_power<512>)(plan.tables, tile, dc, power);
    // Two loops, so that the logarithms overlap each other with no branch between them.
    for (int mel = 0; mel < plan.mels; ++mel) energies[mel] = band_energy(plan.tables, mel, power);
    for (int mel = 0; mel < plan.mels; ++mel) {
      float* to = out + mel * pitch + first;
      const bool whole = first + lanes <= frames;
      store(compress(energies[mel], plan.compression), whole ? to : spare);
      if (!whole) std::copy_n(spare, frames - first, to);
    }
  }
}
