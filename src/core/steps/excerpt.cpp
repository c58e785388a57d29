#include "steps/excerpt.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "dsp/levels.hpp"
#include "dsp/resample.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

std::size_t input_length(const DrawContext& step) {
  return resampled_size(step.input().size(), step.input_rate(), step.sample_rate());
}

/// Going by the samples as well finds the clip in a bank that knows it under another id.
bool is_the_clip_itself(const DrawContext& step, const Bank& bank, std::size_t index) {
  const std::span<const float> input = step.input();
  if (bank.length(index, step.input_rate()) != input.size()) return false;
  bool same = true;
  bank.visit(index, step.input_rate(), 0, input.size(),
             [&](std::span<const float> piece, std::size_t position) {
               return same = std::ranges::equal(piece, input.subspan(position, piece.size()));
             });
  return same;
}

}  // namespace

Parameter bank_parameter(std::string_view kind) {
  return {.name = "bank",
          .help = fmt::format("The name of one {} bank. Without it, all are drawn from.", kind),
          .kind = Parameter::Kind::text,
          .optional = true};
}

std::optional<std::size_t> BankShuffle::next() {
  if (taken_ == part_.count) return std::nullopt;
  // Fisher-Yates, storing only the entries that have moved.
  const auto entry = [&](std::size_t place) {
    const auto found = moved_.find(place);
    return found == moved_.end() ? place : found->second;
  };
  const std::size_t place = taken_ + random_.below(part_.count - taken_);
  const std::size_t index = entry(place);
  moved_[place] = entry(taken_++);
  return part_.first + index;
}

std::optional<Excerpt> Excerpt::draw(DrawContext& step, const Bank& bank, std::size_t index) {
  const double place = step.random().uniform();
  const std::size_t length = bank.length(index, step.sample_rate());
  if (length == 0) return std::nullopt;
  // A recording that is long enough is not looped. That goes by the input's length, so that a
  // change of speed earlier in the recipe leaves the offset alone.
  const std::size_t needed = input_length(step);
  const std::size_t places = length >= needed ? length - needed + 1 : length;
  Excerpt excerpt(bank, index, static_cast<std::size_t>(place * static_cast<double>(places)),
                  step.sample_rate());
  const auto wait = excerpt.first_sound(length);
  if (!wait) return std::nullopt;
  if (*wait >= step.view().size() / 2) excerpt.offset_ = (excerpt.offset_ + *wait) % length;
  // Reading it all now brings out a damaged recording while another can still be drawn.
  bank.visit(index, step.sample_rate(), excerpt.offset_, std::min(length, step.view().size()),
             [](std::span<const float>, std::size_t) { return true; });
  return excerpt;
}

Excerpt Excerpt::recall(const Bank& bank, const Value& described, int sample_rate) {
  const double offset_s = described.at("offset_s").number();
  if (!(offset_s >= 0 && offset_s < 1e9)) fail("offset_s is {}, which is no time", offset_s);
  return {bank, recall_recording(bank, described),
          static_cast<std::size_t>(std::llround(offset_s * sample_rate)), sample_rate};
}

Excerpt Excerpt::liveliest(std::size_t count, Random& random) const {
  constexpr int tries = 4;
  const std::size_t length = bank_->length(index_, sample_rate_);
  const std::size_t last = length - std::min(length, count);
  Excerpt best = *this;
  double most = -1;
  for (int i = 0; i < tries; ++i) {
    Excerpt other = *this;
    other.offset_ = static_cast<std::size_t>(random.uniform() * static_cast<double>(last));
    if (const double energy = other.level(count).energy; energy > most) {
      best = other;
      most = energy;
    }
  }
  if (!best.first_sound(count / 2)) {
    best.offset_ = (best.offset_ + best.first_sound(length).value_or(0)) % length;
  }
  return best;
}

Value::Map Excerpt::describe() const {
  return {{"file", bank_->id(index_)}, {"offset_s", static_cast<double>(offset_) / sample_rate_}};
}

