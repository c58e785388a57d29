#include "graph/feature_settings.hpp"

#include "badline/error.hpp"
#include "base/json_fields.hpp"
#include "graph/declarations.hpp"
#include "graph/setting.hpp"

namespace badline::detail {

FeatureSettings read_features(const Node& map, int sample_rate) {
  map.allow_only(parameter_names(features_key().members));
  Value given;
  draw_settings(read_settings(map, features_key().members), 0, given);
  const char* group = "log_mel";
  // An option's own default stands for what is left out.
  const auto take = [&](const char* name, auto& field) {
    if (const Value* value = given.at(group).find(name)) read_json(*value, field);
  };
  LogMelOptions mel{.sample_rate = sample_rate};
  take("style", mel.style);
  take("mels", mel.mels);
  take("edges", mel.edges);
  take("normalize", mel.normalize);
  try {
    const LogMel log_mel(mel);
    if (!given.find(group = "spec_augment")) return {log_mel};
    SpecAugmentOptions masks;
    take("freq_masks", masks.freq_masks);
    take("freq_width", masks.freq_width);
    take("time_masks", masks.time_masks);
    take("time_width", masks.time_width);
    take("time_warp", masks.time_warp);
    take("fill", masks.fill);
    return {log_mel, SpecAugment(masks).options()};
  } catch (const UsageError& error) {
    map.at(group).fail(error.what());
  }
}

}  // namespace badline::detail
