#pragma once

#include <filesystem>
#include <span>

#include "badline/manifest.hpp"

namespace badline::detail {

/// Throws UsageError if writing `target`, or inside it, could replace one of these files.
void refuse_to_overwrite(const std::filesystem::path& target, std::span<const Clip> clips);

}  // namespace badline::detail
