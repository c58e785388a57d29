#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "badline/transcripts.hpp"

namespace badline::detail {

/// Whether the row has `pred_text`, or another name that only a hypothesis goes by.
bool names_a_hypothesis(const Transcript& row);

/// A copy of the references, with the hypotheses under a name that is not known, would score as
/// perfect. Throws UsageError for such rows.
void refuse_copied_references(
    std::span<const Transcript> rows, const std::string& origin,
    const std::function<std::string_view(const Transcript&)>& reference_of);

}  // namespace badline::detail
