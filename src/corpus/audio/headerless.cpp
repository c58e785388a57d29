#include "audio/headerless.hpp"

#include <algorithm>
#include <vector>

#include "audio/decoders.hpp"
#include "audio/sound_file.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "codecs/codecs.hpp"

namespace badline::detail {

struct HeaderlessFormat {
  std::string_view extension;
  int encoding;  ///< libsndfile's, or 0 for G.722.
  int sample_rate = 8000;
};

namespace {

constexpr int linear_little_endian = SF_FORMAT_PCM_16 | static_cast<int>(SF_ENDIAN_LITTLE);
constexpr HeaderlessFormat headerless_formats[] = {
    {".ulaw", SF_FORMAT_ULAW},      {".ul", SF_FORMAT_ULAW},
    {".alaw", SF_FORMAT_ALAW},      {".al", SF_FORMAT_ALAW},
    {".sln", linear_little_endian}, {".sln16", linear_little_endian, 16000},
    {".gsm", SF_FORMAT_GSM610},     {".sln48", linear_little_endian, 48000},
    {".vox", SF_FORMAT_VOX_ADPCM},  {".g722", 0, 16000}};

void decode_raw_g722(const StoredBytes& media, DecodedWriter& writer) {
  const auto codec = make_g722(64);
  const std::size_t packet_bytes = codec->format().max_packet_bytes;
  const std::size_t block = 256 * packet_bytes;
  std::vector<std::uint8_t> bytes(block);
  std::vector<float> samples(2 * block);
  for (std::size_t at = 0; at < media.size; at += block) {
    const std::size_t count = media.read(at, bytes.data(), block);
    for (std::size_t i = 0; i < count; i += packet_bytes) {
      codec->decode({&bytes[i], packet_bytes}, {&samples[2 * i], 2 * packet_bytes});
    }
    writer.write({samples.data(), 2 * count});
  }
}

void check_gsm_frames(const StoredBytes& media) {
  constexpr std::size_t frame_bytes = 33;
  const std::string start = media.read(0, 16 * frame_bytes);
  for (std::size_t at = 0; at < start.size(); at += frame_bytes) {
    if ((start[at] & 0xF0) != 0xD0) throw AudioError("it does not hold GSM frames of 33 bytes");
  }
  if (media.size % frame_bytes != 0) throw AudioError("truncated: its last GSM frame is cut off");
}

}  // namespace

const HeaderlessFormat* headerless_format(const std::filesystem::path& path) {
  const auto* const found = std::ranges::find(
      headerless_formats, ascii_lower(path.extension().string()), &HeaderlessFormat::extension);
  return found == std::end(headerless_formats) ? nullptr : found;
}

StoredBytes decode_headerless(const StoredBytes& media, const HeaderlessFormat& format) {
  if (format.encoding == SF_FORMAT_GSM610) check_gsm_frames(media);
  return StoredBytes::scratch([&](int descriptor) {
    DecodedWriter writer(descriptor, format.sample_rate, 1);
    if (format.encoding == 0) return decode_raw_g722(media, writer);
    SoundInput input{media};
    SF_INFO info{
        .samplerate = format.sample_rate, .channels = 1, .format = SF_FORMAT_RAW | format.encoding};
    std::string cause;
    const SoundFile sound = open_sound_file(input, info, cause);
    if (!sound) throw AudioError(cause);
    writer.write_rest(sound.get());
  });
}

}  // namespace badline::detail
