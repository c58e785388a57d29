#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <optional>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "corpus/audio_file.hpp"
#include "corpus/sound_file.hpp"
#include "dsp/resample.hpp"
#include "dsp/vector_math.hpp"

namespace badline {
namespace detail {

void check_sample_rate(int sample_rate) {
  if (sample_rate < min_sample_rate || sample_rate > max_sample_rate) {
    fail<AudioError>("the sample rate is {} Hz, and must be from {} to {}", sample_rate,
                     min_sample_rate, max_sample_rate);
  }
}

bool is_audio_file(const std::filesystem::path& path) {
  // Formats that cannot be read are listed too, so that their files are reported and not skipped.
  constexpr std::array extensions = {".aac",  ".aif",  ".aifc", ".aiff", ".amr",  ".au",
                                     ".caf",  ".flac", ".m4a",  ".mka",  ".mp3",  ".mp4",
                                     ".nist", ".oga",  ".ogg",  ".opus", ".rf64", ".sph",
                                     ".w64",  ".wav",  ".webm", ".wma"};
  const std::string extension = ascii_lower(path.extension().string());
  return std::ranges::find(extensions, extension) != extensions.end();
}

struct AudioReader::File {
  std::string path;
  FileDescriptor descriptor;
  std::size_t bytes = 0;
  SF_INFO info{};
  SoundFile sound;
  std::size_t position = 0;

  [[noreturn]] void refuse(std::string_view cause) const {
    fail<AudioError>("{}: {}", path, cause);
  }

  int container() const { return info.format & SF_FORMAT_TYPEMASK; }

  /// MP3 and Ogg have no exact count in their headers, nor has FLAC that was written to a pipe.
  std::optional<std::size_t> stated_frames() const {
    const bool known = container() != SF_FORMAT_MPEG && container() != SF_FORMAT_OGG &&
                       info.frames != SF_COUNT_MAX && info.seekable;
    return known ? std::optional<std::size_t>(info.frames) : std::nullopt;
  }

  /// libsndfile reads what there is of a cut-off WAV or AIFF file, and tells only its log.
  void check_not_truncated() const {
    std::array<char, 2048> log{};
    sf_command(sound.get(), SFC_GET_LOG_INFO, log.data(), log.size());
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
        refuse(fmt::format("truncated: it has {} of the {} bytes of audio that its header states",
                           present, stated));
      }
    }
  }

  /// Reads up to `count` frames, appending them to `mono` if that is given. Returns how many.
  std::size_t advance(std::size_t count, std::vector<float>* mono) {
    const std::size_t channels = info.channels;
    const std::size_t block = std::max<std::size_t>(1, 16384 / channels);
    // The library's own conversion to float is a scalar loop.
    const bool sixteen_bits = (info.format & SF_FORMAT_SUBMASK) == SF_FORMAT_PCM_16;
    std::vector<float> floats(std::min(block, count) * channels);
    std::vector<std::int16_t> shorts(sixteen_bits ? floats.size() : 0);
    std::size_t done = 0;
    while (done < count) {
      const auto wanted = static_cast<sf_count_t>(std::min(block, count - done));
      const std::size_t got = sixteen_bits ? sf_readf_short(sound.get(), shorts.data(), wanted)
                                           : sf_readf_float(sound.get(), floats.data(), wanted);
      if (sf_error(sound.get()) != SF_ERR_NO_ERROR) {
        refuse(fmt::format("damaged or truncated: {}", sf_strerror(sound.get())));
      }
      if (got == 0) break;
      done += got;
      if (!mono) continue;
      if (done > max_clip_samples) refuse(fmt::format("more than {} samples", max_clip_samples));
      if (sixteen_bits) from_int16({shorts.data(), got * channels}, floats.data());
      for (std::size_t frame = 0; channels > 1 && frame < got; ++frame) {
        float sum = 0;
        for (std::size_t c = 0; c < channels; ++c) sum += floats[frame * channels + c];
        floats[frame] = sum / static_cast<float>(channels);
      }
      if (!sixteen_bits && !std::isfinite(peak({floats.data(), got}))) {
        refuse("it holds samples that are NaN or infinite");
      }
      mono->insert(mono->end(), floats.data(), floats.data() + got);
    }
    position += done;
    return done;
  }

