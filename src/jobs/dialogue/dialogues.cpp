#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "augment/clip_writer.hpp"
#include "badline/dialogue.hpp"
#include "badline/random.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "clips/key.hpp"
#include "dialogue/mix.hpp"
#include "dsp/levels.hpp"
#include "graph/plan.hpp"
#include "tools/shared.hpp"

namespace badline {
namespace {
using detail::fail;
using detail::Utterance;

void check_dialogue_option(const char* name, double value, double min, double max) {
  if (value >= min && value <= max) return;
  fail("{} is {}, and must be from {} to {}", name, value, min, max);
}

/// A side is silent while the others speak, so its mean power says little of its speech.
void measure_snr_by_speech(Value& node) {
  if (node.is_list()) std::ranges::for_each(node.list(), measure_snr_by_speech);
  if (!node.is_map()) return;
  std::set<std::string> keys;
  const StepType* type = nullptr;
  for (auto& [key, value] : node.map()) {
    const std::string& name = *keys.insert(detail::ascii_lower(key)).first;
    if (name == "type") type = detail::find_step_type(detail::ascii_lower(value.to_text()));
    if (name == "steps") measure_snr_by_speech(value);
  }
  const std::string name = "snr_reference";
  if (type && std::ranges::count(type->parameters, name, &Parameter::name) > 0 &&
      !keys.contains(name)) {
    node[name] = "active";
  }
}

DialogueOptions checked_dialogue_options(DialogueOptions options) {
  check_dialogue_option("the count", static_cast<double>(options.count), 0, 1e7);
  check_dialogue_option("the duration", options.duration_s, 1, 1800);
  check_dialogue_option("the number of speakers", options.speakers, 2, 32);
  check_dialogue_option("the overlap", options.overlap, 0, 0.5);
  check_dialogue_option("the shortest pause", options.min_pause_s, 0, 60);
  check_dialogue_option("the longest pause", options.max_pause_s, options.min_pause_s, 60);
  if (std::ssize(options.graphs) > options.speakers) {
    fail("there are {} recipes for {} speakers", options.graphs.size(), options.speakers);
  }
  if (options.sample_rate == 0) {
    options.sample_rate = options.graphs.empty() ? 16000 : options.graphs[0].sample_rate();
  }
  check_dialogue_option("the sample rate", options.sample_rate, 8000, 192000);
  for (Graph& graph : options.graphs) {
    Value definition = graph.recipe().definition();
    measure_snr_by_speech(definition);
    graph = Graph(Recipe(definition), graph.options());
    if (graph.sample_rate() == options.sample_rate) continue;
    fail("a recipe has a sample_rate of {}, and the conversations have {}", graph.sample_rate(),
         options.sample_rate);
  }
  return options;
}

void check_speakers(std::span<const Clip> clips, std::size_t needed) {
  std::set<std::string_view> speakers;
  for (const Clip& clip : clips) {
    if (clip.speaker.empty()) {
      fail(
          "the clip '{}' has no speaker; conversations need a manifest with a 'speaker' in each "
          "row",
          clip.id);
    }
    speakers.insert(clip.speaker);
  }
  if (speakers.size() < needed) {
    fail("a conversation needs {} speakers, and the input has {}", needed, speakers.size());
  }
}

void time_utterance(Utterance& utterance, const Audio& audio) {
  const double level = detail::measure_active_speech(audio.samples, audio.sample_rate).power;
  const auto [start_s, end_s] =
      detail::locate_speech(audio.samples, audio.sample_rate, level * detail::db_to_power(-25));
  if (end_s == 0) fail<AudioError>("it is silent");
  utterance.speech_start_s = start_s;
  // In whole samples, so that no rounding error moves a turn.
  utterance.speech_s = std::round((end_s - start_s) * audio.sample_rate) / audio.sample_rate;
}

std::string dialogue_id(std::size_t index) { return fmt::format("dialogue-{:06}", index); }

}  // namespace

struct Dialogues::State {
  void read_utterances() {
    for (const Clip& clip : clips) utterances.push_back({&clip});
    const auto time = [&](std::size_t i, const Audio& audio) {
      time_utterance(utterances[i], audio);
    };
    failures = detail::load_each(clips, options.threads, std::exchange(options.progress, {}), time);
    std::erase_if(utterances, [](const Utterance& each) { return each.speech_s == 0; });
  }

