#include "graph/declarations.hpp"

#include <algorithm>

#include "features/masks.hpp"
#include "features/mel_plan.hpp"

namespace badline::detail {
namespace {

/// Makes a parameter and its members constants that may be left out.
Parameter as_option(Parameter parameter) {
  parameter.drawn = false;
  parameter.optional = true;
  for (Parameter& member : parameter.members) member = as_option(member);
  return parameter;
}

Parameter staged(Parameter parameter) {
  parameter.by_epoch = true;
  return as_option(std::move(parameter));
}

Parameter whole(const char* name, double min, double max) {
  return {.name = name, .kind = Parameter::Kind::integer, .min = min, .max = max};
}

Parameter words(const char* name, Value::List allowed) {
  return {.name = name, .kind = Parameter::Kind::text, .allowed = std::move(allowed)};
}

Parameter group(const char* name, std::vector<Parameter> members) {
  return {.name = name, .kind = Parameter::Kind::group, .members = std::move(members)};
}

}  // namespace

const std::vector<Parameter>& common_keys() {
  static const std::vector<Parameter> keys = {
      staged({.name = "p", .help = "The chance that it runs.", .min = 0, .max = 1}),
      staged({.name = "weight", .help = "Its odds in one_of or some_of.", .min = 0, .max = 1e12}),
      as_option({.name = "name", .help = "Keys its draws.", .kind = Parameter::Kind::text}),
      as_option({.name = "when",
                 .help = "Runs it only on clips whose fields have these values.",
                 .kind = Parameter::Kind::fields}),
      as_option(
          {.name = "if_bank",
           .help = "Leaves it out, and does not fail, where a bank that it reads is not given.",
           .kind = Parameter::Kind::flag})};
  return keys;
}

const Parameter& common_key(std::string_view name) {
  return *std::ranges::find(common_keys(), name, &Parameter::name);
}

const std::vector<StepType>& containers() {
  static const std::vector<StepType> types = {
      {"chain", "Runs all of its steps."},
      {"one_of", "Runs one of its steps, by weight."},
      {"some_of",
       "Runs several of its steps, by weight, in the order written.",
       {{.name = "count", .help = "How many.", .kind = Parameter::Kind::integer, .min = 0}}},
      {"recipe",
       "Runs the steps of another recipe, which keep their own draws.",
       {as_option({.name = "from",
                   .help = "A preset or a file, in place of steps.",
                   .kind = Parameter::Kind::text})}}};
  return types;
}

const StepType* find_container(std::string_view name) {
  const auto found = std::ranges::find(containers(), name, &StepType::name);
  return found == containers().end() ? nullptr : &*found;
}

bool needs_steps(const StepType& type) { return !type.apply && type.name != "recipe"; }

Parameter sample_rate_key() { return as_option(whole("sample_rate", 8000, 192000)); }

const Parameter& features_key() {
  static const Parameter key = [] {
    Parameter features = as_option(
        group("features",
              {group("log_mel", {words("style", {"nemo", "whisper", "kaldi"}),
                                 whole("mels", 1, max_mels),
                                 words("edges", {"zeros", "reflect"}),
                                 {.name = "normalize", .kind = Parameter::Kind::flag}}),
               group("spec_augment", {whole("freq_masks", 0, max_masks),
                                      whole("freq_width", 0, max_feature_rows),
                                      whole("time_masks", 0, max_masks),
                                      {.name = "time_width", .min = 0, .max = max_mask_frames},
                                      whole("time_warp", 0, max_mask_frames),
                                      words("fill", {"zero", "mean"})})}));
    features.members[0].optional = false;
    return features;
  }();
  return key;
}

}  // namespace badline::detail
