#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "storage/stored_bytes.hpp"

namespace badline::detail {

enum class Decoder { sndfile, mpg123, ogg_chain, ffmpeg };

/// libsndfile stops early, and says nothing, in MP3 files without a true length in their first
/// frame and in chained Ogg files. This picks what reads the whole file, and throws AudioError at
/// an MP3, Ogg or SPHERE file that was cut off. It has no opinion on other formats.
std::optional<Decoder> decoder_for(const StoredBytes& file);

/// The streams of an Ogg file, if they follow one another. None if they are interleaved.
std::vector<StoredBytes> ogg_links(const StoredBytes& file);

/// An MP3 file up to its closing ID3v1, APE and Lyrics3 tags.
StoredBytes without_closing_tags(StoredBytes file);

std::size_t little_endian(std::string_view bytes);

[[noreturn]] void refuse_cut_off(std::size_t present_bytes, std::size_t stated_bytes);

}  // namespace badline::detail
