#pragma once

#include "eval/journal.hpp"

namespace badline::detail {

/// Scores a run's hypotheses, one per trial, and writes them and its reports.
Report score_and_save(const EvalJob& job, const RecognizerIdentity& recognizer,
                      std::span<const Hypothesis> rows, Journal& journal,
                      std::vector<BreakingPoint> points = {});

}  // namespace badline::detail
