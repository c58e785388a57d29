#include "badline/bank.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/cache.hpp"
#include "base/fail.hpp"
#include "dsp/resample.hpp"

namespace badline {
namespace {

/// Recordings are cached in blocks, so that an hour-long one costs no more than what is used of it.
constexpr std::size_t bank_block_s = 8;

/// What a cache needs of a small item.
template <class Item>
struct Small : Item {
  static std::size_t bytes() { return sizeof(Item); }
};

struct BankBlock {
  std::vector<float> samples;

  std::size_t bytes() const { return samples.capacity() * sizeof(float); }
};

class HeldRecordings : public BankSource {
 public:
  explicit HeldRecordings(std::vector<BankEntry> entries) : entries_(std::move(entries)) {
    std::ranges::sort(entries_, {}, &BankEntry::id);
    for (const BankEntry& entry : entries_) check_sample_rate(entry.audio.sample_rate);
  }

  std::size_t size() const override { return entries_.size(); }
  const std::string& id(std::size_t index) const override { return entries_[index].id; }
  Origin origin(std::size_t index) const override {
    const auto& [id, audio, speaker] = entries_[index];
    return {{id}, std::vector(speaker.empty() ? 0 : 1, speaker)};
  }
  Extent extent(std::size_t index) const override {
    return {0, entries_[index].audio.samples.size(), entries_[index].audio.sample_rate};
  }
  std::vector<float> read(std::size_t index, std::size_t first_frame, std::size_t frames,
                          std::optional<int>) const override {
    const float* const first = entries_[index].audio.samples.data() + first_frame;
    return {first, first + frames};
  }

 private:
  std::vector<BankEntry> entries_;
};

BankBlock read_bank_block(const BankSource& source, std::size_t index,
                          const BankSource::Extent& extent, std::size_t block, int sample_rate,
                          std::optional<int> channel) {
  // A margin feeds the resampler at the block's edges. It is a whole number of samples at both
  // rates, so the blocks join as if the recording had been resampled in one piece.
  const std::size_t rate = extent.sample_rate;
  const std::size_t common = std::gcd(extent.sample_rate, sample_rate);
  const std::size_t margin =
      extent.sample_rate == sample_rate ? 0 : (common / 16 + 1) * rate / common;
  const std::size_t start = block * bank_block_s * rate;
  const std::size_t before = std::min(margin, start);
  const std::size_t count = std::min(bank_block_s * rate + margin, extent.frames - start);
  std::vector<float> samples =
      source.read(index, extent.first_frame + start - before, before + count, channel);
  if (extent.sample_rate == sample_rate) return {std::move(samples)};

  const auto converted = [&](std::size_t size) {
    return detail::resampled_size(size, extent.sample_rate, sample_rate);
  };
  const std::size_t size = converted(before + std::min(count, bank_block_s * rate));
  samples = detail::resample(samples, extent.sample_rate, sample_rate, size);
  samples.erase(samples.begin(), samples.begin() + converted(before));
  return {std::move(samples)};
}

/// The first recording whose id is not before `wanted`.
std::size_t place_of_id(const Bank& bank, std::string_view wanted) {
  std::size_t low = 0;
  for (std::size_t high = bank.size(); low < high;) {
    const std::size_t middle = std::midpoint(low, high);
    bank.id(middle) < wanted ? low = middle + 1 : high = middle;
  }
  return low;
}

}  // namespace

struct Bank::State {
  State(std::shared_ptr<const BankSource> from, std::size_t cache_bytes)
      : source(std::move(from)),
        extents(cache_bytes / 16),
        origins(cache_bytes / 16),
        blocks(cache_bytes - cache_bytes / 8) {}

  BankSource::Extent extent(std::size_t index) {
    return *extents.get(index, [&] { return Small<BankSource::Extent>{source->extent(index)}; });
  }

  std::shared_ptr<const BankSource> source;
  detail::Cache<std::size_t, Small<BankSource::Extent>> extents;
  detail::Cache<std::size_t, Small<Origin>> origins;
  /// By recording, block, sample rate and channel.
  detail::Cache<std::tuple<std::size_t, std::size_t, int, std::optional<int>>, BankBlock> blocks;
};

Bank::Bank(std::shared_ptr<const BankSource> source, std::size_t cache_bytes)
    : state_(std::make_shared<State>(std::move(source), cache_bytes)) {
  for (std::size_t i = 1; i < size(); ++i) {
    if (id(i - 1) >= id(i)) detail::fail("a bank has the id '{}' twice, or out of order", id(i));
  }
}

Bank::Bank(std::vector<BankEntry> entries)
    : Bank(std::make_shared<HeldRecordings>(std::move(entries))) {}

const BankSource* Bank::source() const { return state_ ? state_->source.get() : nullptr; }

std::optional<std::size_t> Bank::find(std::string_view wanted) const {
  const std::size_t place = place_of_id(*this, wanted);
  return place < size() && id(place) == wanted ? std::optional(place) : std::nullopt;
}

Bank::Part Bank::part(std::string_view name) const {
  if (name.empty()) return {0, size()};
  const std::size_t first = place_of_id(*this, std::string(name) + '/');
  return {first, place_of_id(*this, std::string(name) + static_cast<char>('/' + 1)) - first};
}

std::vector<std::string> Bank::names() const {
  std::vector<std::string> found;
  for (std::size_t i = 0; i < size(); i += part(found.back()).count) {
    const std::size_t slash = id(i).find('/');
    if (slash == 0 || slash == std::string::npos) return {};
    found.push_back(id(i).substr(0, slash));
  }
  return found;
}

Origin Bank::origin(std::size_t index) const {
  return *state_->origins.get(index, [&] { return Small<Origin>{source()->origin(index)}; });
}

int Bank::channels(std::size_t index) const { return state_->extent(index).channels; }

std::size_t Bank::length(std::size_t index, int sample_rate) const {
  if (index >= size()) detail::fail("recording {} is not in a bank of {}", index, size());
  const BankSource::Extent extent = state_->extent(index);
  return detail::resampled_size(extent.frames, extent.sample_rate, sample_rate);
}

Bank::Piece Bank::hold(std::size_t index, int sample_rate, std::size_t offset, std::size_t count,
                       std::optional<int> channel) const {
  const std::size_t total = length(index, sample_rate);
  if (total == 0) detail::fail<AudioError>("the recording '{}' is empty", id(index));
  const std::size_t block_size = bank_block_s * sample_rate;
  const std::size_t position = offset % total;
  const std::size_t number = position / block_size;
  auto block = state_->blocks.get({index, number, sample_rate, channel}, [&] {
    return read_bank_block(*source(), index, state_->extent(index), number, sample_rate, channel);
  });
  const auto samples = std::span(block->samples).subspan(position % block_size);
  return {samples.first(std::min(samples.size(), count)), std::move(block)};
}

void Bank::visit(std::size_t index, int sample_rate, std::size_t offset, std::size_t count,
                 const Visitor& visitor, std::optional<int> channel) const {
  for (std::size_t done = 0; done < count;) {
    const Piece piece = hold(index, sample_rate, offset + done, count - done, channel);
    if (!visitor(piece.samples, done)) return;
    done += piece.samples.size();
  }
}

std::vector<float> Bank::read(std::size_t index, int sample_rate, std::size_t offset,
                              std::size_t count, std::optional<int> channel) const {
  std::vector<float> samples;
  samples.reserve(count);
  visit(
      index, sample_rate, offset, count,
      [&](std::span<const float> piece, std::size_t) {
        samples.insert(samples.end(), piece.begin(), piece.end());
        return true;
      },
      channel);
  return samples;
}

}  // namespace badline
