#include "dialogue/mix.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "clips/key.hpp"
#include "clips/origin.hpp"
#include "dialogue/timing.hpp"
#include "dsp/levels.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

/// One speaker's track. It is degraded whole, so its room, noise and codec run on between turns.
struct DialogueSide {
  std::string speaker;
  /// Its graph moves what is at t seconds to t * scale + shift_s.
  double scale = 1;
  double shift_s = 0;
  Trace trace;
};

struct DialoguePart {
  const Utterance* utterance;
  std::vector<float> samples;
  std::size_t side;
  std::size_t position = 0;  ///< In its side's track.
};

class DialogueMixer {
 public:
  DialogueMixer(std::string id, const Script& script, std::span<const Utterance> utterances,
                const DialogueOptions& options)
      : id_(std::move(id)),
        options_(options),
        rate_(options.sample_rate),
        timing_seed_(script.timing_seed) {
    for (const std::size_t index : script.utterances) {
      const Clip& clip = *utterances[index].clip;
      const std::size_t side =
          std::ranges::find(sides_, clip.speaker, &DialogueSide::speaker) - sides_.begin();
      if (side == sides_.size()) sides_.push_back({clip.speaker});
      origin_.add(origin_of(clip));
      Audio audio = load(clip);
      if (audio.sample_rate != rate_)
        audio.samples = badline::resample(audio.samples, audio.sample_rate, rate_);
      parts_.push_back({&utterances[index], std::move(audio.samples), side});
    }
  }

  Dialogue mix() {
    // How a graph moves time is known only once it has run, so it runs again on turns that allow
    // for that. A `shift` to earlier goes further each time that it finds more silence to cut.
    std::vector<float> audio = mix_sides();
    for (int pass = 0; adopt_time_maps(pass == 0); ++pass) {
      if (pass == 100)
        fail<AudioError>("its recipes move time differently each time that they run");
      audio = mix_sides();
    }
    const double gain_db = fit_full_scale(audio);
    Dialogue dialogue{id_, {std::move(audio), rate_}};
    describe(dialogue);
    if (gain_db != 0) dialogue.fields["headroom_gain_db"] = gain_db;
    return dialogue;
  }

 private:
  /// Where a moment of a part's clip is heard in the conversation.
  double heard_at_s(const DialoguePart& part, double clip_s) const {
    const DialogueSide& side = sides_[part.side];
    return (static_cast<double>(part.position) / rate_ + clip_s) * side.scale + side.shift_s;
  }
  double clip_end_s(const DialoguePart& part) const {
    return heard_at_s(part, static_cast<double>(part.samples.size()) / rate_);
  }

