#pragma once

#include <sndfile.h>

#include <memory>
#include <string>

namespace badline::detail {

struct CloseSoundFile {
  void operator()(SNDFILE* file) const { sf_close(file); }
};
using SoundFile = std::unique_ptr<SNDFILE, CloseSoundFile>;

/// Opens libsndfile on a descriptor, which stays the caller's. On failure, `cause` says why.
SoundFile open_sound_file(int descriptor, int mode, SF_INFO& info, std::string& cause);

}  // namespace badline::detail
