#pragma once

#include <span>

#include "eval/job.hpp"
#include "eval/journal.hpp"

namespace badline::detail {

/// Scores a run's outcomes, one per trial, and writes its hypotheses and reports.
Report score_and_save(const EvalJob& job, const RecognizerIdentity& recognizer,
                      std::span<const Outcome> outcomes, Journal& journal);

}  // namespace badline::detail
