#include "audio/sound_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <functional>

#include "badline/audio.hpp"
#include "base/fail.hpp"
#include "base/fork_safe_mutex.hpp"

namespace badline::detail {
namespace {

/// Every open sets one global error, so a failed one is repeated alone to learn its own.
SoundFile open_or_explain(const std::function<SNDFILE*()>& open, std::string& cause) {
  static ForkSafeMutex global_error;
  {
    const std::shared_lock beside_others(global_error);
    if (SoundFile file{open()}) return file;
  }
  const std::lock_guard alone(global_error);
  SoundFile file(open());
  cause = sf_strerror(nullptr);
  return file;
}

SoundInput& sound_input(void* data) { return *static_cast<SoundInput*>(data); }

sf_count_t sound_input_size(void* data) { return sound_input(data).bytes.size; }

sf_count_t sound_input_position(void* data) { return sound_input(data).position; }

sf_count_t seek_sound_input(sf_count_t offset, int whence, void* data) {
  const sf_count_t origin = whence == SEEK_CUR   ? sound_input_position(data)
                            : whence == SEEK_END ? sound_input_size(data)
                                                 : 0;
  sf_count_t position = 0;
  if (__builtin_add_overflow(origin, offset, &position) || position < 0) return -1;
  return sound_input(data).position = position;
}

sf_count_t read_sound_input(void* into, sf_count_t count, void* data) {
  SoundInput& input = sound_input(data);
  const auto got = static_cast<sf_count_t>(input.bytes.read(input.position, into, count));
  input.position += got;
  return got;
}

}  // namespace

SoundFile open_sound_file(int descriptor, int mode, SF_INFO& info, std::string& cause) {
  // libsndfile closes the descriptor of a file that it rejects, whatever it was told.
  const auto open = [&, wanted = info] {
    info = wanted;
    ::lseek(descriptor, 0, SEEK_SET);
    return sf_open_fd(::fcntl(descriptor, F_DUPFD_CLOEXEC, 0), mode, &info, SF_TRUE);
  };
  return open_or_explain(open, cause);
}

SoundFile open_sound_file(SoundInput& input, SF_INFO& info, std::string& cause) {
  const auto open = [&, given = info] {
    SF_VIRTUAL_IO calls{sound_input_size, seek_sound_input, read_sound_input, nullptr,
                        sound_input_position};
    info = given;
    input.position = 0;
    return sf_open_virtual(&calls, SFM_READ, &info, &input);
  };
  return open_or_explain(open, cause);
}

void check_sound_read(SNDFILE* sound) {
  if (sf_error(sound) == SF_ERR_NO_ERROR) return;
  fail<AudioError>("damaged or truncated: {}", sf_strerror(sound));
}

}  // namespace badline::detail

badline::Value badline::versions() {
  Value all = core_versions();
  all.map().insert(all.map().end() - 2, {"sndfile", sf_version_string()});
  return all;
}
