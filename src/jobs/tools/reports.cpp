// The JSON of each tool's report.
#include "badline/corpus_tools.hpp"
#include "base/json_fields.hpp"

namespace badline {
namespace detail {

void json_fields(auto& field, ClipFailure& self) {
  field("id", self.id);
  field("path", self.path);
  field("cause", self.cause);
}

void json_fields(auto& field, SplitReport::Part& self) {
  field("clips", self.clips);
  field("hours", self.hours);
  field("values", self.values);
  field.if_set("asked_hours", self.asked_hours);
}

void json_fields(auto& field, SplitReport& self) {
  field("by", self.by);
  field("seed", self.seed);
  if (self.dialogues) {
    field("dialogues", self.dialogues == DialogueRule::primary ? "primary" : "strict");
    field("hours_kept", Value::Map{{"strict", json_of(self.strict_hours)},
                                   {"primary", json_of(self.primary_hours)}});
  }
  Value::Map parts;
  for (const SplitReport::Part& part : self.parts) parts.emplace_back(part.name, json_of(part));
  field("parts", parts);
}

void json_fields(auto& field, CheckReport::SharedValue& self) {
  field("value", self.value);
  field("clips", self.clips);
}

void json_fields(auto& field, CheckReport::Place& self) {
  field("split", self.split);
  field("id", self.id);
}

void json_fields(auto& field, CheckReport::SharedAudio& self) {
  field("kind", self.identical ? "identical" : "overlapping");
  field("clips", self.clips);
}

void json_fields(auto& field, CheckReport& self) {
  field("by", self.by);
  field("opened_audio", self.opened_audio);
  field("clips_without_value", self.clips_without_value);
  field("shared_values", self.shared_values);
  field("unreadable", self.unreadable);
  field("shared_audio", self.shared_audio);
  field("clean", self.clean());
}

void json_fields(auto& field, SampleReport::Share& self) {
  field("clips", self.clips);
  field("hours", self.hours);
  field.if_set("asked_clips", self.asked_clips);
  field.if_set("asked_hours", self.asked_hours);
}

void json_fields(auto& field, SampleReport::Stratum& self) {
  field("values", self.values);
  json_fields(field, self.share);
  field("available_clips", self.available_clips);
  field("short", self.share.is_short);
  field("capped", self.capped);
}

void json_fields(auto& field, SampleReport& self) {
  json_fields(field, self.total);
  field("short", self.total.is_short);
  field("strata", self.strata);
}

void json_fields(auto& field, SegmentReport& self) {
  field("clips", self.clips);
  field("hours", self.hours);
  field("too_long", self.too_long);
  field("cut_without_text", self.cut_without_text);
  field("unreadable", self.unreadable);
}

void json_fields(auto& field, FilterReport::Size& self) {
  field("clips", self.clips);
  field("hours", self.hours);
}

void json_fields(auto& field, FilterReport::Group& self) {
  field("value", self.value);
  field("median_cer", self.median_cer);
  field("clips", self.clips);
}

void json_fields(auto& field, FilterReport& self) {
  field("kept", self.kept);
  field("dropped", self.dropped);
  field("reasons", self.reasons);
  field("by", self.by);
  field("dropped_groups", self.dropped_groups);
}

void json_fields(auto& field, StatsReport::Group& self) {
  if (!self.values.empty()) field("values", self.values);
  field("clips", self.clips);
  field("hours", self.hours);
  field("speakers", self.speakers);
  field("words", self.words);
  field("overlap_hours", self.overlap_hours);
  field("speaker_changes", self.speaker_changes);
  field("clips_without_duration", self.clips_without_duration);
}

void json_fields(auto& field, StatsReport& self) {
  field("total", self.total);
  field("groups", self.groups);
  field("opened_audio", self.opened_audio);
  field("unreadable", self.unreadable);
}

}  // namespace detail

Value SplitReport::to_value() const { return detail::json_of(*this); }
Value CheckReport::to_value() const { return detail::json_of(*this); }
Value SampleReport::to_value() const { return detail::json_of(*this); }
Value SegmentReport::to_value() const { return detail::json_of(*this); }
Value FilterReport::to_value() const { return detail::json_of(*this); }
Value StatsReport::to_value() const { return detail::json_of(*this); }

}  // namespace badline
