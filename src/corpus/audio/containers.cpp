#include "audio/containers.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/fail.hpp"

namespace badline::detail {
namespace {

std::size_t big_endian(std::string_view bytes, int bits_per_byte = 8) {
  std::size_t number = 0;
  for (const unsigned char byte : bytes) number = number << bits_per_byte | byte;
  return number;
}

bool starts_mpeg_frame(std::string_view bytes) {
  // Layer 0 is AAC's ADTS header.
  return bytes.size() >= 4 && big_endian(bytes.substr(0, 2)) >= 0xFFE0 && (bytes[1] & 6) != 0;
}

Decoder decoder_for_mpeg(const std::string& frame, std::size_t present) {
  constexpr std::size_t frames_and_bytes = 3;
  constexpr std::size_t closing_tag_bytes = 256;
  const std::size_t tag = std::min(frame.find("Xing"), frame.find("Info"));
  if (tag > 40 || frame.size() < tag + 16 ||
      (big_endian(frame.substr(tag + 4, 4)) & frames_and_bytes) != frames_and_bytes) {
    return Decoder::mpg123;
  }
  const std::size_t stated = big_endian(frame.substr(tag + 12, 4));
  if (stated > present + closing_tag_bytes) refuse_cut_off(present, stated);
  return stated + closing_tag_bytes < present ? Decoder::mpg123 : Decoder::sndfile;
}

Decoder decoder_for_ogg(const StoredBytes& file) {
  const std::size_t links = ogg_links(file).size();
  return links == 0 ? Decoder::ffmpeg : links == 1 ? Decoder::sndfile : Decoder::ogg_chain;
}

void check_sphere_length(const StoredBytes& file) {
  const std::string header = file.read(0, 1024);
  const auto number = [&](std::string_view key) -> std::size_t {
    const std::size_t place = header.find(key);
    return place == header.npos ? 0 : std::strtoull(&header[place + key.size()], nullptr, 10);
  };
  const std::size_t stated =
      number("sample_count -i ") * number("channel_count -i ") * number("sample_n_bytes -i ");
  const std::size_t present = file.size - std::min(file.size, number("NIST_1A"));
  // Some headers count the samples of all channels together.
  const bool is_packed = header.find("embedded-") != header.npos;
  if (!is_packed && stated > present && stated != present * number("channel_count -i ")) {
    refuse_cut_off(present, stated);
  }
}

}  // namespace

std::size_t little_endian(std::string_view bytes) {
  return big_endian(std::string(bytes.rbegin(), bytes.rend()));
}

StoredBytes without_closing_tags(StoredBytes file) {
  constexpr std::size_t id3_bytes = 128;
  constexpr std::size_t ape_footer_bytes = 32;
  const auto last = [&](std::size_t count) {
    return file.read(file.size - std::min(file.size, count), count);
  };
  if (file.size > id3_bytes && last(id3_bytes).starts_with("TAG")) file.size -= id3_bytes;
  if (const std::string footer = last(ape_footer_bytes);
      footer.size() == ape_footer_bytes && footer.starts_with("APETAGEX")) {
    file.size -= std::min(file.size, little_endian(footer.substr(12, 4)));
  }
  // What is left of a tag has no frame after its opening.
  const std::string tail = last(1 << 16);
  const std::size_t frames_end = tail.rfind('\xFF') + 1;
  const std::size_t tag =
      std::min(tail.find("APETAGEX", frames_end), tail.find("LYRICSBEGIN", frames_end));
  if (tag != tail.npos) file.size -= tail.size() - tag;
  return file;
}

void refuse_cut_off(std::size_t present_bytes, std::size_t stated_bytes) {
  fail<AudioError>("truncated: it has {} of the {} bytes of audio that its header states",
                   present_bytes, stated_bytes);
}

std::optional<Decoder> decoder_for(const StoredBytes& file) {
  std::string head = file.read(0, 64);
  std::size_t start = 0;
  while (head.starts_with("ID3") && head.size() >= 10) {
    start += 10 + big_endian(head.substr(6, 4), 7);
    head = file.read(start, 64);
  }
  if (starts_mpeg_frame(head)) return decoder_for_mpeg(head, file.size - start);
  if (head.starts_with("OggS") && head.size() >= 27) return decoder_for_ogg(file);
  if (head.starts_with("NIST_1A")) check_sphere_length(file);
  return std::nullopt;
}

}  // namespace badline::detail
