#pragma once

#include "badline/manifest.hpp"
#include "badline/origin.hpp"

namespace badline::detail {

/// From the clip's id, file and speaker, and its row's `recording_id`, `copy_of`, `sources`,
/// `turns` and traces.
Origin origin_of(const Clip& clip);

/// Holds, in an output folder, how often its audio has been degraded, if that is more than once.
inline constexpr const char* passes_file = ".badline/passes";

}  // namespace badline::detail
