#include <optional>

#include "audio/containers.hpp"
#include "audio/decoders.hpp"
#include "base/fail.hpp"

namespace badline::detail {

std::vector<StoredBytes> ogg_links(const StoredBytes& file) {
  constexpr std::size_t header_bytes = 27;
  std::vector<std::size_t> starts;
  bool follows_a_first_page = false;
  for (std::size_t at = 0; at < file.size;) {
    const std::string page = file.read(at, header_bytes + 255);
    if (!page.starts_with("OggS")) {
      // A tag may follow the last page. Anything else is for ffmpeg to judge.
      if (!page.starts_with("TAG") && !page.starts_with("APETAGEX")) return {};
      break;
    }
    std::size_t size = header_bytes;
    if (page.size() >= header_bytes) {
      const std::size_t segments = static_cast<unsigned char>(page[header_bytes - 1]);
      size += segments;
      for (const unsigned char segment : page.substr(header_bytes, segments)) size += segment;
    }
    if (at + size > file.size) throw AudioError("truncated: its last Ogg page is cut off");
    const bool is_first = (page[5] & 2) != 0;
    if (is_first && follows_a_first_page) return {};
    if (is_first) starts.push_back(at);
    follows_a_first_page = is_first;
    at += size;
  }
  std::vector<StoredBytes> links;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    links.push_back(
        file.part(starts[i], (i + 1 < starts.size() ? starts[i + 1] : file.size) - starts[i]));
  }
  return links;
}

StoredBytes decode_ogg_chain(const StoredBytes& media) {
  return StoredBytes::scratch([&](int descriptor) {
    std::optional<DecodedWriter> writer;
    SF_INFO first{};
    for (const StoredBytes& link : ogg_links(media)) {
      SoundInput input{link};
      SF_INFO info{};
      std::string cause;
      const SoundFile sound = open_sound_file(input, info, cause);
      if (!sound) fail<AudioError>("a stream in its chain cannot be read: {}", cause);
      if (!writer) {
        first = info;
        writer.emplace(descriptor, info.samplerate, info.channels);
      }
      // Opus can be decoded at any of its rates.
      if (info.samplerate != first.samplerate &&
          sf_command(sound.get(), SFC_SET_ORIGINAL_SAMPLERATE, &first.samplerate, sizeof(int))) {
        sf_command(sound.get(), SFC_GET_CURRENT_SF_INFO, &info, sizeof info);
      }
      if (info.samplerate != first.samplerate || info.channels != first.channels) {
        throw AudioError("its sample rate or channels change part of the way through");
      }
      writer->write_rest(sound.get());
    }
  });
}

}  // namespace badline::detail
