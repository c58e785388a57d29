#include <algorithm>

#include "badline/augment.hpp"
#include "corpus/layouts/readers.hpp"
#include "corpus/times.hpp"

namespace badline {
namespace {
using detail::to_microsecond;

class TimeMover {
 public:
  TimeMover(const Trace& trace, double duration_s) : trace_(trace), duration_s_(duration_s) {}

  /// Moves every timed item below a field's value: words, turns, or words inside turns.
  void move_within(Value& value) const {
    if (value.is_list()) {
      for (Value& item : value.list()) {
        if (item.is_map()) move_item(item);
        move_within(item);
      }
    } else if (value.is_map()) {
      for (auto& entry : value.map()) move_within(entry.second);
    }
  }

 private:
  static Value* number_at(Value& item, const std::string& key) {
    Value* value = item.find(key);
    return value && value->is_number() ? value : nullptr;
  }

  double moved(double seconds) const {
    return std::clamp(to_microsecond(trace_.map_time(seconds)), 0.0, duration_s_);
  }

  void move_item(Value& item) const {
    for (const std::string suffix : {"", "_time", "_s"}) {
      if (Value* end = number_at(item, "end" + suffix)) *end = moved(end->number());
      Value* start = number_at(item, "start" + suffix);
      if (!start) continue;
      const double old_start = start->number();
      *start = moved(old_start);
      if (Value* duration = number_at(item, suffix == "_s" ? "duration_s" : "duration")) {
        *duration = to_microsecond(moved(old_start + duration->number()) - start->number());
      }
    }
  }

  const Trace& trace_;
  double duration_s_;
};

}  // namespace

Value degraded_fields(const Clip& clip, const Output& output) {
  Value fields = clip.fields();
  const double duration_s = static_cast<double>(output.audio.size()) / output.sample_rate;
  if (const Value* earlier = fields.find("trace")) {
    Value kept = *earlier;
    Value& history = fields["earlier_traces"];
    if (!history.is_list()) history = Value::List();
    history.list().push_back(std::move(kept));
  }
  if (output.trace.map_time(0) != 0 || output.trace.map_time(1) != 1) {
    const TimeMover mover(output.trace, duration_s);
    for (auto& [key, value] : fields.map()) {
      if (key != "earlier_traces" && key != "traces") mover.move_within(value);
    }
  }
  // The new audio is a mono file of its own.
  for (const char* key :
       {detail::channel_field, detail::recording_samples_field, detail::recording_channels_field}) {
    fields.erase(key);
  }
  const Value::Map updates = {{"offset", 0},
                              {"sample_rate", output.sample_rate},
                              {"sampling_rate", output.sample_rate},
                              {"num_samples", output.audio.size()}};
  for (const auto& [key, value] : updates) {
    if (fields.find(key)) fields[key] = value;
  }
  if (const Value* id = fields.find("id"); !id || id->to_text() != clip.id) fields["id"] = clip.id;
  fields["duration"] = duration_s;
  fields["trace"] = output.trace.steps;
  return fields;
}

}  // namespace badline
