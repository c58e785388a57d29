#include "badline/turns.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "clips/times.hpp"

namespace badline {

std::string transcript_of(std::span<const Turn> turns) {
  std::vector<const Turn*> spoken;
  for (const Turn& turn : turns) {
    if (!detail::trim(turn.text).empty()) spoken.push_back(&turn);
  }
  std::ranges::stable_sort(spoken, {}, &Turn::start);
  std::string transcript;
  for (std::size_t i = 0; i < spoken.size(); ++i) {
    if (i > 0) transcript += spoken[i]->speaker == spoken[i - 1]->speaker ? " " : " <sc> ";
    transcript += detail::trim(spoken[i]->text);
  }
  return transcript;
}

Overlap measure_overlap(std::span<const Turn> turns) {
  struct Edge {
    double time;
    int change;
    std::string_view speaker;
  };
  std::vector<Edge> edges;
  for (const Turn& turn : turns) {
    if (!(turn.end > turn.start)) continue;
    edges.insert(edges.end(), {{turn.start, 1, turn.speaker}, {turn.end, -1, turn.speaker}});
  }
  std::ranges::sort(edges, {}, &Edge::time);

  Overlap overlap;
  std::map<std::string_view, int> open_turns;
  for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
    if ((open_turns[edges[i].speaker] += edges[i].change) == 0) open_turns.erase(edges[i].speaker);
    const double span_s = edges[i + 1].time - edges[i].time;
    if (!open_turns.empty()) overlap.speech_s += span_s;
    if (open_turns.size() > 1) overlap.overlapped_s += span_s;
  }
  return overlap;
}

Value turns_field(std::span<const Turn> turns) {
  Value::List field;
  for (const Turn& turn : turns) {
    field.emplace_back(Value::Map{{"speaker", turn.speaker},
                                  {"start", detail::to_microsecond(turn.start)},
                                  {"end", detail::to_microsecond(turn.end)},
                                  {"text", turn.text}});
  }
  return field;
}

}  // namespace badline
