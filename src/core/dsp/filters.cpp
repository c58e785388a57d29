#include "dsp/filters.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "dsp/convolve.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

class DirectFilter : public Kernel {
 public:
  explicit DirectFilter(std::shared_ptr<const Polyphase> filter)
      : filter_(std::move(filter)),
        history_(2 * filter_->reach()),
        line_(history_ + most + filter_->margin()) {}

  std::size_t delay_samples() const override { return filter_->reach(); }

  void process(std::span<float> samples) override {
    std::array<float, most> output;
    const float* const centre = line_.data() + filter_->reach();
    for (std::size_t start = 0; start < samples.size(); start += most) {
      const auto part = samples.subspan(start, std::min(most, samples.size() - start));
      std::ranges::copy(part, &line_[history_]);
      filter_->apply([centre](std::ptrdiff_t at, std::size_t) { return centre + at; },
                     std::span(output).first(filter_->whole_periods(part.size())));
      std::copy_n(output.data(), part.size(), part.data());
      std::copy_n(&line_[part.size()], history_, line_.data());
    }
  }

 private:
  static constexpr std::size_t most = 16 * 8 * periods_in_flight;  ///< Whole periods.

  std::shared_ptr<const Polyphase> filter_;
  std::size_t history_;
  std::vector<float> line_;
};

/// Small blocks keep the latency down, and large ones the work. So the response's start goes in
/// small ones, and the rest, which is not needed until later, in large ones.
class FftFilter : public Kernel {
 public:
  FftFilter(std::span<const float> response, std::size_t centre, std::size_t block)
      : centre_(centre),
        block_(block),
        large_(16 * block),
        head_(response.first(std::min(response.size(), large_)), block, Convolver::Signals::one),
        line_(2 * large_),
        later_(large_) {
    if (response.size() > large_) {
      tail_.emplace(response.subspan(large_), large_, Convolver::Signals::one);
    }
  }

  std::size_t block_samples() const override { return block_; }
  std::size_t delay_samples() const override { return centre_; }

  void process(std::span<float> samples) override {
    float* const newest = &line_[large_ + filled_];
    std::ranges::copy(samples, newest);
    head_.push(newest);
    head_.pull(samples.data());
    if (tail_) add_scaled(samples, std::span(later_).subspan(filled_, block_), 1);
    if ((filled_ += block_) < large_) return;
    if (tail_) {
      tail_->push(&line_[large_]);
      tail_->pull(later_.data());
    }
    std::copy_n(&line_[large_], large_, line_.data());
    filled_ = 0;
  }

 private:
  std::size_t centre_;
  std::size_t block_;
  std::size_t large_;
  Convolver head_;
  std::optional<Convolver> tail_;
  std::vector<float> line_;   ///< The last large block of input, and the one being filled.
  std::vector<float> later_;  ///< What the tail adds to the latter.
  std::size_t filled_ = 0;
};

}  // namespace

std::unique_ptr<Kernel> make_direct_filter(std::shared_ptr<const Polyphase> filter) {
  return std::make_unique<DirectFilter>(std::move(filter));
}

std::unique_ptr<Kernel> make_fft_filter(std::span<const float> response, std::size_t centre,
                                        std::size_t block) {
  return std::make_unique<FftFilter>(response, centre, block);
}

}  // namespace badline::detail
