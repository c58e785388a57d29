#include "badline/spec_augment.hpp"

#include <algorithm>
#include <utility>

#include "badline/random.hpp"
#include "base/parallel.hpp"
#include "features/masks.hpp"
#include "features/row_loops.hpp"

namespace badline {
namespace detail {
namespace {

/// One clip's cells, as rows in memory order.
struct ClipCells {
  bool row_is_band;
  int mels;
  int frames;  ///< Without padding.
  std::size_t pitch;

  int rows() const { return row_is_band ? mels : frames; }
  std::size_t row_size() const { return row_is_band ? frames : mels; }
};

/// Of the cells that are not padding.
float mean_of_cells(const ClipCells& cells, const float* values) {
  const std::size_t count = cells.rows() * cells.row_size();
  // Whole frames follow each other with no padding between them.
  const std::size_t run = cells.row_is_band ? cells.row_size() : count;
  double sum = 0;
  for (std::size_t done = 0; done < count; done += run, values += cells.pitch) {
    sum += sum_over({values, run}, [](float x) { return x; });
  }
  return count == 0 ? 0 : static_cast<float>(sum / count);
}

void fill_cells(const ClipCells& cells, MaskSpan bands, MaskSpan frames, float value, float* out) {
  const MaskSpan rows = cells.row_is_band ? bands : frames;
  const MaskSpan within = cells.row_is_band ? frames : bands;
  for (int row = rows.begin; row < rows.end; ++row) {
    float* to = out + row * cells.pitch + within.begin;
    visit_in_blocks(within.end - within.begin, [=](std::size_t i, std::size_t) { to[i] = value; });
  }
}

void warp_bands(const ClipCells& cells, const TimeWarp& warp, float* values) {
  std::vector<WarpSource> sources(cells.frames);
  for (int frame = 0; frame < cells.frames; ++frame) sources[frame] = warp.source(frame);
  std::vector<float> before(cells.frames + 1);
  for (int mel = 0; mel < cells.mels; ++mel) {
    float* band = values + mel * cells.pitch;
    std::copy_n(band, cells.frames, before.begin());
    for (const WarpSource& source : sources) {
      *band++ = source.blend(before[source.frame], before[source.frame + 1]);
    }
  }
}

void warp_frames(const ClipCells& cells, const TimeWarp& warp, float* values) {
  // Sources all lie on one side of their frames, so going towards that side reads each in time.
  const bool forwards = warp.from > warp.to;
  for (int i = 1; i < warp.last; ++i) {
    const int frame = forwards ? i : warp.last - i;
    const WarpSource source = warp.source(frame);
    const float* here = values + source.frame * cells.pitch;
    float blended[max_feature_rows];
    if (source.fraction == 0) {
      std::copy_n(here, cells.mels, blended);
    } else {
      visit_in_blocks(cells.mels, [&](std::size_t mel, std::size_t) {
        blended[mel] = source.blend(here[mel], here[mel + cells.pitch]);
      });
    }
    std::copy_n(blended, cells.mels, values + frame * cells.pitch);
  }
}

void augment_clip(const MaskPlan& plan, std::uint64_t seed, const ClipCells& cells, float* values) {
  const float fill = plan.mean_fill ? mean_of_cells(cells, values) : 0;
  if (const TimeWarp warp = plan.warp(seed, cells.frames); warp.moves()) {
    (cells.row_is_band ? warp_bands : warp_frames)(cells, warp, values);
  }
  for (int i = 0; i < plan.freq_masks; ++i) {
    fill_cells(cells, plan.freq_mask(seed, i, cells.mels), {0, cells.frames}, fill, values);
  }
  for (int i = 0; i < plan.time_masks; ++i) {
    fill_cells(cells, {0, cells.mels}, plan.time_mask(seed, i, cells.frames), fill, values);
  }
}

}  // namespace
}  // namespace detail

SpecAugment::SpecAugment(SpecAugmentOptions options, std::uint64_t seed)
    : options_(std::move(options)), seed_(seed) {
  detail::make_mask_plan(options_);
}

void SpecAugment::operator()(Features& features, std::span<const std::string> ids,
                             std::uint64_t epoch, int threads) const {
  write(features.values, features.values, features.shape, features.frames, mask_seeds(ids, epoch),
        threads);
}

std::vector<std::uint64_t> SpecAugment::mask_seeds(std::span<const std::string> ids,
                                                   std::uint64_t epoch) const {
  std::vector<std::uint64_t> seeds;
  seeds.reserve(ids.size());
  for (const std::string& id : ids) {
    if (id.empty())
      throw UsageError("the id of clip " + std::to_string(seeds.size()) + " is empty");
    seeds.push_back(derive_seed(clip_seed(seed_, id, epoch), "spec_augment"));
  }
  return seeds;
}

void SpecAugment::write(std::span<const float> in, std::span<float> out, const FeatureShape& shape,
                        std::span<const std::int64_t> frames,
                        std::span<const std::uint64_t> mask_seeds, int threads) const {
  detail::require_shape(shape);
  detail::require_count("input values", in.size(), shape.size());
  detail::require_count("output values", out.size(), shape.size());
  detail::require_count("ids", mask_seeds.size(), shape.clips);
  detail::require_lengths(frames, shape.clips, shape.frames);
  detail::require_same_or_apart(in.data(), out.data(), in.size_bytes());
  const detail::MaskPlan plan = detail::make_mask_plan(options_);
  const bool row_is_band = shape.layout == Layout::mels_frames;
  const std::size_t size = shape.mels * shape.frames;
  detail::parallel_for(shape.clips, threads, [&](std::size_t i) {
    const detail::ClipCells cells{
        row_is_band, static_cast<int>(shape.mels), static_cast<int>(frames[i]),
        static_cast<std::size_t>(row_is_band ? shape.frames : shape.mels)};
    float* const values = out.data() + i * size;
    if (in.data() != out.data()) std::copy_n(in.data() + i * size, size, values);
    detail::augment_clip(plan, mask_seeds[i], cells, values);
  });
}

}  // namespace badline
