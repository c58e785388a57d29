#pragma once

#include "badline/summary.hpp"
#include "metrics/scores_json.hpp"

namespace badline::detail {

void json_fields(auto& field, ConditionScores& self) {
  field("name", self.name);
  json_fields(field, static_cast<Scores&>(self));
  BADLINE_FIELDS(self.wer_interval, self.cer_interval);
  field.if_set("wer_change", self.wer_change);
  if (self.wer_change) field("wer_change_interval", self.wer_change_interval);
}

void json_fields(auto& field, MeanRates& self) { BADLINE_FIELDS(self.name, self.wer, self.cer); }

void json_fields(auto& field, MacroRates& self) {
  json_fields(field, static_cast<MeanRates&>(self));
  BADLINE_FIELDS(self.wer_interval, self.cer_interval);
}

void json_fields(auto& field, Resampling& self) {
  field("level", 0.95);
  BADLINE_FIELDS(self.resamples, self.unit, self.units);
}

template <class Condition>
void json_fields(auto& field, Summary<Condition>& self) {
  BADLINE_FIELDS(self.conditions, self.pooled, self.macro, self.statistics);
}

void json_fields(auto& field, ScoredGroup& self) {
  BADLINE_FIELDS(self.value, self.clips);
  json_fields(field, static_cast<Summary<>&>(self));
}

void json_fields(auto& field, Breakdown& self) {
  BADLINE_FIELDS(self.field, self.groups, self.macro);
}

}  // namespace badline::detail
