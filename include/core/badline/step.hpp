#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "badline/bank.hpp"
#include "badline/kernel.hpp"
#include "badline/origin.hpp"
#include "badline/random.hpp"
#include "badline/trace.hpp"
#include "badline/value.hpp"

namespace badline {

namespace detail {
struct Setting;
struct Surroundings;
struct ClipRun;
struct Link;
}  // namespace detail

/// The one declaration of a step's parameter. Validation, drawing and help text come from it.
struct Parameter {
  enum class Kind {
    number,
    integer,
    flag,
    text,
    group,   ///< A map of `members`, which applies with its own probability `p`.
    curve,   ///< A map from frequencies in Hz to values of its one member, which may be drawn.
    fields,  ///< The `when` of a step.
  };

  std::string name;
  std::string help;
  Kind kind = Kind::number;
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
  /// If positive, a range draws only multiples of 1 / steps_per_unit.
  int steps_per_unit = 0;
  /// If not empty, the only values allowed.
  Value::List allowed;
  /// A constant, range or choice, as in a recipe. With none, the parameter is required...
  Value default_value;
  /// ...unless it is optional, and then it is absent from the step's values.
  bool optional = false;
  std::vector<Parameter> members;
  /// Text that is a path. It is made absolute when the recipe is read.
  bool names_file = false;
  /// Whether a recipe may give it a draw in place of a constant, or give a group its `p`.
  bool drawn = true;
  /// Whether one that is not drawn may still change `by_epoch`.
  bool by_epoch = false;

  /// What a recipe may say, such as "a number from 0 to 1".
  std::string describe_allowed() const;
};

/// A step as a recipe wrote it, for checks that span parameters. Defaults count as given.
class StepSetup {
 public:
  StepSetup(const std::vector<detail::Setting>& settings, detail::Surroundings& around)
      : settings_(settings), around_(around) {}

  /// Whether the values are one clip's draws, from a trace.
  bool is_replay() const;
  int sample_rate() const;
  /// Whether a step of this type stands earlier in the recipe.
  bool may_follow(std::string_view type) const;
  bool has(std::string_view name) const;
  double lowest(std::string_view name) const;
  double highest(std::string_view name) const;
  /// Whether `value` is the parameter's constant or one of its choices.
  bool may_be(std::string_view name, const Value& value) const;
  /// The parameter's constant, its choices, or the least and the most that it draws; for
  /// `by_epoch`, those of every epoch.
  const Value::List& values(std::string_view name) const;
  /// The members of a group.
  StepSetup group(std::string_view name) const;
  /// Declares that the step reads "noise", "speech" or "rirs", so that a graph without it fails.
  /// If the step has a parameter `bank`, it needs the banks of those names.
  void needs_bank(std::string_view bank) const;

 private:
  const detail::Setting& setting(std::string_view name) const;

  const std::vector<detail::Setting>& settings_;
  detail::Surroundings& around_;
};

/// One step at work on one clip, or being set up for one stream.
class StepContext {
 public:
  StepContext(detail::ClipRun& run, Value& values, std::uint64_t seed)
      : run_(run), values_(values), seed_(seed) {}

  /// The step's trace entry: its drawn values, and what it has recorded.
  const Value& values() const { return values_; }
  bool has(std::string_view name) const { return values_.find(name) != nullptr; }
  double number(std::string_view name) const { return values_.at(name).number(); }
  int integer(std::string_view name) const { return static_cast<int>(values_.at(name).integer()); }
  bool flag(std::string_view name) const { return values_.at(name).flag(); }
  const std::string& text(std::string_view name) const { return values_.at(name).string(); }

  /// Adds to the trace entry. References into the entry do not outlive this call.
  void record(std::string_view name, Value value) { values_[name] = std::move(value); }
  void record(const Value::Map& fields);
  /// Takes out a drawn value that turned out to play no part.
  void forget(std::string_view name) { values_.erase(name); }
  /// For a step that moves sound in time: what was at t seconds is now at t * scale + shift_s.
  void record_time_map(double scale, double shift_s = 0);

  /// Puts the audio through a kernel, at the recipe's rate or at another: a clip at once, and a
  /// stream as it comes. `make` is called before this returns, once or twice.
  void run(const KernelFactory& make, int sample_rate = 0);
  /// The same for an effect that takes any number of samples and has no delay. It must hold its
  /// own copy of all that it uses.
  void run(const std::function<void(std::span<float>)>& effect);
  /// Whether the audio is a stream. Then only `run` changes it, and there is no clip to measure:
  /// `view` shows 5 s of a made-up voice at the stream's speech level, after the steps so far.
  bool is_live() const;
  /// For badline's own steps: adds a stage to a stream, which the made-up voice does not pass.
  void append(detail::Link&& link);

  /// The clip at the recipe's rate, to be edited in place.
  std::vector<float>& samples();
  /// For a step that makes the clip anew, these two spare a copy of it. The view lasts until the
  /// clip is next asked for or replaced.
  std::span<const float> view(int sample_rate = 0);
  void replace(std::vector<float> samples);
  int sample_rate() const;
  /// The clip at a codec's own rate, where its length must be kept. It stays at that rate until
  /// another is asked for, so two narrowband steps in a row resample once.
  std::span<float> samples_at(int sample_rate);

  /// The entries of the steps that have run on the clip so far.
  const Trace& earlier() const;
  /// Where the input's speech starts and ends, in seconds, after the steps so far.
  std::pair<double, double> speech_s() const;

  const Bank& bank(std::string_view name) const;

  /// The step's own generator. Using it puts its seed in the trace, so a replay draws the same.
  Random& random();

 protected:
  detail::ClipRun& run_;

 private:
  Value& values_;
  std::uint64_t seed_;
  std::optional<Random> random_;
};

/// What a step may know while it draws, and not when a trace is replayed.
class DrawContext : public StepContext {
 public:
  DrawContext(detail::ClipRun& run, Value& values, std::uint64_t seed)
      : StepContext(run, values, seed), random_(derive_seed(seed, "draw")) {}

  std::string_view id() const;
  std::string_view speaker() const;
  /// With the id among its recordings.
  Origin origin() const;
  /// The clip before any step. Draws that go by its length survive edits to the other steps.
  std::span<const float> input() const;
  int input_rate() const;

  /// A generator for choices that the step records itself.
  Random& random() { return random_; }

 private:
  Random random_;
};

/// A kind of step. Its functions are called from many threads at once.
struct StepType {
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;
  /// Optional. Runs when a recipe is loaded, and throws UsageError at settings that cannot work.
  std::function<void(const StepSetup&)> check;
  /// Optional. Records choices beyond the parameters, such as a file. It leaves the audio alone.
  std::function<void(DrawContext&)> draw;
  /// Changes the audio, going by the trace entry alone.
  std::function<void(StepContext&)> apply;
  /// Optional. The least that a clip of `seconds` lasts after the step with these values, so that
  /// one which would grow past the limit is refused before any step runs.
  std::function<double(const Value& values, double seconds)> duration_after;
  /// Whether it may be in a stream, since `apply` changes the audio by `StepContext::run` alone.
  bool streams = false;
};

/// Lets recipes that are loaded from now on use the step. Throws UsageError if the name is taken.
void register_step(StepType type);

/// Every step, sorted by name. The pointers stay valid.
std::vector<const StepType*> step_types();

/// A JSON Schema of recipes with those steps, for editors.
Value recipe_schema();

}  // namespace badline
