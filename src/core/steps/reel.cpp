#include "steps/reel.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "dsp/levels.hpp"

namespace badline::detail {
namespace {

class Reel : public Sound {
 public:
  Reel(std::vector<Excerpt::Held> recordings, bool evened, int sample_rate, std::uint64_t seed)
      : recordings_(std::move(recordings)), evened_(evened), random_(seed) {
    // No cut is under an eighth of its recording, so each has room for two fades.
    std::size_t fade = sample_rate / 20;
    for (const Excerpt::Held& each : recordings_) fade = std::min(fade, each.size / 20);
    for (std::size_t i = 0; i < fade; ++i) {
      const double share = (static_cast<double>(i) + 0.5) / static_cast<double>(fade);
      rise_.push_back(static_cast<float>(std::sin(std::numbers::pi / 2 * share)));
    }
    fall_.assign(rise_.rbegin(), rise_.rend());
    fading_.resize(fade);
    piece_.resize(std::max<std::size_t>(fade, 512));

    round_.reserve(cuts_each * recordings_.size());
    for (const Excerpt::Held& each : recordings_) {
      const std::size_t start =
          each.start < 2 * fade ? 0 : std::min(each.start, each.size - 2 * fade);
      add_cut(each, start, each.size);
      add_cut(each, 0, start);
    }
    std::ranges::reverse(round_);
    take_next_cut();
  }

  std::span<const float> next() override {
    const std::size_t fade = rise_.size();
    if (const std::size_t left = cut_.end - at_; left > fade) {
      return read(std::span(piece_).first(std::min(left - fade, piece_.size())));
    }
    multiply(read(fading_), fall_.data());
    take_next_cut();
    const std::span<float> both = read(std::span(piece_).first(fade));
    multiply(both, rise_.data());
    add_scaled(both, fading_, 1);
    return both;
  }

 private:
  static constexpr std::size_t cuts_each = 4;

  struct Cut {
    const Excerpt::Held* recording = nullptr;
    std::size_t start = 0;
    std::size_t end = 0;

    bool overlaps(const Cut& other) const {
      return recording == other.recording && start < other.end && other.start < end;
    }
  };

  void add_cut(const Excerpt::Held& recording, std::size_t start, std::size_t end) {
    if (start < end) round_.push_back({&recording, start, end});
  }

  void deal_round() {
    for (const Excerpt::Held& each : recordings_) {
      std::size_t start = 0;
      for (std::size_t i = 1; i <= cuts_each; ++i) {
        const double share = (static_cast<double>(i) + random_.uniform(-0.25, 0.25)) / cuts_each;
        const std::size_t end = i == cuts_each ? each.size : std::llround(share * each.size);
        add_cut(each, std::exchange(start, end), end);
      }
    }
    for (std::size_t i = round_.size(); i > 1; --i)
      std::swap(round_[i - 1], round_[random_.below(i)]);
    // What has just been heard does not come again at once.
    const auto fresh =
        std::ranges::find_if(round_, [&](const Cut& c) { return !c.overlaps(cut_); });
    if (round_.back().overlaps(cut_) && fresh != round_.end()) std::swap(round_.back(), *fresh);
  }

  void take_next_cut() {
    if (round_.empty()) deal_round();
    cut_ = round_.back();
    round_.pop_back();
    at_ = cut_.start;
  }

  std::span<float> read(std::span<float> samples) {
    const Excerpt::Held& from = *cut_.recording;
    std::size_t skipped = std::exchange(at_, at_ + samples.size());
    std::size_t done = 0;
    for (const Bank::Piece& piece : from.pieces) {
      const auto part = piece.samples.subspan(std::min(skipped, piece.samples.size()));
      skipped -= piece.samples.size() - part.size();
      const std::size_t count = std::min(part.size(), samples.size() - done);
      std::copy_n(part.data(), count, samples.data() + done);
      done += count;
    }
    subtract(samples, from.level.offset);
    if (evened_ && from.level.energy > 0) {
      scale(samples,
            static_cast<float>(std::sqrt(static_cast<double>(from.size) / from.level.energy)));
    }
    return samples;
  }

  std::vector<Excerpt::Held> recordings_;
  bool evened_;
  Random random_;
  std::vector<float> rise_;
  std::vector<float> fall_;
  std::vector<float> fading_;
  std::vector<float> piece_;
  std::vector<Cut> round_;  ///< The next is last.
  Cut cut_;
  std::size_t at_ = 0;
};

}  // namespace

std::unique_ptr<Sound> make_reel(std::vector<Excerpt::Held> recordings, bool evened,
                                 int sample_rate, std::uint64_t seed) {
  return std::make_unique<Reel>(std::move(recordings), evened, sample_rate, seed);
}

}  // namespace badline::detail
