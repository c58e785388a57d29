#pragma once

#include "badline/report.hpp"
#include "statistics/summary_json.hpp"

namespace badline::detail {

inline constexpr const char* report_format = "badline-report";

/// For a list or a map that is left out when it is empty.
void unless_empty(auto& field, std::string_view name, auto& member) {
  if constexpr (std::remove_reference_t<decltype(field)>::reads) {
    if (field.json.find(name)) field(name, member);
  } else {
    if (!member.empty()) field(name, member);
  }
}

void json_fields(auto& field, RecognizerIdentity& self) {
  BADLINE_FIELDS(self.name, self.fingerprint);
  unless_empty(field, "versions", self.versions);
}

void json_fields(auto& field, GateResult& self) {
  BADLINE_FIELDS(self.gate, self.condition, self.verdict, self.reason, self.wer, self.limit);
}

void json_fields(auto& field, Repetition& self) {
  BADLINE_FIELDS(self.same_audio, self.other_audio, self.differences);
}

void json_fields(auto& field, BreakingPoint& self) {
  BADLINE_FIELDS(self.name, self.parameter, self.outcome, self.value, self.interval,
                 self.target_wer, self.range, self.monotonic, self.conditions);
}

void json_fields(auto& field, ConditionReport& self) {
  json_fields(field, static_cast<ConditionScores&>(self));
  BADLINE_FIELDS(self.clips, self.failed, self.empty, self.duration_s, self.real_time_factor,
                 self.recipe, self.sweep, self.audio_fingerprint);
  field.if_set("latency_median_s", self.latency_median_s);
  field.if_set("latency_p95_s", self.latency_p95_s);
}

void json_fields(auto& field, TrialFailure& self) {
  BADLINE_FIELDS(self.id, self.condition, self.path, self.in, self.cause);
}

void json_fields(auto& field, ClipErrors& self) {
  BADLINE_FIELDS(self.id, self.speaker, self.reference_hash, self.words, self.word_errors);
  unless_empty(field, "other_errors", self.other_errors);
  unless_empty(field, "groups", self.groups);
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
                 self.normalizer, self.data, self.banks, self.versions);
  unless_empty(field, "gates", self.gates);
  field.if_set("like", self.like);
  unless_empty(field, "breaking_points", self.breaking_points);
  field("clips", self.clips);
}

void json_fields(auto& field, ComparedScores& self) {
  BADLINE_FIELDS(self.name, self.wer, self.wer_interval, self.cer, self.failed);
  field.if_set("wer_change", self.wer_change);
  if (!self.wer_change) return;
  BADLINE_FIELDS(self.wer_change_interval, self.p_value, self.verdict);
}

void json_fields(auto& field, ComparedCondition& self) { BADLINE_FIELDS(self.name, self.reports); }

void json_fields(auto& field, TableLayout& self) {
  BADLINE_FIELDS(self.rows, self.columns, self.metrics, self.conditions, self.by, self.set_names);
}

void json_fields(auto& field, ComparedCell& self) {
  BADLINE_FIELDS(self.set, self.group, self.condition, self.model, self.metric, self.value,
                 self.best);
}

void json_fields(auto& field, CurvePoint& self) {
  BADLINE_FIELDS(self.series, self.condition, self.sweep, self.wer, self.wer_interval);
}

void json_fields(auto& field, Comparison& self) {
  BADLINE_FIELDS(self.reports, self.conditions, self.statistics, self.notes);
  unless_empty(field, "cells", self.cells);
  if (self.cells.empty()) return;
  BADLINE_FIELDS(self.layout, self.curves);
}

}  // namespace badline::detail
