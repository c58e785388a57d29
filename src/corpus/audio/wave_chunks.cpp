#include "audio/wave_chunks.hpp"

#include <algorithm>
#include <cctype>

#include "audio/containers.hpp"

namespace badline::detail {
namespace {

constexpr std::size_t chunk_header_bytes = 8;
/// A size that counts the header too is out by less than this.
constexpr std::size_t wave_slack_bytes = 256;

/// Whether a chunk or a tag starts here, or a byte later, after padding.
bool starts_wave_chunk(const StoredBytes& file, std::size_t at) {
  for (const std::size_t start : {at, at + 1}) {
    const std::string head = file.read(start, chunk_header_bytes);
    for (const char* known : {"LIST", "RIFF", "ID3", "TAG", "APETAGEX"}) {
      if (head.starts_with(known)) return true;
    }
    const auto is_named = [](unsigned char c) { return std::isalnum(c) || c == ' ' || c == '_'; };
    if (head.size() == chunk_header_bytes && std::ranges::all_of(head.substr(0, 4), is_named) &&
        start + little_endian(head.substr(4)) <= file.size) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::optional<WaveData> WaveData::of(const StoredBytes& file) {
  constexpr std::size_t unknown_size = 0x7F000000;  // And up: what writers to a pipe put.
  const std::string head = file.read(0, 512);
  if (head.size() < 12 || !head.starts_with("RIFF") || head.substr(8, 4) != "WAVE") return {};
  bool is_mpeg = false;
  for (std::size_t at = 12, chunks = 0; chunks < 100; ++chunks) {
    const std::string chunk = at + 10 <= head.size() ? head.substr(at, 10) : file.read(at, 10);
    if (chunk.size() < 10) break;
    const std::size_t stated = little_endian(chunk.substr(4, 4));
    at += chunk_header_bytes;
    if (chunk.starts_with("fmt ")) {
      const std::size_t encoding = little_endian(chunk.substr(8));
      is_mpeg = encoding == 0x50 || encoding == 0x55;
    }
    if (!chunk.starts_with("data")) {
      at += stated + stated % 2;
      continue;
    }
    const std::size_t present = file.size - at;
    const bool is_over = stated > present + 1 && stated <= present + std::max(at, wave_slack_bytes);
    // What lies beyond a RIFF chunk that is longer than its data is no audio.
    const bool is_behind = (stated == 0 || stated + wave_slack_bytes < present) &&
                           (stated == 0 || little_endian(head.substr(4, 4)) <= at + stated) &&
                           !starts_wave_chunk(file, at + stated);
    if (is_mpeg && stated > present + 1 && !is_over && stated < unknown_size) {
      refuse_cut_off(present, stated);
    }
    return {{at, is_behind ? present : std::min(stated, present), is_over || is_behind, is_mpeg}};
  }
  return std::nullopt;
}

StoredBytes WaveData::mended(const StoredBytes& file) const {
  std::string header = file.read(0, start);
  const auto put = [&](std::size_t at, std::size_t number) {
    number = std::min<std::size_t>(number, 0xFFFFFFFF);
    for (std::size_t i = 0; i < 4; ++i) header[at + i] = static_cast<char>(number >> (8 * i));
  };
  put(4, start + size - chunk_header_bytes);
  put(start - 4, size);
  return StoredBytes::scratch([&](int descriptor) {
    constexpr std::size_t block = 1 << 20;
    append_to_scratch(descriptor, header);
    for (std::size_t at = start; at < file.size; at += block) {
      append_to_scratch(descriptor, file.read(at, block));
    }
  });
}

}  // namespace badline::detail
