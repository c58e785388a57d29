#include "audio/decoders.hpp"

#include <fcntl.h>

#include <array>
#include <cstdint>
#include <vector>

#include "audio/audio_file.hpp"
#include "base/fail.hpp"
#include "base/program.hpp"
#include "base/text.hpp"

namespace badline::detail {
namespace {

struct DecoderRun {
  bool started = false;
  bool succeeded = false;
  StoredBytes output;
  std::string complaint;  ///< The first line of its standard error.
};

/// The output goes to a file and not a pipe, so nothing can block and headers can be completed.
DecoderRun run_decoder(const std::vector<std::string>& words, int input) {
  DecoderRun run;
  const StoredBytes errors = StoredBytes::scratch([&](int error_file) {
    run.output = StoredBytes::scratch([&](int output_file) {
      const pid_t child = start_program(words, {input, output_file, error_file});
      run.started = child > 0;
      run.succeeded = run.started && wait_for_program(child);
    });
  });
  const std::string start = errors.read(0, 300);
  if (const auto lines = nonblank_lines(start); !lines.empty()) run.complaint = lines[0].text;
  return run;
}

StoredBytes copy_to_scratch(const StoredBytes& bytes) {
  return StoredBytes::scratch([&](int descriptor) {
    constexpr std::size_t block = 1 << 20;
    for (std::size_t done = 0; done < bytes.size; done += block) {
      append_to_scratch(descriptor, bytes.read(done, block));
    }
  });
}

}  // namespace

DecodedWriter::DecodedWriter(int descriptor, int sample_rate, int channels)
    : descriptor_(descriptor), channels_(channels), room_(max_clip_samples * channels) {
  // A Sun AU header in this machine's byte order, for floats that run to the end of the file.
  const std::array<std::int32_t, 6> header = {0x2e736e64, 24, -1, 6, sample_rate, channels};
  append_to_scratch(descriptor, {reinterpret_cast<const char*>(header.data()), sizeof header});
}

void DecodedWriter::write(std::span<const float> samples) {
  if (samples.size() > room_) fail<AudioError>("more than {} samples", max_clip_samples);
  room_ -= samples.size();
  append_to_scratch(descriptor_,
                    {reinterpret_cast<const char*>(samples.data()), samples.size_bytes()});
}

void DecodedWriter::write_rest(SNDFILE* sound) {
  std::vector<float> block(std::size_t{4096} * channels_);
  for (std::size_t count = 1; count > 0;) {
    count = sf_read_float(sound, block.data(), std::ssize(block));
    check_sound_read(sound);
    write({block.data(), count});
  }
}

StoredBytes run_audio_command(const std::string& command) {
  const FileDescriptor nothing(::open("/dev/null", O_RDONLY | O_CLOEXEC));
  // Kaldi's pipelines are written for bash, whose pipefail also tells of a stage that died.
  const DecoderRun run =
      run_decoder({"bash", "-o", "pipefail", "-c", "--", command}, nothing.get());
  if (!run.started) throw AudioError("cannot start bash to run the command");
  if (!run.succeeded) fail<AudioError>("the command failed: {}", run.complaint);
  return run.output;
}

StoredBytes decode_with_ffmpeg(const StoredBytes& media) {
  // ffmpeg sees only this one open file, and no format that could name another file or a host.
  constexpr const char* formats =
      "aac,aiff,amr,ape,asf,au,avi,caf,flac,flv,matroska,mov,mp3,mpeg,mpegts,nistsphere,ogg,shn,"
      "w64,wav,wv";
  const StoredBytes whole = media.start == 0 ? media : copy_to_scratch(media);
  const std::string command = fmt::format(
      "ffmpeg -nostdin -v error -xerror -threads 1 -protocol_whitelist file -format_whitelist {} "
      "-i file:/dev/stdin -map 0:a:0 -map_metadata -1 -c:a pcm_f32be -f au pipe:1",
      formats);
  const DecoderRun run = run_decoder(split_command(command), whole.file->get());
  if (!run.started) {
    throw AudioError(
        "other formats need the ffmpeg program, which was not found. On Debian or Ubuntu: sudo "
        "apt-get install ffmpeg");
  }
  // It complains of a file that was cut off, and yet succeeds.
  if (run.succeeded && run.complaint.empty()) return run.output;
  std::string_view cause = run.complaint;
  if (cause.starts_with('[')) cause.remove_prefix(cause.find(']') + 1);  // An address.
  if (cause.starts_with("file:/dev/stdin:")) cause.remove_prefix(16);
  if (cause.starts_with("Stream map")) cause = "it has no audio stream";
  fail<AudioError>("ffmpeg: {}", trim(cause));
}

}  // namespace badline::detail
