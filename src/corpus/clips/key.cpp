#include "clips/key.hpp"

#include <algorithm>

#include "audio/fingerprint.hpp"
#include "base/fail.hpp"
#include "clips/origin.hpp"
#include "graph/when.hpp"

namespace badline::detail {

ClipKey key_of(const Recipe& recipe, const Clip& clip, std::uint64_t epoch) {
  return {clip.id, epoch, clip.speaker, origin_of(clip), fields_for(recipe, clip)};
}

Value fields_for(const Recipe& recipe, const Clip& clip) {
  Value fields = Value::Map();
  if (recipe.fields().empty()) return fields;
  const ClipKey whole{.id = clip.id, .speaker = clip.speaker, .fields = clip.fields()};
  for (const std::string& name : recipe.fields()) fields[name] = field_of(whole, name);
  return fields;
}

void require_fields(const Recipe& recipe, std::span<const Clip> clips) {
  for (const std::string& name : recipe.fields()) {
    const auto has_it = [&](const Clip& clip) {
      return !fields_for(recipe, clip).at(name).is_null();
    };
    if (clips.empty() || std::ranges::any_of(clips, has_it)) continue;
    std::vector<std::string> known = {"id"};
    for (const Value row = clips[0].fields(); const auto& [field, value] : row.map()) {
      if (field != "id") known.push_back(field);
    }
    fail("a step goes by the field '{}', which no clip has; {}", name, suggest(name, known));
  }
}

std::string fingerprint_of_fields(const Recipe& recipe, std::span<const Clip> clips) {
  if (recipe.fields().empty()) return "";
  Fingerprint all;
  for (const Clip& clip : clips) all.add(fields_for(recipe, clip).to_json());
  return all.hex();
}

}  // namespace badline::detail
