#include "corpus/sound_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "base/fork_safe_mutex.hpp"
#include "corpus/audio_file.hpp"

namespace badline::detail {

SoundFile open_sound_file(int descriptor, int mode, SF_INFO& info, std::string& cause) {
  // libsndfile closes the descriptor of a file that it rejects, whatever it was told.
  const auto open = [&, wanted = info] {
    info = wanted;
    return SoundFile(sf_open_fd(::fcntl(descriptor, F_DUPFD_CLOEXEC, 0), mode, &info, SF_TRUE));
  };
  // Every open sets one global error, so a failed one is repeated alone to learn its own.
  static ForkSafeMutex global_error;
  {
    const std::shared_lock beside_others(global_error);
    if (SoundFile file = open()) return file;
  }
  const std::lock_guard alone(global_error);
  ::lseek(descriptor, 0, SEEK_SET);
  SoundFile file = open();
  cause = sf_strerror(nullptr);
  return file;
}

const char* sndfile_version() { return sf_version_string(); }

}  // namespace badline::detail
