#pragma once

#include <string>
#include <vector>

#include "badline/graph.hpp"
#include "graph/document.hpp"

namespace badline::detail {

/// What a step's `when` asks of one field of the clip.
struct FieldTest {
  std::string field;
  Value::List one_of;  ///< If empty, the field must be a number from `min` to `max`.
  double min = 0;
  double max = 0;
  bool negated = false;

  /// Throws UsageError unless the clip's fields name this one, if only as null.
  bool holds(const ClipKey& key, double duration_s) const;
};

std::vector<FieldTest> read_when(const Node& when);

/// Whether a graph knows this field of any clip, with no row: its id or its duration.
bool every_clip_has(std::string_view field);

/// The clip's id, its speaker, or else a field of its row. Null if it has none.
Value field_of(const ClipKey& key, std::string_view name);

}  // namespace badline::detail
