#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>

#include "audio/audio_file.hpp"
#include "audio/column_option.hpp"
#include "audio/headerless.hpp"
#include "audio/open_audio.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "dsp/channels.hpp"
#include "dsp/vector_math.hpp"

namespace badline {
namespace detail {

bool is_audio_file(const std::filesystem::path& path) {
  constexpr std::array extensions = {
      ".3gp", ".aac",  ".aif", ".aifc", ".aiff", ".amr",  ".ape", ".au",   ".avi",
      ".caf", ".flac", ".flv", ".m4a",  ".m4b",  ".m4v",  ".mka", ".mkv",  ".mov",
      ".mp2", ".mp3",  ".mp4", ".mpg",  ".nist", ".oga",  ".ogg", ".opus", ".rf64",
      ".shn", ".sph",  ".w64", ".wav",  ".wave", ".webm", ".wma", ".wmv",  ".wv"};
  const std::string extension = ascii_lower(path.extension().string());
  return std::ranges::find(extensions, extension) != extensions.end() || headerless_format(path);
}

struct AudioReader::File {
  File(const Clip& clip, bool again)
      : path(clip.path),
        channel(clip.segment.channel),
        recording(clip.path, clip.source, again || clip.segment != Segment()) {
    if (channel && (*channel < 0 || *channel >= info.channels)) {
      fail<AudioError>(
          "there is no channel {}: it has {}, counted from 0. If each side has a file of its own, "
          "pass {}",
          *channel, info.channels, column_option("channel"));
    }
  }

  std::string path;
  std::optional<int> channel;
  OpenAudio recording;
  const SF_INFO& info = recording.info();
  std::size_t position = 0;

  [[noreturn]] static void refuse(const std::string& cause) { throw AudioError(cause); }

  /// Reads up to `count` frames, and shows `take` each block of them. Returns how many.
  std::size_t read_blocks(std::size_t count, const std::function<void(std::span<float>)>& take) {
    const std::size_t channels = info.channels;
    const std::size_t block = std::max<std::size_t>(1, stretch_samples / channels);
    // The library's own conversion to float is a scalar loop.
    const bool sixteen_bits = (info.format & SF_FORMAT_SUBMASK) == SF_FORMAT_PCM_16;
    std::vector<float> floats(std::min(block, count) * channels);
    std::vector<std::int16_t> shorts(sixteen_bits ? floats.size() : 0);
    std::size_t done = 0;
    while (done < count) {
      const auto wanted = static_cast<sf_count_t>(std::min(block, count - done));
      const std::size_t got = sixteen_bits
                                  ? sf_readf_short(recording.sound(), shorts.data(), wanted)
                                  : sf_readf_float(recording.sound(), floats.data(), wanted);
      check_sound_read(recording.sound());
      if (got == 0) break;
      done += got;
      if (!take) continue;
      if (done > max_clip_samples) refuse(fmt::format("more than {} samples", max_clip_samples));
      if (sixteen_bits) from_int16({shorts.data(), got * channels}, floats.data());
      take({floats.data(), got * channels});
    }
    position += done;
    return done;
  }

  /// Reads up to `count` frames, into `mono` if that is given. Returns how many.
  std::size_t advance(std::size_t count, std::vector<float>* mono) {
    if (!mono) return read_blocks(count, {});
    const std::size_t channels = info.channels;
    const bool mixes = channels > 1 && !channel;
    const std::size_t start = position;
    double energy = 0;
    bool cancels = false;
    const std::size_t done = read_blocks(count, [&](std::span<float> block) {
      const auto frames = block.first(block.size() / channels);
      if (mixes) {
        const double own = sum_of_squares(block);
        energy += own;
        average_channels(block, channels, frames.data());
        cancels |= channels_cancel(own, frames, channels, cancelling_stretch);
      } else if (channels > 1) {
        for (std::size_t i = 0; i < frames.size(); ++i) frames[i] = block[i * channels + *channel];
      }
      if (!std::isfinite(peak(frames))) refuse("it holds samples that are NaN or infinite");
      mono->insert(mono->end(), frames.begin(), frames.end());
    });
    if (mixes && (cancels || channels_cancel(energy, *mono, channels, cancelling_clip))) {
      std::vector<float> all;
      seek(start);
      read_blocks(
          done, [&](std::span<float> block) { all.insert(all.end(), block.begin(), block.end()); });
      *mono = mix_channels(all, channels);
    }
    return done;
  }

