#pragma once

#include <sndfile.h>

#include <memory>
#include <string>

#include "storage/stored_bytes.hpp"

namespace badline::detail {

struct CloseSoundFile {
  void operator()(SNDFILE* file) const { sf_close(file); }
};
using SoundFile = std::unique_ptr<SNDFILE, CloseSoundFile>;

/// Opens libsndfile on a descriptor, which stays the caller's. On failure, `cause` says why.
SoundFile open_sound_file(int descriptor, int mode, SF_INFO& info, std::string& cause);

/// Where libsndfile reads from. It must stay in place while the file is open.
struct SoundInput {
  StoredBytes bytes;
  sf_count_t position = 0;
};

/// `info` is all zeros, unless the audio has no header.
SoundFile open_sound_file(SoundInput& input, SF_INFO& info, std::string& cause);

/// Throws AudioError if the last read failed.
void check_sound_read(SNDFILE* sound);

}  // namespace badline::detail
