#include "augment/clip_writer.hpp"
#include "clips/time_names.hpp"
#include "clips/times.hpp"
#include "read/readers.hpp"

namespace badline {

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
    const detail::TimeMap moved = detail::times_after(output.trace, duration_s);
    for (auto& [key, value] : fields.map()) {
      if (key != "earlier_traces" && key != "traces")
        detail::move_times(value, moved, key, duration_s);
    }
  }
  // The new audio is a mono file of its own.
  fields.erase(detail::channel_field.standard());
  fields.erase(detail::recording_samples_field);
  fields.erase(detail::recording_channels_field);
  fields.erase(detail::clean_field);  // It was the partner of the old audio.
  const Value::Map updates = {{"offset", 0},
                              {"sample_rate", output.sample_rate},
                              {"sampling_rate", output.sample_rate},
                              {"num_samples", output.audio.size()}};
  for (const auto& [key, value] : updates) {
    if (fields.find(key)) fields[key] = value;
  }
  for (auto& [key, value] : fields.map()) {
    using detail::TimeName, detail::TimeUnit;
    const auto name = detail::time_named(key);
    if (!name || name->unit == TimeUnit::unstated || name->unit == TimeUnit::frames) continue;
    if (name->role == TimeName::offset) value = 0;
    if (name->role != TimeName::duration) continue;
    value = name->unit == TimeUnit::seconds   ? Value(duration_s)
            : name->unit == TimeUnit::samples ? Value(output.audio.size())
                                              : Value(std::llround(duration_s * 1000));
  }
  if (const Value* id = fields.find("id"); !id || id->to_text() != clip.id) fields["id"] = clip.id;
  fields["duration"] = duration_s;
  fields["trace"] = output.trace.steps;
  return fields;
}

}  // namespace badline
