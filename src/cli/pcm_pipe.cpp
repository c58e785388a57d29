#include "cli/pcm_pipe.hpp"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <string_view>

#include "base/fail.hpp"
#include "dsp/vector_math.hpp"

namespace badline::cli {
namespace {
using namespace std::string_view_literals;

static_assert(std::endian::native == std::endian::little);

struct Signature {
  std::string_view format;
  std::string_view bytes;
  std::size_t offset = 0;
};

// Each has four bytes or more, so that samples do not match one by chance.
constexpr Signature signatures[] = {
    {"a WAV", "RIFF"},     {"a WAV", "RIFX"},
    {"a WAV", "RF64"},     {"a WAV", "BW64"},
    {"a Wave64", "riff"},  {"a FLAC", "fLaC"},
    {"an Ogg", "OggS"},    {"an MP3", "ID3\x02"},
    {"an MP3", "ID3\x03"}, {"an MP3", "ID3\x04"},
    {"an AIFF", "FORM"},   {"an AU", ".snd"},
    {"a CAF", "caff"},     {"a SPHERE", "NIST_"},
    {"an AMR", "#!AMR"},   {"an MP4", "ftyp", 4},
    {"a SoX", ".SoX"},     {"a NUT", "nut/"},
    {"a WavPack", "wvpk"}, {"a WebM or Matroska", "\x1A\x45\xDF\xA3"sv}};
constexpr std::size_t opening_bytes = 8;

void refuse_a_header(std::string_view opening, int sample_rate) {
  for (const Signature& each : signatures) {
    if (!opening.substr(std::min(each.offset, opening.size())).starts_with(each.bytes)) continue;
    detail::fail(
        "standard input is {} file, and must be bare 16-bit samples; pipe it through: "
        "ffmpeg -i - -f s16le -ac 1 -ar {} -",
        each.format, sample_rate);
  }
}

/// A parent may have left its end of the pipe non-blocking.
bool is_worth_retrying(int error) { return error == EINTR || error == EAGAIN; }

}  // namespace

void check_pcm_ends() {
  if (::isatty(STDIN_FILENO)) {
    detail::fail("standard input is a terminal; pipe 16-bit samples in, or add < FILE");
  }
  if (::isatty(STDOUT_FILENO)) {
    detail::fail("standard output is a terminal; pipe the samples on, or add > FILE");
  }
  struct stat input {};
  struct stat output {};
  if (::fstat(STDIN_FILENO, &input) != 0) detail::fail_to_read("standard input");
  if (::fstat(STDOUT_FILENO, &output) != 0) detail::fail_to_write("standard output");
  if (S_ISREG(input.st_mode) && input.st_dev == output.st_dev && input.st_ino == output.st_ino) {
    detail::fail("standard input and output are the same file; write to another");
  }
}

std::span<const float> PcmReader::read() {
  char* const bytes = reinterpret_cast<char*>(pcm_.data());
  // Half a sample from the last read waits at the start.
  std::size_t size = bytes_read_ % 2;
  while (size < 2) {
    if (!stop_.wait_for(STDIN_FILENO, POLLIN) || stop_.caught()) return {};
    const ssize_t count = ::read(STDIN_FILENO, bytes + size, 2 * pcm_.size() - size);
    if (count == 0) return {};
    if (count < 0 && is_worth_retrying(errno)) continue;
    if (count < 0) detail::fail_to_read("standard input");
    if (opening_.size() < opening_bytes) {
      refuse_a_header(opening_.append(bytes + size, count), sample_rate_);
    }
    size += count;
    bytes_read_ += count;
  }
  detail::from_int16({pcm_.data(), size / 2}, samples_.data());
  bytes[0] = bytes[size - 1];
  return {samples_.data(), size / 2};
}

void write_pcm(std::span<const float> samples, const StopSignals& stop) {
  std::vector<std::int16_t> pcm(samples.size());
  detail::to_int16(samples, pcm.data());
  std::string_view bytes(reinterpret_cast<const char*>(pcm.data()), 2 * pcm.size());
  while (!bytes.empty() && stop.wait_for(STDOUT_FILENO, POLLOUT)) {
    // A pipe that is ready takes this much without blocking.
    const ssize_t count =
        ::write(STDOUT_FILENO, bytes.data(), std::min<std::size_t>(bytes.size(), PIPE_BUF));
    if (count < 0 && errno == EPIPE && stop.caught()) return;
    if (count < 0 && is_worth_retrying(errno)) continue;
    if (count < 0) detail::fail_to_write("standard output");
    bytes.remove_prefix(count);
  }
}

}  // namespace badline::cli
