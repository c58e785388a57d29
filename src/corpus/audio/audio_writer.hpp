#pragma once

#include <span>

#include "badline/audio.hpp"
#include "storage/stored_bytes.hpp"

namespace badline::detail {

/// From "wav", "flac" or "float". Throws UsageError at any other.
AudioFormat audio_format_named(std::string_view name);

/// The file that `save` would write, with no name, so that no kill can leave it behind.
StoredBytes encode_audio(std::span<const float> samples, int sample_rate, AudioFormat format);

}  // namespace badline::detail
