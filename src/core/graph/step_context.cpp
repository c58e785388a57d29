#include <algorithm>

#include "badline/samples.hpp"
#include "badline/step.hpp"
#include "base/fail.hpp"
#include "dsp/levels.hpp"
#include "graph/clip_run.hpp"
#include "graph/pipeline.hpp"
#include "graph/plan.hpp"

namespace badline {
namespace {

const detail::Setting* find_setting(const std::vector<detail::Setting>& settings,
                                    std::string_view name) {
  for (const detail::Setting& setting : settings) {
    if (setting.name == name) return &setting;
  }
  return nullptr;
}

class EffectKernel : public Kernel {
 public:
  explicit EffectKernel(std::function<void(std::span<float>)> effect)
      : effect_(std::move(effect)) {}
  void process(std::span<float> samples) override { effect_(samples); }

 private:
  std::function<void(std::span<float>)> effect_;
};

void refuse_if_live(const StepContext& step) {
  if (!step.is_live()) return;
  detail::fail("the step '{}' edits the clip, and a stream has none; have it call run instead",
               step.text("type"));
}

}  // namespace

const detail::Setting& StepSetup::setting(std::string_view name) const {
  const detail::Setting* found = find_setting(settings_, name);
  if (!found) detail::fail("'{}' is missing", name);
  return *found;
}

bool StepSetup::is_replay() const { return around_.is_replay; }

int StepSetup::sample_rate() const { return around_.sample_rate; }

bool StepSetup::may_follow(std::string_view type) const {
  return around_.earlier_types.contains(type);
}

bool StepSetup::has(std::string_view name) const { return find_setting(settings_, name); }

double StepSetup::lowest(std::string_view name) const {
  return std::ranges::min(setting(name).values, {}, &Value::number).number();
}

double StepSetup::highest(std::string_view name) const {
  return std::ranges::max(setting(name).values, {}, &Value::number).number();
}

bool StepSetup::may_be(std::string_view name, const Value& value) const {
  return has(name) && std::ranges::count(setting(name).values, value) > 0;
}

const Value::List& StepSetup::values(std::string_view name) const { return setting(name).values; }

StepSetup StepSetup::group(std::string_view name) const { return {setting(name).members, around_}; }

void StepSetup::needs_bank(std::string_view bank) const {
  const GraphOptions none;
  detail::bank_named(none, bank);  // Refuses an unknown name.
  for (const Value& name : has("bank") ? values("bank") : Value::List{""}) {
    around_.needed_banks.push_back({std::string(bank), name.to_text()});
  }
}

void StepContext::record_time_map(double scale, double shift_s) {
  if (scale != 1) record("time_scale", scale);
  if (shift_s != 0) record("time_shift_s", shift_s);
}

void StepContext::record(const Value::Map& fields) {
  for (const auto& [name, value] : fields) record(name, value);
}

void StepContext::run(const KernelFactory& make, int sample_rate) {
  const int rate = sample_rate == 0 ? this->sample_rate() : sample_rate;
  check_sample_rate(rate);
  if (is_live()) {
    append({detail::stage_of(make()), rate});
    run_.deferred.emplace_back(make(), rate);
    return;
  }
  const std::unique_ptr<Kernel> kernel = make();
  detail::run_aligned(*kernel, run_.samples_at(rate));
  record(kernel->measurements());
}

void StepContext::run(const std::function<void(std::span<float>)>& effect) {
  run([&] { return std::make_unique<EffectKernel>(effect); });
}

bool StepContext::is_live() const { return run_.stream != nullptr; }

void StepContext::append(detail::Link&& link) {
  run_.stream->append(std::move(link), run_.trace.steps.size());
}

std::vector<float>& StepContext::samples() {
  refuse_if_live(*this);
  return run_.samples_at(sample_rate());
}

std::span<const float> StepContext::view(int sample_rate) {
  run_.step_has_looked = true;
  if (sample_rate == 0) return run_.view();
  check_sample_rate(sample_rate);
  return run_.samples_at(sample_rate);
}

void StepContext::replace(std::vector<float> samples) {
  refuse_if_live(*this);
  run_.replace(std::move(samples));
}

int StepContext::sample_rate() const { return run_.graph.sample_rate(); }

std::span<float> StepContext::samples_at(int sample_rate) {
  refuse_if_live(*this);
  check_sample_rate(sample_rate);
  return run_.samples_at(sample_rate);
}

const Trace& StepContext::earlier() const { return run_.trace; }

std::pair<double, double> StepContext::speech_s() const {
  // The weakest consonants lie about 30 dB under their own words, which may be quiet ones.
  const double quietest = detail::signal_power(run_.input) * detail::db_to_power(-50);
  const auto [start_s, end_s] = detail::locate_speech(run_.input, run_.input_rate, quietest);
  return {run_.trace.map_time(start_s), run_.trace.map_time(end_s)};
}

const Bank& StepContext::bank(std::string_view name) const {
  const Bank& bank = detail::bank_named(run_.graph.options(), name);
  if (bank.empty()) detail::fail("the graph has no {} bank: pass {}", name, detail::option(name));
  return bank;
}

Random& StepContext::random() {
  if (!random_) {
    // 48 bits survive any JSON reader, and any data frame that turns them into floats.
    if (!has("seed")) record("seed", derive_seed(seed_, "seed") >> 16);
    random_.emplace(values_.at("seed").integer());
  }
  return *random_;
}

std::string_view DrawContext::id() const { return run_.key.id; }
std::string_view DrawContext::speaker() const { return run_.key.speaker; }

Origin DrawContext::origin() const {
  Origin origin = run_.key.origin;
  origin.recordings.emplace_back(run_.key.id);
  if (!run_.key.speaker.empty()) origin.speakers.emplace_back(run_.key.speaker);
  return origin;
}

std::span<const float> DrawContext::input() const { return run_.input; }
int DrawContext::input_rate() const { return run_.input_rate; }

}  // namespace badline
