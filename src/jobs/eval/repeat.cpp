#include "eval/repeat.hpp"

#include <algorithm>

#include "badline/evaluate.hpp"
#include "base/fail.hpp"

namespace badline {
namespace {

Normalizer normalizer_described(const Value& rules) {
  NormalizerOptions options{.language = rules.at("language").string(),
                            .normalize = rules.at("normalize").flag(),
                            .drop_hesitations = rules.at("drop_hesitations").flag(),
                            .spell_numbers = rules.at("spell_numbers").flag(),
                            .whisper_english = rules.at("whisper_english").flag()};
  for (const auto& [phrase, text] : rules.at("replacements").map()) {
    options.replacements.emplace_back(phrase, text.string());
  }
  return Normalizer(options);
}

void add_changed_keys(const Value& before, const Value& now, std::string_view owner,
                      std::vector<std::string>& differences) {
  for (const auto& [name, value] : before.map()) {
    const Value* current = now.find(name);
    if (current && *current == value) continue;
    differences.push_back(fmt::format("{}{} was {:.80} and is {:.80}", owner, name, value.to_text(),
                                      current ? current->to_text() : "absent"));
  }
}

}  // namespace

std::vector<Condition> repeat(const Report& earlier, EvalOptions& options) {
  options.seed = earlier.seed;
  options.epoch = earlier.epoch;
  options.assign = earlier.assign;
  options.normalizer = normalizer_described(earlier.normalizer);
  options.resamples = earlier.statistics.resamples;
  if (options.by.empty()) {
    for (const Breakdown& breakdown : earlier.breakdowns) options.by.push_back(breakdown.field);
  }
  options.like = earlier;
  std::vector<Condition> conditions;
  for (const ConditionReport& entry : earlier.conditions) {
    try {
      conditions.push_back({entry.name, Recipe(entry.recipe), entry.sweep});
    } catch (const UsageError& error) {
      detail::fail(
          "cannot repeat '{}': {}. A report names files without their folders, so they are looked "
          "for in the working folder",
          entry.name, error.what());
    }
  }
  return conditions;
}

Repetition detail::repetition_of(const Report& earlier, const Report& now) {
  Repetition found;
  for (const ConditionReport& entry : earlier.conditions) {
    if (entry.audio_fingerprint == now.condition(entry.name).audio_fingerprint) continue;
    found.other_audio.push_back(entry.name);
  }
  found.same_audio = found.other_audio.empty();
  std::vector<std::string>& differences = found.differences;
  if (earlier.data.text_fingerprint != now.data.text_fingerprint) {
    differences.emplace_back("the clips' ids or references differ");
  }
  add_changed_keys(earlier.normalizer, now.normalizer, "the normalizer's ", differences);
  if (found.same_audio) return found;

  if (earlier.data.audio_fingerprint != now.data.audio_fingerprint) {
    differences.push_back(fmt::format("the clips' files or speakers differ ({} clips, and now {})",
                                      earlier.data.clips, now.data.clips));
  }
  for (const auto& [name, bank] : earlier.banks) {
    const auto own =
        std::ranges::find(now.banks, name, [](const auto& entry) { return entry.first; });
    if (own == now.banks.end() || own->second.fingerprint == bank.fingerprint) continue;
    differences.push_back(fmt::format("the {} bank differs ({} clips, and now {})", name,
                                      bank.clips, own->second.clips));
  }
  add_changed_keys(earlier.versions, now.versions, "", differences);
  if (differences.empty()) {
    differences.emplace_back("no library or bank differs; a file that a recipe names may");
  }
  return found;
}

}  // namespace badline
