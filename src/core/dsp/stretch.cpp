#include "dsp/stretch.hpp"

#include <SoundTouchDLL.h>
#include <dlfcn.h>

#include <algorithm>
#include <cfenv>
#include <memory>

#include "base/fail.hpp"

#undef FALSE
#undef TRUE

namespace badline::detail {
namespace {

/// SoundTouch is built with -Ofast, so loading it makes the thread flush denormal numbers to zero.
/// If it were linked, that would change the arithmetic of every program that uses badline. It is
/// loaded here instead, where the setting can be put back.
void* soundtouch_library() {
  static void* const library = [] {
    std::fenv_t before;
    std::fegetenv(&before);
    void* const loaded = ::dlopen("libSoundTouchDll.so.1", RTLD_NOW | RTLD_LOCAL);
    std::fesetenv(&before);
    return loaded;
  }();
  return library;
}

void* soundtouch_symbol(const char* name) {
  require_soundtouch();
  void* const symbol = ::dlsym(soundtouch_library(), name);
  if (!symbol) fail("the SoundTouch library has no {}", name);
  return symbol;
}

#define BADLINE_SOUNDTOUCH(name) \
  reinterpret_cast<decltype(&soundtouch_##name)>(soundtouch_symbol("soundtouch_" #name))

struct SoundTouchCalls {
  decltype(&soundtouch_createInstance) create = BADLINE_SOUNDTOUCH(createInstance);
  decltype(&soundtouch_destroyInstance) destroy = BADLINE_SOUNDTOUCH(destroyInstance);
  decltype(&soundtouch_setChannels) set_channels = BADLINE_SOUNDTOUCH(setChannels);
  decltype(&soundtouch_setSampleRate) set_sample_rate = BADLINE_SOUNDTOUCH(setSampleRate);
  decltype(&soundtouch_setTempo) set_tempo = BADLINE_SOUNDTOUCH(setTempo);
  decltype(&soundtouch_setSetting) set = BADLINE_SOUNDTOUCH(setSetting);
  decltype(&soundtouch_putSamples) put = BADLINE_SOUNDTOUCH(putSamples);
  decltype(&soundtouch_receiveSamples) receive = BADLINE_SOUNDTOUCH(receiveSamples);
};

}  // namespace

std::vector<float> stretch(std::span<const float> input, int sample_rate, double tempo,
                           std::size_t size) {
  static const SoundTouchCalls calls;
  const std::unique_ptr<void, decltype(calls.destroy)> owner(calls.create(), calls.destroy);
  void* const stretcher = owner.get();
  if (!stretcher) throw std::bad_alloc();
  calls.set_channels(stretcher, 1);
  calls.set_sample_rate(stretcher, sample_rate);
  // The numbers of SoundTouch.h's settings, and the values that its manual gives for speech.
  enum { anti_alias = 0, sequence_ms = 3, seek_window_ms = 4, overlap_ms = 5 };
  constexpr int piece_ms = 40;
  calls.set(stretcher, anti_alias, 0);
  calls.set(stretcher, sequence_ms, piece_ms);
  calls.set(stretcher, seek_window_ms, 15);
  calls.set(stretcher, overlap_ms, 8);
  calls.set_tempo(stretcher, static_cast<float>(tempo));

  // SoundTouch puts the start of each piece on time. Half a piece of silence, put before the input
  // and cut from the output, does that for its middle, so that sound is on time on average.
  const std::size_t skipped = sample_rate * piece_ms / 2000;
  const std::vector<float> silence(skipped);
  calls.put(stretcher, silence.data(), static_cast<unsigned>(silence.size()));

  std::vector<float> output(skipped + size);
  for (std::size_t made = 0; made < output.size();) {
    const auto part =
        input.empty() ? silence : input.first(std::min<std::size_t>(input.size(), 4096));
    if (!input.empty()) input = input.subspan(part.size());
    calls.put(stretcher, part.data(), static_cast<unsigned>(part.size()));
    const std::size_t room = std::min<std::size_t>(output.size() - made, 1 << 20);
    made += calls.receive(stretcher, &output[made], static_cast<unsigned>(room));
  }
  output.erase(output.begin(), output.begin() + static_cast<std::ptrdiff_t>(skipped));
  return output;
}

void require_soundtouch() {
  if (soundtouch_library()) return;
  fail("this step needs libSoundTouchDll.so.1; on Debian or Ubuntu, install libsoundtouch1");
}

const char* soundtouch_version() {
  return soundtouch_library() ? BADLINE_SOUNDTOUCH(getVersionString)() : "missing";
}

#undef BADLINE_SOUNDTOUCH

}  // namespace badline::detail