std::optional<std::size_t> Excerpt::first_sound(std::size_t count) const {
  constexpr float dither = 1.5F / 32768;
  std::optional<std::size_t> found;
  float rest = 0;  // Silence may lie at an offset.
  bank_->visit(index_, sample_rate_, offset_, count,
               [&](std::span<const float> piece, std::size_t position) {
                 if (position == 0 && std::abs(piece[0]) > dither) rest = piece[0];
                 const auto sound = std::ranges::find_if(
                     piece, [&](float x) { return std::abs(x - rest) > dither; });
                 if (sound != piece.end()) found = position + (sound - piece.begin());
                 return !found;
               });
  return found;
}

Excerpt::Level Excerpt::level(std::size_t count) const {
  double energy = 0;
  double sum = 0;
  bank_->visit(index_, sample_rate_, offset_, count,
               [&](std::span<const float> piece, std::size_t) {
                 energy += sum_of_squares(piece);
                 sum += sum_of(piece);
                 return true;
               });
  const auto size = static_cast<double>(count);
  if (count == 0 || !offset_counts(sum / size, energy / size)) return {energy};
  const std::vector<float> samples = bank_->read(index_, sample_rate_, offset_, count);
  return {signal_power(samples) * size, mean_of(samples), energy};
}

void Excerpt::add_to(std::span<float> samples, float gain, const Level& level) const {
  bank_->visit(index_, sample_rate_, offset_, samples.size(),
               [&](std::span<const float> piece, std::size_t position) {
                 add_scaled(samples.subspan(position), piece, gain);
                 return true;
               });
  subtract(samples, gain * level.offset);
}

Excerpt::Held Excerpt::hold(std::size_t most) const {
  const std::size_t length = bank_->length(index_, sample_rate_);
  Held held{.size = std::min(length, most)};
  Excerpt first = *this;
  first.offset_ = std::min(offset_, length - held.size);
  held.start = offset_ - first.offset_;
  for (std::size_t done = 0; done < held.size; done += held.pieces.back().samples.size()) {
    held.pieces.push_back(
        bank_->hold(index_, sample_rate_, first.offset_ + done, held.size - done));
  }
  held.level = first.level(held.size);
  return held;
}

std::size_t recall_recording(const Bank& bank, const Value& described) {
  const std::string& id = described.at("file").string();
  const auto index = bank.find(id);
  if (!index) fail("the trace names the recording '{}', which is not in this graph's bank", id);
  return *index;
}

Excerpt draw_noise_excerpt(DrawContext& step) {
  const Bank& bank = step.bank("noise");
  BankShuffle shuffle(bank, step);
  while (const auto index = shuffle.next()) {
    if (const auto excerpt = Excerpt::draw(step, bank, *index)) return *excerpt;
  }
  fail<AudioError>("every recording in the noise bank is silent");
}

void draw_other_talkers(DrawContext& step, std::size_t count, const ExcerptTaker& take) {
  const Bank& bank = step.bank("speech");
  const Origin given = step.origin();
  Origin own = given;
  std::vector<std::string> prefixes = bank.names();
  for (std::string& prefix : prefixes) prefix += '/';
  prefixes.emplace_back();
  for (const std::string& name : given.recordings) {
    for (const std::string& prefix : prefixes) {
      if (const auto listed = bank.find(prefix + name)) own.add(bank.origin(*listed));
    }
  }
  std::size_t talkers = 0;
  Value::List unreadable;
  while (talkers < count) {
    const std::size_t before = talkers;
    BankShuffle shuffle(bank, step);
    for (auto index = shuffle.next(); index && talkers < count; index = shuffle.next()) {
      if (own.overlaps(bank.origin(*index))) continue;
      try {
        if (is_the_clip_itself(step, bank, *index)) continue;
        if (const auto excerpt = Excerpt::draw(step, bank, *index)) {
          take(*excerpt);
          ++talkers;
        }
      } catch (const AudioError&) {
        // The bank is often the input itself, where one bad clip must not fail the others.
        constexpr std::size_t most_unreadable = 20;
        const Value id = bank.id(*index);
        if (std::ranges::count(unreadable, id) == 0) unreadable.push_back(id);
        if (unreadable.size() > most_unreadable || unreadable.size() + 1 >= bank.size()) throw;
      }
    }
    if (talkers > before) continue;
    fail<AudioError>(
        "the speech bank has no sound from another recording and another speaker than this clip's; "
        "pass {}",
        option("speech"));
  }
  if (!unreadable.empty()) step.record("unreadable", std::move(unreadable));
}

}  // namespace badline::detail
