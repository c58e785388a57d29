#include "corpus/times.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace badline::detail {

std::vector<Turn> turns_in(const Value& fields, const Clip& clip) {
  std::vector<Turn> turns;
  const Value* listed = fields.find("turns");
  if (!listed || !listed->is_list()) return turns;
  try {
    for (const Value& item : listed->list()) {
      const auto words = [&](const char* key) {
        const Value* value = item.find(key);
        return value && !value->is_null() ? value->to_text() : "";
      };
      const Turn& turn = turns.emplace_back(Turn{words("speaker"), item.at("start").number(),
                                                 item.at("end").number(), words("text")});
      if (turn.end < turn.start || turn.start < -max_time_s || turn.end > max_time_s) {
        fail("one runs from {} to {} s", turn.start, turn.end);
      }
    }
  } catch (const UsageError& error) {
    fail("the turns of '{}' must each have a start and a later end: {}", clip.id, error.what());
  }
  return turns;
}

void set_turns(Value& fields, std::span<const Turn> turns) {
  fields["text"] = transcript_of(turns);
  const std::string& first = turns.front().speaker;
  if (!first.empty() && std::ranges::count(turns, first, &Turn::speaker) == std::ssize(turns)) {
    fields["speaker"] = first;
  }
  fields["turns"] = turns_field(turns);
}

}  // namespace badline::detail
