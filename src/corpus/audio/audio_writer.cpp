#include "audio/audio_writer.hpp"

#include <algorithm>
#include <cmath>

#include "audio/audio_file.hpp"
#include "audio/sound_file.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "dsp/vector_math.hpp"

namespace badline {
namespace {

AudioFormat format_by_extension(const std::filesystem::path& path) {
  const std::string extension = detail::ascii_lower(path.extension().string());
  if (extension == ".wav") return AudioFormat::wav;
  if (extension == ".flac") return AudioFormat::flac;
  detail::fail("cannot write {}: the name must end in .wav or .flac", path.string());
}

int sndfile_format(AudioFormat format, std::size_t samples) {
  if (format == AudioFormat::flac) return SF_FORMAT_FLAC | SF_FORMAT_PCM_16;
  const bool floats = format == AudioFormat::wav_float;
  const bool fits_riff = samples * (floats ? 4 : 2) < 0xFFFF0000;
  const int encoding = format == AudioFormat::wav_ulaw   ? SF_FORMAT_ULAW
                       : format == AudioFormat::wav_alaw ? SF_FORMAT_ALAW
                       : floats                          ? SF_FORMAT_FLOAT
                                                         : SF_FORMAT_PCM_16;
  return (fits_riff ? SF_FORMAT_WAV : SF_FORMAT_RF64) | encoding;
}

/// Quantises here, because libsndfile wraps at full scale and rounds differently by format.
bool write_sixteen_bits(SNDFILE* sound, std::span<const float> samples, bool is_g711) {
  std::vector<std::int16_t> block(std::min<std::size_t>(samples.size(), 1 << 17));
  while (!samples.empty()) {
    const auto part = samples.first(std::min(block.size(), samples.size()));
    detail::to_int16(part, block.data());
    // Its G.711 tables have no place for the lowest number.
    if (is_g711) std::ranges::replace(block, std::int16_t{-32768}, std::int16_t{-32767});
    if (sf_write_short(sound, block.data(), std::ssize(part)) != std::ssize(part)) return false;
    samples = samples.subspan(part.size());
  }
  return true;
}

/// `path` is for messages.
void write_audio(int descriptor, const std::filesystem::path& path, std::span<const float> samples,
                 int sample_rate, AudioFormat format) {
  check_sample_rate(sample_rate);
  const bool floats = format == AudioFormat::wav_float;
  const float peak = detail::peak(samples);
  if (!std::isfinite(peak) || (peak > 1 && !floats)) {
    detail::fail<AudioError>("cannot write {}: a sample is {}, and full scale is 1", path.string(),
                             peak);
  }

  SF_INFO info{
      .samplerate = sample_rate, .channels = 1, .format = sndfile_format(format, samples.size())};
  std::string cause;
  detail::SoundFile sound = detail::open_sound_file(descriptor, SFM_WRITE, info, cause);
  if (!sound) detail::fail<IoError>("cannot write {}: {}", path.string(), cause);
  // The PEAK chunk holds the time of writing.
  sf_command(sound.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
  if (samples.empty()) sf_command(sound.get(), SFC_UPDATE_HEADER_NOW, nullptr, 0);
  errno = 0;
  const bool written =
      floats
          ? sf_write_float(sound.get(), samples.data(), std::ssize(samples)) == std::ssize(samples)
          : write_sixteen_bits(sound.get(), samples, format >= AudioFormat::wav_ulaw);
  // FLAC's last block is written on closing, where only errno tells of a full disk.
  if (!written || sf_close(sound.release()) != 0 || errno == ENOSPC || errno == EDQUOT ||
      errno == EFBIG) {
    detail::fail_to_write(path);
  }
}

}  // namespace

AudioFormat detail::audio_format_named(std::string_view name) {
  if (name == "wav") return AudioFormat::wav;
  if (name == "ulaw") return AudioFormat::wav_ulaw;
  if (name == "alaw") return AudioFormat::wav_alaw;
  if (name == "flac") return AudioFormat::flac;
  if (name == "float") return AudioFormat::wav_float;
  fail("format is '{}'; pass 'wav' or 'flac' (16-bit), or 'float', 'ulaw' or 'alaw' (WAV)", name);
}

void save(const std::filesystem::path& path, std::span<const float> samples, int sample_rate,
          std::optional<AudioFormat> format) {
  if (!format) format = format_by_extension(path);
  detail::AtomicFile file(path);
  write_audio(file.descriptor(), path, samples, sample_rate, *format);
  file.commit();
}

detail::StoredBytes detail::encode_audio(std::span<const float> samples, int sample_rate,
                                         AudioFormat format) {
  return StoredBytes::scratch([&](int descriptor) {
    write_audio(descriptor, "a temporary file", samples, sample_rate, format);
  });
}

}  // namespace badline
