#include "badline/version.hpp"

#include "codecs/opus.hpp"
#include "dsp/fft.hpp"
#include "dsp/resample.hpp"
#include "dsp/stretch.hpp"
#include "dsp/vector_math.hpp"

namespace badline {

std::string_view version() { return BADLINE_VERSION; }

Value core_versions() {
  std::string_view soundtouch;
  if constexpr (sizeof BADLINE_LACKS_SOUNDTOUCH == 1) soundtouch = detail::soundtouch_version();
  const std::string_view samplerate = detail::samplerate_version();
  return Value::Map{{"badline", version()},
                    {"opus", detail::opus_version()},
                    {"spandsp", BADLINE_SPANDSP_VERSION},
                    {"opencore-amr", BADLINE_AMR_VERSION},
                    {"vo-amrwbenc", BADLINE_AMR_WB_ENCODER_VERSION},
                    {"bcg729", BADLINE_BCG729_VERSION},
                    {"lame", BADLINE_LAME_VERSION},
                    {"mpg123", BADLINE_MPG123_VERSION},
                    {"vorbis", BADLINE_VORBIS_VERSION},
                    {"lc3", BADLINE_LC3_VERSION},
                    {"sbc", BADLINE_SBC_VERSION},
                    {"webrtc-audio-processing", BADLINE_WEBRTC_VERSION},
                    {"soundtouch", soundtouch},
                    {"fftw", detail::fftw_version()},
                    {"samplerate", samplerate.substr(0, samplerate.find(' '))},
                    {"highway", BADLINE_HIGHWAY_VERSION},
                    {"vector_target", detail::vector_target()}};
}

}  // namespace badline
