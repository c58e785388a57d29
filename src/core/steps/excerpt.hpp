#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "badline/step.hpp"

// Choosing parts of a bank's recordings, and finding them again from a trace.
namespace badline::detail {

/// The `bank` of a step that reads recordings of this kind.
Parameter bank_parameter(std::string_view kind);

/// The indices of a bank, or of the part that the step's `bank` names, in a random order. The cost
/// does not grow with the bank.
class BankShuffle {
 public:
  BankShuffle(const Bank& bank, DrawContext& step)
      : part_(bank.part(step.has("bank") ? step.text("bank") : "")), random_(step.random()) {}

  std::optional<std::size_t> next();

 private:
  Bank::Part part_;
  Random& random_;
  std::size_t taken_ = 0;
  std::unordered_map<std::size_t, std::size_t> moved_;
};

/// A place in a recording, from which it plays on and loops.
class Excerpt {
 public:
  /// A random place where the recording is not silent for the length of the clip, if it has one.
  static std::optional<Excerpt> draw(DrawContext& step, const Bank& bank, std::size_t index);
  /// From a map that holds what `describe` gave.
  static Excerpt recall(const Bank& bank, const Value& described, int sample_rate);

  /// The loudest of a few places in the same recording, over `count` samples. A short stretch drawn
  /// only once is often a pause.
  Excerpt liveliest(std::size_t count, Random& random) const;

  /// `file`, which is the recording's id, and `offset_s`.
  Value::Map describe() const;

  struct Level {
    double energy = 0;
    double offset = 0;  ///< A DC offset that counts, and is no part of the energy.
    double energy_with_offset = energy;
  };
  Level level(std::size_t count) const;
  void add_to(std::span<float> samples, float gain, const Level& level) const;

  /// A part of a recording in memory, for a stream, which may read no file.
  struct Held {
    std::vector<Bank::Piece> pieces;
    std::size_t size = 0;
    std::size_t start = 0;  ///< Where the excerpt begins in it.
    Level level;
  };
  /// Up to `most` samples around this place.
  Held hold(std::size_t most) const;

 private:
  Excerpt(const Bank& bank, std::size_t index, std::size_t offset, int sample_rate)
      : bank_(&bank), index_(index), offset_(offset), sample_rate_(sample_rate) {}

  /// How far on the first sample above digital silence lies, if within `count`.
  std::optional<std::size_t> first_sound(std::size_t count) const;

  const Bank* bank_;
  std::size_t index_;
  std::size_t offset_;
  int sample_rate_;
};

/// The index of the recording that a trace entry names as its `file`.
std::size_t recall_recording(const Bank& bank, const Value& described);

/// An excerpt of any recording of the noise bank that is not silent.
Excerpt draw_noise_excerpt(DrawContext& step);

using ExcerptTaker = std::function<void(const Excerpt&)>;

/// Hands `take` excerpts of `count` clips of the speech bank. None shares a recording or a speaker
/// with the clip, and they are of different clips while those last. Clips that cannot be read, here
/// or by `take`, are passed over, and recorded as `unreadable`.
void draw_other_talkers(DrawContext& step, std::size_t count, const ExcerptTaker& take);

}  // namespace badline::detail