  void seek(std::size_t frame) {
    if (frame == position) return;
    if (!recording.stated_frames()) recording.make_seekable();
    if (sf_seek(recording.sound(), static_cast<sf_count_t>(frame), SEEK_SET) < 0) {
      refuse(fmt::format("cannot reach {} s; the file is shorter than that, or damaged",
                         static_cast<double>(frame) / info.samplerate));
    }
    position = frame;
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
    const auto total = recording.stated_frames();
    if (!total) return std::nullopt;
    return std::min(range.count, *total - std::min(*total, range.start));
  }

  void check_inside(FrameRange range, std::size_t found, std::size_t end) const {
    const double rate = info.samplerate;
    const bool overshoots =
        range.count != SIZE_MAX && (range.count - found) / rate > max_overshoot_s;
    if (overshoots || (found == 0 && range.start > 0 && range.count > 0)) {
      refuse(fmt::format("the segment from {} s runs past the recording's end at {} s{}",
                         range.start / rate, end / rate,
                         range.count != SIZE_MAX && range.start + range.count > 20 * end
                             ? "; if its times are not seconds, pass " +
                                   column_option("offset", "NAME:ms") + " or :samples"
                             : ""));
    }
  }

  /// Reads or counts a segment.
  FrameRange scan(const Segment& segment, std::vector<float>* mono) {
    const FrameRange range = wanted(segment);
    if (range.start != position && !recording.stated_frames()) {
      recording.make_seekable();
      position = 0;
    }
    const auto stated = stated_count(range);
    if (stated) check_inside(range, *stated, info.frames);
    if (stated && !mono) return {range.start, *stated};
    // A header can lie, so the file's size bounds what is reserved on its word. Where the length
    // is only an estimate, it still spares a long clip from being moved as it grows.
    const std::size_t likely = stated.value_or(std::min<std::size_t>(range.count, info.frames));
    const bool has_estimate = info.frames != SF_COUNT_MAX;
    if (mono && has_estimate) mono->reserve(std::min(likely, 32 * recording.bytes()));
    seek(range.start);
    const std::size_t found = advance(stated.value_or(range.count), mono);
    if (stated && found < *stated) refuse("truncated: it ends before its header says it does");
    check_inside(range, found, position);
    return {range.start, found};
  }
};

namespace {

template <class Action>
auto naming_recording(const std::string& path, const Action& action) {
  try {
    return action();
  } catch (const AudioError& error) {
    fail<AudioError>("{}: {}", path, error.what());
  }
}

}  // namespace

AudioReader::AudioReader(const Clip& clip, bool again)
    : file_(naming_recording(clip.path, [&] { return std::make_unique<File>(clip, again); })) {}

AudioReader::~AudioReader() = default;

int AudioReader::sample_rate() const { return file_->info.samplerate; }

int AudioReader::channels() const { return file_->info.channels; }

FrameRange AudioReader::locate(const Segment& segment) {
  return naming_recording(file_->path, [&] { return file_->scan(segment, nullptr); });
}

std::vector<float> AudioReader::read(const Segment& segment) {
  std::vector<float> samples;
  naming_recording(file_->path, [&] { file_->scan(segment, &samples); });
  return samples;
}

std::vector<float> AudioReader::read(FrameRange range) {
  std::vector<float> samples;
  samples.reserve(range.count);
  naming_recording(file_->path, [&] {
    file_->seek(range.start);
    if (file_->advance(range.count, &samples) < range.count) {
      File::refuse("truncated: it ends before its header says it does");
    }
  });
  return samples;
}

}  // namespace detail

Audio load(const Clip& clip) {
  detail::AudioReader reader(clip);
  Audio audio{reader.read(clip.segment), reader.sample_rate()};
  // Durations are rounded, some to whole seconds, and those of lossy files are estimated.
  const double found_s = audio.duration_s();
  const double stated_s = clip.duration_s.value_or(found_s);
  if (!clip.segment.duration_s && found_s > 0 &&
      std::abs(stated_s - found_s) > std::max(1.0, found_s / 20)) {
    detail::fail<AudioError>(
        "{}: it lasts {:g} s, and its row says {:g} s. To hear only that much, as NeMo does, pass "
        "{}; to hear all of it, {}",
        clip.path, found_s, stated_s, detail::column_option("offset", "0"),
        detail::column_option("duration"));
  }
  return audio;
}

Audio load(const std::filesystem::path& path, const Segment& segment) {
  return load(Clip{.path = path, .segment = segment});
}

}  // namespace badline
