#pragma once

#include "badline/report.hpp"
#include "statistics/summary_json.hpp"

namespace badline::detail {

inline constexpr const char* report_format = "badline-report";

void json_fields(auto& field, RecognizerIdentity& self) {
  BADLINE_FIELDS(self.name, self.fingerprint);
}

void json_fields(auto& field, ConditionReport& self) {
  json_fields(field, static_cast<ConditionScores&>(self));
  BADLINE_FIELDS(self.clips, self.failed, self.empty, self.duration_s, self.real_time_factor,
                 self.recipe, self.sweep, self.audio_fingerprint);
}

void json_fields(auto& field, TrialFailure& self) {
  BADLINE_FIELDS(self.id, self.condition, self.path, self.in, self.cause);
}

void json_fields(auto& field, ClipErrors& self) {
  BADLINE_FIELDS(self.id, self.speaker, self.reference_hash, self.words, self.word_errors);
}

void json_fields(auto& field, TestSetRecord& self) {
  BADLINE_FIELDS(self.manifest, self.shard, self.clips, self.audio_fingerprint,
                 self.text_fingerprint);
}

void json_fields(auto& field, BankRecord& self) {
  BADLINE_FIELDS(self.source, self.clips, self.fingerprint);
}

void json_fields(auto& field, Report& self) {
  field("format", report_format);
  field("version", Report::version);
  field("recognizer", self.recognizer);
  json_fields(field, static_cast<Summary<ConditionReport>&>(self));
  BADLINE_FIELDS(self.breakdowns, self.clean, self.failures, self.seed, self.epoch, self.assign,
                 self.normalizer, self.data, self.banks, self.versions, self.clips);
}

void json_fields(auto& field, ComparedScores& self) {
  BADLINE_FIELDS(self.name, self.wer, self.wer_interval, self.cer, self.failed);
  field.if_set("wer_change", self.wer_change);
  if (!self.wer_change) return;
  BADLINE_FIELDS(self.wer_change_interval, self.p_value, self.verdict);
}

void json_fields(auto& field, ComparedCondition& self) { BADLINE_FIELDS(self.name, self.reports); }

void json_fields(auto& field, Comparison& self) {
  BADLINE_FIELDS(self.reports, self.conditions, self.statistics, self.notes);
}

}  // namespace badline::detail
