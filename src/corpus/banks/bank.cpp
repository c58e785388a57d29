#include "badline/bank.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "audio/audio_file.hpp"
#include "base/cache.hpp"
#include "base/fail.hpp"
#include "clips/origin.hpp"
#include "dsp/resample.hpp"

namespace badline {
namespace {

/// Recordings are cached in blocks, so that an hour-long one costs no more than what is used of it.
constexpr std::size_t bank_block_s = 8;

struct RecordingExtent {
  detail::FrameRange frames;
  int sample_rate;
  int channels;

  static std::size_t bytes() { return 0; }
};

struct BankOrigin : Origin {
  static std::size_t bytes() { return 256; }
};

struct BankBlock {
  std::vector<float> samples;

  std::size_t bytes() const { return samples.capacity() * sizeof(float); }
};

BankBlock read_bank_block(const Clip& clip, const RecordingExtent& extent, std::size_t block,
                          int sample_rate) {
  // A margin feeds the resampler at the block's edges. It is a whole number of samples at both
  // rates, so the blocks join as if the recording had been resampled in one piece.
  const std::size_t rate = extent.sample_rate;
  const std::size_t common = std::gcd(extent.sample_rate, sample_rate);
  const std::size_t margin =
      extent.sample_rate == sample_rate ? 0 : (common / 16 + 1) * rate / common;
  const std::size_t start = block * bank_block_s * rate;
  const std::size_t before = std::min(margin, start);
  const std::size_t count = std::min(bank_block_s * rate + margin, extent.frames.count - start);
  std::vector<float> samples =
      detail::AudioReader(clip, true)
          .read(detail::FrameRange{extent.frames.start + start - before, before + count});
  if (extent.sample_rate == sample_rate) return {std::move(samples)};

  const auto converted = [&](std::size_t size) {
    return detail::resampled_size(size, extent.sample_rate, sample_rate);
  };
  const std::size_t size = converted(before + std::min(count, bank_block_s * rate));
  samples = detail::resample(samples, extent.sample_rate, sample_rate, size);
  samples.erase(samples.begin(), samples.begin() + converted(before));
  return {std::move(samples)};
}

}  // namespace

struct Bank::State {
  State(std::vector<Clip> listed, std::size_t cache_bytes)
      : clips(std::move(listed)),
        extents(cache_bytes / 16),
        origins(cache_bytes / 16),
        blocks(cache_bytes - cache_bytes / 8) {}

  std::shared_ptr<const RecordingExtent> extent(std::size_t index) {
    return extents.get(index, [&] {
      detail::AudioReader reader(clips.at(index), true);
      const Segment& segment = clips[index].segment;
      return RecordingExtent{reader.locate(segment), reader.sample_rate(),
                             segment.channel ? 1 : reader.channels()};
    });
  }

  std::vector<Clip> clips;
  std::filesystem::path source;
  detail::Cache<std::size_t, RecordingExtent> extents;
  detail::Cache<std::size_t, BankOrigin> origins;
  /// By recording, block, sample rate and channel, which is -1 for their mix.
  detail::Cache<std::tuple<std::size_t, std::size_t, int, int>, BankBlock> blocks;
};

Bank::Bank(const std::filesystem::path& source, std::size_t cache_bytes)
    : Bank(source, ReadOptions(), cache_bytes) {}

Bank::Bank(const std::filesystem::path& source, const ReadOptions& options, std::size_t cache_bytes)
    : Bank(read_clips(source, options), cache_bytes) {
  state_->source = std::filesystem::absolute(source);
}

Bank::Bank(std::vector<Clip> clips, std::size_t cache_bytes) {
  std::ranges::sort(clips, {}, &Clip::id);
  const auto repeated = std::ranges::adjacent_find(clips, {}, &Clip::id);
  if (repeated != clips.end()) detail::fail("a bank has the id '{}' twice", repeated->id);
  state_ = std::make_shared<State>(std::move(clips), cache_bytes);
}

std::span<const Clip> Bank::clips() const {
  return state_ ? state_->clips : std::span<const Clip>();
}

std::filesystem::path Bank::source() const { return state_ ? state_->source : ""; }

std::optional<std::size_t> Bank::find(std::string_view id) const {
  const auto all = clips();
  const auto found = std::ranges::lower_bound(all, id, {}, &Clip::id);
  if (found == all.end() || found->id != id) return std::nullopt;
  return found - all.begin();
}

Origin Bank::origin(std::size_t index) const {
  return *state_->origins.get(
      index, [&] { return BankOrigin{detail::origin_of(state_->clips.at(index))}; });
}

int Bank::channels(std::size_t index) const { return state_->extent(index)->channels; }

std::vector<float> Bank::read_channel(std::size_t index, int channel, int sample_rate) const {
  const auto read = [&] {
    Clip clip = state_->clips.at(index);
    if (!clip.segment.channel) clip.segment.channel = channel;
    const Audio audio = load(clip);
    return BankBlock{resample(audio.samples, audio.sample_rate, sample_rate)};
  };
  return state_->blocks.get({index, 0, sample_rate, channel}, read)->samples;
}

std::size_t Bank::length(std::size_t index, int sample_rate) const {
  if (index >= size()) detail::fail("recording {} is not in a bank of {}", index, size());
  const auto extent = state_->extent(index);
  return detail::resampled_size(extent->frames.count, extent->sample_rate, sample_rate);
}

void Bank::visit(std::size_t index, int sample_rate, std::size_t offset, std::size_t count,
                 const Visitor& visitor) const {
  const std::size_t total = length(index, sample_rate);
  if (total == 0 && count > 0) detail::fail<AudioError>("{}: it is empty", clips()[index].path);
  const std::size_t block_size = bank_block_s * sample_rate;
  for (std::size_t done = 0; done < count;) {
    const std::size_t position = (offset + done) % total;
    const std::size_t number = position / block_size;
    const auto block = state_->blocks.get({index, number, sample_rate, -1}, [&] {
      return read_bank_block(clips()[index], *state_->extent(index), number, sample_rate);
    });
    auto piece = std::span(block->samples).subspan(position % block_size);
    piece = piece.first(std::min(piece.size(), count - done));
    if (!visitor(piece, done)) return;
    done += piece.size();
  }
}

std::vector<float> Bank::read(std::size_t index, int sample_rate, std::size_t offset,
                              std::size_t count) const {
  std::vector<float> samples;
  samples.reserve(count);
  visit(index, sample_rate, offset, count, [&](std::span<const float> piece, std::size_t) {
    samples.insert(samples.end(), piece.begin(), piece.end());
    return true;
  });
  return samples;
}

}  // namespace badline
