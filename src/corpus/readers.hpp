#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "badline/manifest.hpp"

// One function per corpus layout. Each leaves `id` empty where the layout gives none.
namespace badline::detail {

std::vector<Clip> read_folder(const std::filesystem::path& folder, const ReadOptions& options);
std::vector<Clip> read_json_lines(const std::filesystem::path& path, std::string_view text);
std::vector<Clip> read_table_manifest(const std::filesystem::path& path, std::string_view text);

/// Names the clips that have no id, and throws UsageError, naming `origin`, if two share one.
void assign_ids(std::vector<Clip>& clips, const std::filesystem::path& origin);

}  // namespace badline::detail
