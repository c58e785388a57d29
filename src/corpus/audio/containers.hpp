#pragma once

#include <cstddef>
#include <optional>

#include "storage/stored_bytes.hpp"

namespace badline::detail {

enum class Decoder { sndfile, mpg123, ffmpeg };

/// libsndfile stops early, and says nothing, in MP3 files without a true length in their first
/// frame and in chained Ogg files. This picks what reads the whole file, and throws AudioError at
/// an MP3, Ogg or SPHERE file that was cut off. It has no opinion on other formats.
std::optional<Decoder> decoder_for(const StoredBytes& file);

[[noreturn]] void refuse_cut_off(std::size_t present_bytes, std::size_t stated_bytes);

}  // namespace badline::detail
