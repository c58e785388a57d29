#ifdef BADLINE_WITH_POCKETSPHINX

#include <pocketsphinx.h>
#include <sphinxbase/err.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <vector>

#include "audio/fingerprint.hpp"
#include "badline/random.hpp"
#include "badline/recognizer.hpp"
#include "base/fail.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {
namespace {

constexpr const char* model_folder = BADLINE_POCKETSPHINX_MODELS "/en-us";

using Decoder = std::unique_ptr<ps_decoder_t, int (*)(ps_decoder_t*)>;

Decoder load_decoder() {
  static std::mutex logging_and_loading;
  const std::lock_guard lock(logging_and_loading);
  static std::once_flag silenced;
  std::call_once(silenced, [] { err_set_logfp(nullptr); });
  const std::string folder = model_folder;
  const std::unique_ptr<cmd_ln_t, int (*)(cmd_ln_t*)> config(
      cmd_ln_init(nullptr, ps_args(), 1, "-hmm", (folder + "/en-us").c_str(), "-lm",
                  (folder + "/en-us.lm.bin").c_str(), "-dict",
                  (folder + "/cmudict-en-us.dict").c_str(), nullptr),
      cmd_ln_free_r);
  Decoder decoder(config ? ps_init(config.get()) : nullptr, ps_free);
  if (!decoder) fail("PocketSphinx cannot load its model from {}", folder);
  return decoder;
}

/// Digital silence has no cepstrum, and would decode by whatever came before. The least noise that
/// 16 bits can hold, the same for every clip, takes its place.
std::vector<std::int16_t> dithered(std::span<const float> audio) {
  std::vector<std::int16_t> samples(audio.size());
  to_int16(audio, samples.data());
  Random random(0);
  for (std::int16_t& sample : samples) {
    if (sample == 0) sample = static_cast<std::int16_t>(random.below(3)) - 1;
  }
  return samples;
}

class PocketSphinx : public Recognizer {
 public:
  explicit PocketSphinx(const RecognizerOptions& options)
      : info_{.name = "pocketsphinx", .thread_safe = true} {
    if (!std::filesystem::exists(model_folder)) {
      fail(
          "PocketSphinx's model is not in {}. On Debian or Ubuntu:\n"
          "  sudo apt-get install pocketsphinx-en-us",
          model_folder);
    }
    info_.fingerprint =
        Fingerprint().add(BADLINE_POCKETSPHINX_VERSION).add_folder(model_folder).hex();
    info_.versions = {{"pocketsphinx", BADLINE_POCKETSPHINX_VERSION}};
    info_.max_duration_s = options.max_duration_s.value_or(info_.max_duration_s);
  }

  RecognizerInfo info() const override { return info_; }

  std::string transcribe(std::span<const float> audio) override {
    const std::vector<std::int16_t> samples = dithered(audio);
    Decoder decoder = take_decoder();
    // A new stream forgets the last clip's noise, and a whole utterance has its own mean removed.
    if (ps_start_stream(decoder.get()) < 0 || ps_start_utt(decoder.get()) < 0 ||
        ps_process_raw(decoder.get(), samples.data(), samples.size(), 0, /*full_utt=*/1) < 0 ||
        ps_end_utt(decoder.get()) < 0) {
      throw RecognizerError("PocketSphinx could not decode the clip");
    }
    const char* const words = ps_get_hyp(decoder.get(), nullptr);
    std::string text = words ? words : "";
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(decoder));
    return text;
  }

 private:
  Decoder take_decoder() {
    std::unique_lock lock(mutex_);
    if (idle_.empty()) {
      lock.unlock();
      return load_decoder();
    }
    Decoder decoder = std::move(idle_.back());
    idle_.pop_back();
    return decoder;
  }

  RecognizerInfo info_;
  std::mutex mutex_;
  std::vector<Decoder> idle_;  ///< A decoder serves one thread at a time.
};

}  // namespace

std::unique_ptr<Recognizer> pocketsphinx_recognizer(const std::string& argument,
                                                    const RecognizerOptions& options) {
  if (!argument.empty()) fail("pocketsphinx takes nothing after its name, and got '{}'", argument);
  return std::make_unique<PocketSphinx>(options);
}

}  // namespace badline::detail

#endif