  void deal() {
    const std::uint64_t seed = clip_seed(options.seed, "dialogues", options.epoch);
    // Short conversations are left out, unless the clips make no others.
    double shortest_s = 0.8 * options.duration_s;
    constexpr int tries = 8;
    int fruitless = 0;
    for (std::uint64_t round = 0; scripts.size() < std::max<std::size_t>(options.count, 1);
         ++round) {
      const auto dealt =
          detail::deal_scripts(utterances, options, shortest_s, derive_seed(seed, round));
      scripts.insert(scripts.end(), dealt.begin(), dealt.end());
      if (!scripts.empty() || ++fruitless < tries) continue;
      if (shortest_s == 0) refuse();
      shortest_s = 0;
      fruitless = 0;
    }
    if (options.count > 0) scripts.resize(options.count);
  }

  [[noreturn]] void refuse() const {
    fail(
        "these clips make no conversation of {} speakers within {} s with an overlap of {}; allow "
        "a longer duration or less overlap{}",
        options.speakers, options.duration_s, options.overlap,
        failures.empty() ? ""
                         : fmt::format(" ({} clips failed, such as '{}': {})", failures.size(),
                                       failures[0].id, failures[0].cause));
  }

  void list_unused() {
    std::vector<bool> used(utterances.size());
    for (const detail::Script& script : scripts) {
      for (const std::size_t index : script.utterances) used[index] = true;
    }
    for (std::size_t i = 0; i < used.size(); ++i) {
      if (!used[i]) unused.push_back(utterances[i].clip->id);
    }
  }

  DialogueOptions options;
  std::vector<Clip> clips;  ///< Sorted by id.
  std::vector<Utterance> utterances;
  std::vector<detail::Script> scripts;
  std::vector<ClipFailure> failures;
  std::vector<std::string> unused;
};

Dialogues::Dialogues(std::span<const Clip> clips, DialogueOptions options) {
  auto state = std::make_shared<State>();
  state->options = checked_dialogue_options(std::move(options));
  check_speakers(clips, state->options.speakers);
  detail::check_distinct_ids(clips);
  for (const Graph& graph : state->options.graphs) detail::require_fields(graph.recipe(), clips);
  state->clips.assign(clips.begin(), clips.end());
  detail::sort_by_id(state->clips);
  state->read_utterances();
  state->deal();
  state->list_unused();
  state_ = std::move(state);
}

std::size_t Dialogues::size() const { return state_->scripts.size(); }
const std::vector<ClipFailure>& Dialogues::failures() const { return state_->failures; }
const std::vector<std::string>& Dialogues::unused() const { return state_->unused; }

Dialogue Dialogues::operator[](std::size_t index) const {
  if (index >= size()) fail("there is no conversation {}; there are {}, from 0", index, size());
  return detail::mix_dialogue(dialogue_id(index), state_->scripts[index], state_->utterances,
                              state_->options);
}

AugmentSummary Dialogues::write(const std::filesystem::path& folder,
                                const AugmentOptions& options) const {
  const DialogueOptions& given = state_->options;
  detail::CorpusJob job{.inputs = state_->clips, .graphs = given.graphs};
  job.settings = Value::Map{{"seed for the turns", given.seed},
                            {"epoch", given.epoch},
                            {"count", given.count},
                            {"duration", given.duration_s},
                            {"number of speakers", given.speakers},
                            {"overlap", given.overlap},
                            {"pause", Value::List{given.min_pause_s, given.max_pause_s}},
                            {"sample rate", given.sample_rate}};
  std::vector<Clip> outputs(size());
  for (std::size_t i = 0; i < size(); ++i) outputs[i].id = dialogue_id(i);
  job.outputs = outputs;
  const auto make = [&](const Clip& output) {
    Dialogue dialogue = (*this)[&output - outputs.data()];
    return detail::MadeClip{std::move(dialogue.audio), std::move(dialogue.fields)};
  };
  const auto write_own = [&](std::span<const Clip> own) {
    return detail::write_made_clips(make, own, folder, options);
  };
  return detail::write_corpus(write_own, job, folder, options);
}

}  // namespace badline
