#include "dsp/stretch.hpp"

#include <SoundTouchDLL.h>
#include <dlfcn.h>

#include <algorithm>
#include <cfenv>
#include <cmath>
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

// The values that SoundTouch's manual gives for speech.
constexpr int stretch_piece_ms = 40;
constexpr int stretch_seek_ms = 15;
constexpr int stretch_overlap_ms = 8;

class Stretcher {
 public:
  Stretcher(int sample_rate, double tempo)
      : silence_(sample_rate * stretch_piece_ms / 2000), skipped_(silence_.size()) {
    if (!handle_) throw std::bad_alloc();
    calls().set_channels(handle_.get(), 1);
    calls().set_sample_rate(handle_.get(), sample_rate);
    enum {
      anti_alias = 0,
      sequence_ms = 3,
      seek_window_ms = 4,
      overlap_ms = 5
    };  // SoundTouch.h's.
    calls().set(handle_.get(), anti_alias, 0);
    calls().set(handle_.get(), sequence_ms, stretch_piece_ms);
    calls().set(handle_.get(), seek_window_ms, stretch_seek_ms);
    calls().set(handle_.get(), overlap_ms, stretch_overlap_ms);
    calls().set_tempo(handle_.get(), static_cast<float>(tempo));
    // SoundTouch puts the start of each piece on time. Half a piece of silence, put before the
    // input and cut from the output, does that for its middle, so that sound is on time on average.
    put(silence_);
  }

  /// Takes the input, and fills as much of `output` as is ready. Returns the rest of that.
  std::span<float> run(std::span<const float> input, std::span<float> output) {
    constexpr std::size_t most = 4096;
    for (std::size_t start = 0; start < input.size(); start += most) {
      put(input.subspan(start, std::min(most, input.size() - start)));
      skipped_.resize(skipped_.size() - receive(skipped_));
      if (skipped_.empty()) output = output.subspan(receive(output));
    }
    return output;
  }

  void finish(std::span<float> output) {
    while (!output.empty()) output = run(silence_, output);
  }

 private:
  static const SoundTouchCalls& calls() {
    static const SoundTouchCalls loaded;
    return loaded;
  }
  void put(std::span<const float> samples) {
    calls().put(handle_.get(), samples.data(), static_cast<unsigned>(samples.size()));
  }
  std::size_t receive(std::span<float> room) {
    const auto most = static_cast<unsigned>(std::min<std::size_t>(room.size(), 1 << 20));
    return most == 0 ? 0 : calls().receive(handle_.get(), room.data(), most);
  }

  std::unique_ptr<void, decltype(SoundTouchCalls::destroy)> handle_{calls().create(),
                                                                    calls().destroy};
  std::vector<float> silence_;
  std::vector<float> skipped_;  ///< Room for the output that is still to be cut.
};

class StretchingStage : public Stage {
 public:
  StretchingStage(int sample_rate, std::int64_t up, std::int64_t down)
      : stretcher_(sample_rate, static_cast<double>(down) / static_cast<double>(up)),
        timing_{.up = up, .down = down} {
    // It waits for a piece and the stretch in which it seeks the next, and owes the cut and the
    // overlap. The silence before the input makes up for some of that.
    const double tempo = static_cast<double>(down) / static_cast<double>(up);
    const double hop_ms = tempo * (stretch_piece_ms - stretch_overlap_ms);
    const double wait_ms = std::max<double>(hop_ms + stretch_overlap_ms, stretch_piece_ms) +
                           stretch_seek_ms + tempo * stretch_overlap_ms +
                           (tempo - 1) * stretch_piece_ms / 2;
    timing_.delay = std::llround(wait_ms * sample_rate / 1000) + 48;
  }

  Timing timing() const override { return timing_; }
  void reserve(std::size_t, std::size_t outputs) override { output_.resize(outputs); }

  std::span<float> push(std::span<float> input) override {
    const std::size_t most = timing_.ready(std::ssize(input) + 2 * timing_.delay);
    if (output_.size() < most) output_.resize(most);
    return {output_.data(), stretcher_.run(input, output_).data()};
  }

  void finish(std::span<float> rest) override { stretcher_.finish(rest); }

 private:
  Stretcher stretcher_;
  Timing timing_;
  std::vector<float> output_;
};

}  // namespace

std::vector<float> stretch(std::span<const float> input, int sample_rate, double tempo,
                           std::size_t size) {
  std::vector<float> output(size);
  Stretcher stretcher(sample_rate, tempo);
  stretcher.finish(stretcher.run(input, output));
  return output;
}

std::unique_ptr<Stage> stretching_stage(int sample_rate, std::int64_t up, std::int64_t down) {
  return std::make_unique<StretchingStage>(sample_rate, up, down);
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