  /// Turns are timed by their speech. The quiet around it comes along, so nothing is cut off.
  double place_parts() {
    std::vector<double> lengths_s;
    lengths_s.reserve(parts_.size());
    for (const DialoguePart& part : parts_)
      lengths_s.push_back(part.utterance->speech_s * sides_[part.side].scale);
    const auto starts_s = time_turns(lengths_s, options_, timing_seed_);
    if (!starts_s) {
      fail<AudioError>("the recipes make its turns too uneven for an overlap of {}",
                       options_.overlap);
    }
    const auto clip_start_s = [&](std::size_t i) {
      return (*starts_s)[i] - parts_[i].utterance->speech_start_s * sides_[parts_[i].side].scale;
    };
    double lead_s = 0;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      // `shift` leaves some silence before the speech.
      const double shift_s = sides_[parts_[i].side].shift_s;
      lead_s = std::max(lead_s, (shift_s < 0 ? 0.2 : shift_s) - clip_start_s(i));
    }
    double duration_s = 0;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      const DialogueSide& side = sides_[parts_[i].side];
      parts_[i].position =
          std::llround((lead_s + clip_start_s(i) - side.shift_s) / side.scale * rate_);
      duration_s = std::max(duration_s, clip_end_s(parts_[i]));
    }
    return duration_s;
  }

  /// A side is degraded as a whole, so its clips must agree in what the recipe goes by.
  Value fields_of_side(const Recipe& recipe, std::size_t side) const {
    Value shared;
    for (const DialoguePart& part : parts_) {
      if (part.side != side) continue;
      Value own = fields_for(recipe, *part.utterance->clip);
      if (!shared.is_null() && own != shared) {
        fail<AudioError>("the clips of '{}' differ in a field that the recipe goes by: {} and {}",
                         sides_[side].speaker, shared.to_json(), own.to_json());
      }
      shared = std::move(own);
    }
    return shared;
  }

  std::vector<float> mix_sides() {
    const double duration_s = place_parts();
    std::vector<float> audio(std::llround(duration_s * rate_));
    for (std::size_t i = 0; i < sides_.size(); ++i) {
      DialogueSide& side = sides_[i];
      std::vector<float> track(
          std::llround((duration_s + std::abs(side.shift_s)) / side.scale * rate_) + 1);
      for (const DialoguePart& part : parts_) {
        if (part.side == i) add_scaled(std::span(track).subspan(part.position), part.samples, 1);
      }
      if (!options_.graphs.empty()) {
        const Graph& graph = options_.graphs[i % options_.graphs.size()];
        Output output = graph(track, rate_,
                              {id_ + "/" + side.speaker, options_.epoch, side.speaker, origin_,
                               fields_of_side(graph.recipe(), i)});
        track = std::move(output.audio);
        side.trace = std::move(output.trace);
      }
      track.resize(audio.size());
      add_scaled(audio, track, 1);
    }
    return audio;
  }

  /// Whether any graph moved time otherwise than was allowed for.
  bool adopt_time_maps(bool exactly) {
    const auto is_new = [&](const DialogueSide& side) {
      const double shift_s = side.trace.map_time(0);
      return exactly ? shift_s != 0 || side.trace.map_time(1) != 1
                     : std::abs(shift_s - side.shift_s) > 1e-3;
    };
    if (std::ranges::none_of(sides_, is_new)) return false;
    for (DialogueSide& side : sides_) {
      side.shift_s = side.trace.map_time(0);
      side.scale = side.trace.map_time(1) - side.shift_s;
    }
    return true;
  }

  void describe(Dialogue& dialogue) const {
    const double duration_s = dialogue.audio.duration_s();
    const auto within = [&](double time_s) {
      return std::clamp(std::round(time_s * 1e6) / 1e6, 0.0, duration_s);
    };
    bool all_have_text = true;
    Value::List sources;
    for (const DialoguePart& part : parts_) {
      const Utterance& said = *part.utterance;
      all_have_text &= said.clip->text.has_value();
      dialogue.turns.push_back({said.clip->speaker, within(heard_at_s(part, said.speech_start_s)),
                                within(heard_at_s(part, said.speech_start_s + said.speech_s)),
                                said.clip->text.value_or("")});
      sources.emplace_back(Value::Map{{"id", said.clip->id},
                                      {"start", within(heard_at_s(part, 0))},
                                      {"end", within(clip_end_s(part))}});
    }
    Value& row = dialogue.fields;
    row = Value::Map{{"id", id_}, {"duration", duration_s}};
    // A transcript that lacked one turn would be a false label.
    if (all_have_text) row["text"] = transcript_of(dialogue.turns);
    row["turns"] = turns_field(dialogue.turns);
    row["overlap"] = std::round(measure_overlap(dialogue.turns).share() * 1e4) / 1e4;
    row["sources"] = std::move(sources);
    if (options_.graphs.empty()) return;
    Value::List traces;
    for (const DialogueSide& side : sides_) {
      traces.emplace_back(Value::Map{{"speaker", side.speaker}, {"trace", side.trace.steps}});
    }
    row["traces"] = std::move(traces);
  }

  std::string id_;
  const DialogueOptions& options_;
  int rate_;
  std::uint64_t timing_seed_;
  Origin origin_;  ///< Of all who take part.
  std::vector<DialogueSide> sides_;
  std::vector<DialoguePart> parts_;
};

}  // namespace

Dialogue mix_dialogue(const std::string& id, const Script& script,
                      std::span<const Utterance> utterances, const DialogueOptions& options) {
  return DialogueMixer(id, script, utterances, options).mix();
}

}  // namespace badline::detail
