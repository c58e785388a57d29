// What a graph is told of a manifest's clip.
#pragma once

#include <span>
#include <string>

#include "badline/graph.hpp"
#include "badline/manifest.hpp"

namespace badline::detail {

/// It refers to the clip.
ClipKey key_of(const Recipe& recipe, const Clip& clip, std::uint64_t epoch);

/// A map of those of the clip's fields that the recipe goes by, with null for one that it lacks.
Value fields_for(const Recipe& recipe, const Clip& clip);

/// Throws UsageError if the recipe goes by a field that none of the clips has.
void require_fields(const Recipe& recipe, std::span<const Clip> clips);

/// Of those fields in every clip. Empty if the recipe goes by none.
std::string fingerprint_of_fields(const Recipe& recipe, std::span<const Clip> clips);

}  // namespace badline::detail
