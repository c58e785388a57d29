#include "badline/version.hpp"

#include "codecs/opus.hpp"
#include "corpus/audio_file.hpp"
#include "dsp/fft.hpp"
#include "dsp/resample.hpp"
#include "dsp/vector_math.hpp"

namespace badline {

std::string_view version() { return BADLINE_VERSION; }

Value versions() {
  const std::string_view samplerate = detail::samplerate_version();
  return Value::Map{{"badline", version()},
                    {"opus", detail::opus_version()},
                    {"spandsp", BADLINE_SPANDSP_VERSION},
                    {"fftw", detail::fftw_version()},
                    {"samplerate", samplerate.substr(0, samplerate.find(' '))},
                    {"sndfile", detail::sndfile_version()},
                    {"highway", BADLINE_HIGHWAY_VERSION},
                    {"vector_target", detail::vector_target()}};
}

}  // namespace badline
