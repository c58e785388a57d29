#include "graph/feature_settings.hpp"

#include <type_traits>

#include "features/masks.hpp"
#include "features/mel_plan.hpp"
#include "graph/setting.hpp"

namespace badline::detail {
namespace {

/// Reads a map of constants into an options struct, whose own defaults stand for what is left out.
class OptionReader {
 public:
  explicit OptionReader(Node map) : map_(std::move(map)) {}

  template <class Field>
  void read(Field& field, const Parameter& parameter) {
    names_.push_back(parameter.name);
    const auto node = map_.find(parameter.name);
    if (!node) return;
    const Value value = read_constant(*node, parameter);
    if constexpr (std::is_same_v<Field, std::string>) {
      field = value.string();
    } else if constexpr (std::is_same_v<Field, bool>) {
      field = value.flag();
    } else {
      field = static_cast<Field>(value.number());
    }
  }

  void read_count(int& field, const char* name, double min, double max) {
    read(field, {.name = name, .kind = Parameter::Kind::integer, .min = min, .max = max});
  }

  /// Refuses other keys, and gives a place to what the constructor finds wrong.
  template <class Made, class Options>
  Made make(const Options& options) const {
    map_.allow_only(names_);
    try {
      return Made(options);
    } catch (const UsageError& error) {
      map_.fail(error.what());
    }
  }

 private:
  Node map_;
  std::vector<std::string> names_;
};

LogMel read_log_mel(const Node& map, int sample_rate) {
  LogMelOptions options{.sample_rate = sample_rate};
  OptionReader reader(map);
  reader.read(options.style, {.name = "style", .allowed = {"nemo", "whisper", "kaldi"}});
  reader.read_count(options.mels, "mels", 1, max_mels);
  reader.read(options.edges, {.name = "edges", .allowed = {"zeros", "reflect"}});
  reader.read(options.normalize, {.name = "normalize", .kind = Parameter::Kind::flag});
  return reader.make<LogMel>(options);
}

SpecAugmentOptions read_spec_augment(const Node& map) {
  SpecAugmentOptions options;
  OptionReader reader(map);
  reader.read_count(options.freq_masks, "freq_masks", 0, max_masks);
  reader.read_count(options.freq_width, "freq_width", 0, max_feature_rows);
  reader.read_count(options.time_masks, "time_masks", 0, max_masks);
  reader.read(options.time_width, {.name = "time_width", .min = 0, .max = max_mask_frames});
  reader.read_count(options.time_warp, "time_warp", 0, max_mask_frames);
  reader.read(options.fill, {.name = "fill", .allowed = {"zero", "mean"}});
  return reader.make<SpecAugment>(options).options();
}

}  // namespace

FeatureSettings read_features(const Node& map, int sample_rate) {
  map.allow_only({"log_mel", "spec_augment"});
  FeatureSettings settings{read_log_mel(map.at("log_mel"), sample_rate)};
  if (const auto masks = map.find("spec_augment"))
    settings.spec_augment = read_spec_augment(*masks);
  return settings;
}

}  // namespace badline::detail
