#pragma once

#include "eval/journal.hpp"

namespace badline::detail {

RecognizerIdentity identity_of(const RecognizerInfo& info);

/// Takes a job's trials through degrading and recognition, and gives a row for each. What the
/// journal recalls is not recognized again, and the rest is appended to it.
std::vector<Hypothesis> run_trials(const EvalJob& job, Recognizer& recognizer,
                                   const RecognizerInfo& info, Journal& journal);

}  // namespace badline::detail
