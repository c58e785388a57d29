#include "audio/open_audio.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <vector>

#include "audio/audio_file.hpp"
#include "audio/containers.hpp"
#include "audio/decoders.hpp"
#include "audio/headerless.hpp"
#include "audio/wave_chunks.hpp"
#include "base/fail.hpp"
#include "storage/tar.hpp"

namespace badline::detail {
namespace {

/// Whether the first sound in a 32-bit file lies in the low three bytes of its samples. The format
/// puts 24 bits in the high three, so such a file would be read 48 dB too quiet, and distorted.
bool fills_the_low_bytes(SNDFILE* sound, const SF_INFO& info) {
  if ((info.format & SF_FORMAT_SUBMASK) != SF_FORMAT_PCM_32) return false;
  std::vector<int> block(std::size_t{1024} * info.channels);
  bool low = false;
  bool high = false;
  while (!low && !high) {
    const auto samples =
        std::span(block).first(sf_read_int(sound, block.data(), std::ssize(block)));
    if (samples.empty()) break;
    low = std::ranges::any_of(samples, [](int sample) { return (sample & 0xFF) != 0; });
    high = std::ranges::any_of(samples, [](int sample) { return sample >> 24 != sample >> 31; });
  }
  sf_seek(sound, 0, SEEK_SET);
  return low && !high;
}

/// libsndfile reads what there is of a cut-off WAV or AIFF file, and guesses at unclear samples,
/// and tells only its log.
void check_open_log(SNDFILE* sound, const SF_INFO& info) {
  std::array<char, 2048> log{};
  sf_command(sound, SFC_GET_LOG_INFO, log.data(), log.size());
  if (std::strstr(log.data(), "Ambiguous information in 'fmt '") ||
      (std::strstr(log.data(), "Valid Bits    : 24") && fills_the_low_bytes(sound, info))) {
    throw AudioError(
        "its header gives 24-bit samples 4 bytes each, which programs fill in different ways; save "
        "it again from the program that made it");
  }
  for (const char* chunk : {"\ndata : ", "\n SSND : "}) {
    const char* const line = std::strstr(log.data(), chunk);
    long long stated = 0;
    long long present = 0;
    if (!line ||
        std::sscanf(line + std::strlen(chunk), "%lld (should be %lld)", &stated, &present) != 2) {
      continue;
    }
    constexpr long long unknown_size = 0x7F000000;  // And up: what writers to a pipe put.
    if (stated > present + 1 && stated < unknown_size) {
      refuse_cut_off(present, stated);
    }
  }
}

}  // namespace

StoredBytes open_file_or_member(const std::string& path) {
  if (const auto member = TarPath::of(path)) {
    return TarArchive(member->archive).open(member->member);
  }
  return StoredBytes::open(path);
}

OpenAudio::OpenAudio(const std::string& path, AudioSource source, bool keep) {
  if (source == AudioSource::blocked_command) {
    fail<AudioError>("this is a shell command, which runs only with {}", option("allow_commands"));
  }
  const auto made = [&](const std::string& key, const std::function<StoredBytes()>& make) {
    return keep ? made_once(key, make) : make();
  };
  const bool is_file = source == AudioSource::file;
  StoredBytes stored = is_file ? open_file_or_member(path)
                               : made("run " + path, [&] { return run_audio_command(path); });
  identity_ = is_file ? stored.identity : path;
  if (stored.size == 0) throw AudioError(is_file ? "the file is empty" : "it printed nothing");
  const auto wave = WaveData::of(stored);
  const auto* const headerless = is_file && !wave ? headerless_format(path) : nullptr;
  if (headerless && stored.read(0, 4) != ".snd") {
    stored =
        made("raw " + path + identity_, [&] { return decode_headerless(stored, *headerless); });
  } else if (wave && wave->is_mpeg) {
    stored = stored.part(wave->start, wave->size);
  } else if (wave && wave->is_misstated) {
    stored = made("mended " + identity_, [&] { return wave->mended(stored); });
  }
  const std::optional<Decoder> known =
      wave && wave->is_mpeg ? Decoder::mpg123 : decoder_for(stored);
  Decoder decoder = known.value_or(Decoder::sndfile);
  std::string cause = "it holds several streams.";
  if (decoder == Decoder::sndfile) {
    cause = try_open(stored);
    if (!cause.empty()) decoder = Decoder::ffmpeg;
    // An MP3 file with something before its first frame, where no true length was found.
    const bool is_mpeg = cause.empty() && (info_.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG;
    if (is_mpeg && !known) decoder = Decoder::mpg123;
  }
  if (decoder == Decoder::mpg123)
    open(made("mpeg " + identity_, [&] { return decode_mpeg(stored); }));
  if (decoder == Decoder::ogg_chain)
    open(made("chain " + identity_, [&] { return decode_ogg_chain(stored); }));
  if (decoder == Decoder::ffmpeg) {
    try {
      open(made("ffmpeg " + identity_, [&] { return decode_with_ffmpeg(stored); }));
    } catch (const AudioError& error) {
      fail<AudioError>("cannot be read as audio: {} ({})", cause, error.what());
    }
  }
  check_open_log(sound(), info_);
  check_sample_rate(info_.samplerate);
}

std::string OpenAudio::try_open(StoredBytes bytes) {
  sound_.reset();
  input_.bytes = std::move(bytes);
  info_ = {};
  std::string cause;
  sound_ = open_sound_file(input_, info_, cause);
  return sound_ ? "" : cause;
}

void OpenAudio::open(StoredBytes bytes) {
  if (const std::string cause = try_open(std::move(bytes)); !cause.empty()) throw AudioError(cause);
}

std::optional<std::size_t> OpenAudio::stated_frames() const {
  const int container = info_.format & SF_FORMAT_TYPEMASK;
  const bool known = container != SF_FORMAT_MPEG && container != SF_FORMAT_OGG &&
                     info_.frames != SF_COUNT_MAX && info_.seekable;
  return known ? std::optional<std::size_t>(info_.frames) : std::nullopt;
}

void OpenAudio::make_seekable() {
  open(made_once("decoded " + identity_, [&] {
    return StoredBytes::scratch([&](int descriptor) { write_decoded(descriptor); });
  }));
}

void OpenAudio::write_decoded(int descriptor) {
  open(input_.bytes);
  DecodedWriter(descriptor, info_.samplerate, info_.channels).write_rest(sound());
}

}  // namespace badline::detail
