// The JSON of each tool's report.
#include "badline/corpus_tools.hpp"
#include "base/json_fields.hpp"

namespace badline {
namespace detail {

void json_fields(auto& field, ClipFailure& self) { BADLINE_FIELDS(self.id, self.path, self.cause); }

void json_fields(auto& field, SplitReport::Part& self) {
  BADLINE_FIELDS(self.clips, self.hours, self.values);
  field.if_set("asked_hours", self.asked_hours);
}

void json_fields(auto& field, SplitReport& self) {
  BADLINE_FIELDS(self.by, self.seed);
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
  BADLINE_FIELDS(self.value, self.clips);
}

void json_fields(auto& field, CheckReport::Place& self) { BADLINE_FIELDS(self.split, self.id); }

void json_fields(auto& field, CheckReport::SharedAudio& self) {
  field("kind", self.identical ? "identical" : "overlapping");
  field("clips", self.clips);
}

void json_fields(auto& field, CheckReport& self) {
  BADLINE_FIELDS(self.by, self.opened_audio, self.clips_without_value, self.shared_values,
                 self.unreadable, self.shared_audio, self.clean());
}

void json_fields(auto& field, SampleReport::Share& self) {
  BADLINE_FIELDS(self.clips, self.hours);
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
  BADLINE_FIELDS(self.clips, self.hours, self.too_long, self.cut_without_text, self.unreadable);
}

void json_fields(auto& field, FilterReport::Size& self) { BADLINE_FIELDS(self.clips, self.hours); }

void json_fields(auto& field, FilterReport::Group& self) {
  BADLINE_FIELDS(self.value, self.median_cer, self.clips);
}

void json_fields(auto& field, FilterReport& self) {
  BADLINE_FIELDS(self.kept, self.dropped, self.reasons, self.by, self.dropped_groups);
}

void json_fields(auto& field, StatsReport::Group& self) {
  if (!self.values.empty()) field("values", self.values);
  BADLINE_FIELDS(self.clips, self.hours, self.speakers, self.words, self.overlap_hours,
                 self.speaker_changes, self.clips_without_duration);
}

void json_fields(auto& field, StatsReport& self) {
  BADLINE_FIELDS(self.total, self.groups, self.opened_audio, self.unreadable);
}

}  // namespace detail

Value SplitReport::to_value() const { return detail::json_of(*this); }
Value CheckReport::to_value() const { return detail::json_of(*this); }
Value SampleReport::to_value() const { return detail::json_of(*this); }
Value SegmentReport::to_value() const { return detail::json_of(*this); }
Value FilterReport::to_value() const { return detail::json_of(*this); }
Value StatsReport::to_value() const { return detail::json_of(*this); }

}  // namespace badline
