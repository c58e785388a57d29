#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "badline/score.hpp"

namespace badline::detail {

using TextPair = std::pair<std::string_view, std::string_view>;

/// Scores `count` pairs of reference and hypothesis on threads. Every interface scores through it.
std::vector<Scores> score_each(std::size_t count, const std::function<TextPair(std::size_t)>& pair,
                               const ScoreOptions& options);

/// `part / whole`, or NaN when `whole` is 0.
double rate_of(double part, double whole);

}  // namespace badline::detail
