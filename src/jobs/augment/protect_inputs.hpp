#pragma once

#include <filesystem>
#include <span>

#include "badline/graph.hpp"
#include "badline/manifest.hpp"

namespace badline::detail {

/// Throws UsageError if writing `target`, or inside it, could replace one of these files.
void refuse_to_overwrite(const std::filesystem::path& target, std::span<const Clip> clips);
/// The same for the audio of a job's clips and of its graphs' banks...
void protect_audio(const std::filesystem::path& target, std::span<const Graph> graphs,
                   std::span<const Clip> clips);
/// ...and for the manifests that those were read from.
void protect_manifests(const std::filesystem::path& target, std::span<const Graph> graphs,
                       const std::filesystem::path& input);

}  // namespace badline::detail
