// Telephone audio with no header, whose extension says what it holds.
#pragma once

#include <filesystem>

#include "storage/stored_bytes.hpp"

namespace badline::detail {

struct HeaderlessFormat;

/// Null for any other extension.
const HeaderlessFormat* headerless_format(const std::filesystem::path& path);
/// In a form that libsndfile reads. Throws AudioError with the cause alone.
StoredBytes decode_headerless(const StoredBytes& media, const HeaderlessFormat& format);

}  // namespace badline::detail