  void seek(std::size_t frame) {
    if (frame == position) return;
    if (sf_seek(sound.get(), static_cast<sf_count_t>(frame), SEEK_SET) >= 0) {
      position = frame;
    } else if (frame < position || info.seekable) {
      refuse(fmt::format("cannot reach {} s; the file is shorter than that, or damaged",
                         static_cast<double>(frame) / info.samplerate));
    } else {
      advance(frame - position, nullptr);
    }
  }

  /// The frames that a segment asks for. An open end is SIZE_MAX.
  FrameRange wanted(const Segment& segment) const {
    const auto frames = [&](double seconds) -> std::size_t {
      if (!(seconds >= 0 && seconds < 1e9)) refuse(fmt::format("{} s is no time in it", seconds));
      return std::llround(seconds * info.samplerate);
    };
    return {frames(segment.offset_s), segment.duration_s ? frames(*segment.duration_s) : SIZE_MAX};
  }

  /// How much of a range the file should hold, by its header.
  std::optional<std::size_t> stated_count(FrameRange range) const {
    const auto total = stated_frames();
    if (!total) return std::nullopt;
    return std::min(range.count, *total - std::min(*total, range.start));
  }

  void check_inside(FrameRange range, std::size_t found, std::size_t end) const {
    constexpr double rounding_s = 0.5;
    const double rate = info.samplerate;
    const bool overshoots = range.count != SIZE_MAX && (range.count - found) / rate > rounding_s;
    if (overshoots || (found == 0 && range.start > 0 && range.count > 0)) {
      refuse(fmt::format("the segment from {} s runs past the recording's end at {} s",
                         range.start / rate, end / rate));
    }
  }

  /// Reads or counts a segment.
  FrameRange scan(const Segment& segment, std::vector<float>* mono) {
    const FrameRange range = wanted(segment);
    const auto stated = stated_count(range);
    if (stated) check_inside(range, *stated, info.frames);
    if (stated && !mono) return {range.start, *stated};
    // A header can lie, so the file's size bounds what is allocated on its word.
    if (stated) mono->reserve(std::min(*stated, 8 * bytes));
    seek(range.start);
    const std::size_t found = advance(stated.value_or(range.count), mono);
    if (stated && found < *stated) refuse("truncated: it ends before its header says it does");
    check_inside(range, found, position);
    return {range.start, found};
  }
};

AudioReader::AudioReader(const std::filesystem::path& path) : file_(std::make_unique<File>()) {
  File& file = *file_;
  file.path = path.string();
  // Without O_NONBLOCK, opening a named pipe would wait for ever.
  file.descriptor = FileDescriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (!file.descriptor || ::fstat(file.descriptor.get(), &status) != 0) {
    file.refuse(system_reason());
  }
  if (!S_ISREG(status.st_mode)) file.refuse("not a regular file");
  file.bytes = status.st_size;
  if (file.bytes == 0) file.refuse("the file is empty");
  std::string cause;
  file.sound = open_sound_file(file.descriptor.get(), SFM_READ, file.info, cause);
  if (!file.sound) file.refuse("cannot be read as audio: " + cause);
  file.check_not_truncated();
  try {
    check_sample_rate(file.info.samplerate);
  } catch (const AudioError& error) {
    file.refuse(error.what());
  }
}

AudioReader::~AudioReader() = default;

int AudioReader::sample_rate() const { return file_->info.samplerate; }

FrameRange AudioReader::locate(const Segment& segment) { return file_->scan(segment, nullptr); }

std::vector<float> AudioReader::read(const Segment& segment) {
  std::vector<float> samples;
  file_->scan(segment, &samples);
  return samples;
}

std::vector<float> AudioReader::read(FrameRange range) {
  std::vector<float> samples;
  samples.reserve(range.count);
  file_->seek(range.start);
  if (file_->advance(range.count, &samples) < range.count) {
    file_->refuse("truncated: it ends before its header says it does");
  }
  return samples;
}

}  // namespace detail

Audio load(const std::filesystem::path& path, const Segment& segment) {
  detail::AudioReader reader(path);
  return {reader.read(segment), reader.sample_rate()};
}

std::vector<float> resample(std::span<const float> samples, int from_rate, int to_rate) {
  detail::check_sample_rate(from_rate);
  detail::check_sample_rate(to_rate);
  const std::size_t size = detail::resampled_size(samples.size(), from_rate, to_rate);
  if (size > detail::max_clip_samples) {
    detail::fail<AudioError>("the clip would have more than {} samples", detail::max_clip_samples);
  }
  return detail::resample(samples, from_rate, to_rate, size);
}

}  // namespace badline
