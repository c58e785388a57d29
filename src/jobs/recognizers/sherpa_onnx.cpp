#ifdef BADLINE_WITH_SHERPA_ONNX

#include <sherpa-onnx/c-api/c-api.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <filesystem>

#include "audio/fingerprint.hpp"
#include "badline/recognizer.hpp"
#include "base/fail.hpp"

namespace badline::detail {
namespace {
namespace fs = std::filesystem;

/// sherpa-onnx drops what follows the first 29.5 s of a Whisper clip.
constexpr double sherpa_whisper_window_s = 29;

/// The files of a model, named as sherpa-onnx's own exports name them.
struct SherpaFiles {
  explicit SherpaFiles(const fs::path& folder) {
    std::error_code error;
    std::vector<fs::path> files(fs::directory_iterator(folder, error), {});
    if (error) fail("sherpa-onnx:{}: {}; name a model's folder", folder.string(), error.message());
    // Where a folder has both, full precision wins over int8, whose name is longer.
    std::ranges::sort(files, {}, [](const fs::path& file) {
      return std::pair(file.native().size(), file.native());
    });
    const auto find = [&](std::string_view part, std::string_view extension) {
      const auto found = std::ranges::find_if(files, [&](const fs::path& file) {
        return file.extension() == extension &&
               file.stem().native().find(part) != std::string::npos;
      });
      return found == files.end() ? "" : found->string();
    };
    tokens = find("tokens", ".txt");
    encoder = find("encoder", ".onnx");
    decoder = find("decoder", ".onnx");
    joiner = find("joiner", ".onnx");
    if (encoder.empty()) ctc = find("model", ".onnx");
    if (tokens.empty() || (ctc.empty() && (encoder.empty() || decoder.empty()))) {
      fail(
          "{} is not a sherpa-onnx model. It needs tokens.txt, and either encoder.onnx and "
          "decoder.onnx (Whisper), those and joiner.onnx (a transducer), or model.onnx (NeMo CTC)",
          folder.string());
    }
  }

  bool is_whisper() const { return ctc.empty() && joiner.empty(); }

  std::string tokens, encoder, decoder, joiner, ctc;
};

const SherpaOnnxOfflineRecognizer* load_sherpa(const SherpaFiles& files,
                                               const std::string& language) {
  SherpaOnnxOfflineRecognizerConfig config{};
  SherpaOnnxOfflineModelConfig& model = config.model_config;
  model.tokens = files.tokens.c_str();
  model.num_threads = 1;  // Threads take a clip each, so their number changes no sum.
  if (files.is_whisper()) {
    // Padding to 30 s is what the model was trained on.
    model.whisper = {.encoder = files.encoder.c_str(),
                     .decoder = files.decoder.c_str(),
                     .language = language.c_str(),
                     .tail_paddings = 3000};
  } else if (files.ctc.empty()) {
    model.transducer = {files.encoder.c_str(), files.decoder.c_str(), files.joiner.c_str()};
  } else {
    model.nemo_ctc.model = files.ctc.c_str();
  }
  return SherpaOnnxCreateOfflineRecognizer(&config);
}

std::string decode_with_sherpa(const SherpaOnnxOfflineRecognizer* model,
                               std::span<const float> audio) {
  const std::unique_ptr<const SherpaOnnxOfflineStream, void (*)(const SherpaOnnxOfflineStream*)>
      stream(SherpaOnnxCreateOfflineStream(model), SherpaOnnxDestroyOfflineStream);
  if (!stream) throw RecognizerError("sherpa-onnx could not start a stream");
  // Whisper is otherwise cut off at 6 tokens a second, and some scripts take 3 for each letter.
  SherpaOnnxOfflineStreamSetOption(stream.get(), "max_tokens_per_second", "60");
  SherpaOnnxOfflineStreamSetOption(stream.get(), "max_context_tokens", "440");
  SherpaOnnxAcceptWaveformOffline(stream.get(), RecognizerInfo().sample_rate, audio.data(),
                                  static_cast<std::int32_t>(audio.size()));
  SherpaOnnxDecodeOfflineStream(model, stream.get());
  using Result = SherpaOnnxOfflineRecognizerResult;
  const std::unique_ptr<const Result, void (*)(const Result*)> result(
      SherpaOnnxGetOfflineStreamResult(stream.get()), SherpaOnnxDestroyOfflineRecognizerResult);
  if (!result) throw RecognizerError("sherpa-onnx gave no result");
  return result->text;
}

/// sherpa-onnx ends the process at a bad model or language, so a child process tries it first.
bool survives_first_use(const SherpaFiles& files, const std::string& language) {
  constexpr unsigned patience_s = 120;
  std::fflush(nullptr);
  const pid_t child = ::fork();
  if (child < 0) fail<Error>("cannot start a process: {}", system_reason());
  if (child == 0) {
    ::alarm(patience_s);
    try {
      const SherpaOnnxOfflineRecognizer* model = load_sherpa(files, language);
      if (model) decode_with_sherpa(model, std::vector<float>(8000));
      ::_exit(model ? 0 : 1);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s\n", error.what());
      ::_exit(1);
    }
  }
  int status = 0;
  TEMP_FAILURE_RETRY(::waitpid(child, &status, 0));
  return status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM);
}

class SherpaOnnx : public Recognizer {
 public:
  SherpaOnnx(const std::string& folder, const RecognizerOptions& options)
      : info_{.name = "sherpa-onnx:" + folder, .thread_safe = true} {
    const SherpaFiles files(folder);
    info_.max_duration_s = options.max_duration_s.value_or(sherpa_whisper_window_s);
    if (files.is_whisper() &&
        (info_.max_duration_s == 0 || info_.max_duration_s > sherpa_whisper_window_s)) {
      fail("max_duration_s is {}, and this Whisper hears at most {} s", info_.max_duration_s,
           sherpa_whisper_window_s);
    }
    const std::string language = options.language.substr(0, options.language.find_first_of("-_"));
    if (survives_first_use(files, language)) model_.reset(load_sherpa(files, language));
    if (!model_) fail("sherpa-onnx cannot run the model in {}; its reason is above", folder);
    info_.versions = {{"sherpa-onnx", SherpaOnnxGetVersionStr()}};
    info_.fingerprint =
        Fingerprint().add(SherpaOnnxGetVersionStr()).add(language).add_folder(folder).hex();
  }

  RecognizerInfo info() const override { return info_; }

  std::string transcribe(std::span<const float> audio) override {
    return decode_with_sherpa(model_.get(), audio);
  }

 private:
  RecognizerInfo info_;
  std::unique_ptr<const SherpaOnnxOfflineRecognizer, void (*)(const SherpaOnnxOfflineRecognizer*)>
      model_{nullptr, SherpaOnnxDestroyOfflineRecognizer};
};

}  // namespace

std::unique_ptr<Recognizer> sherpa_onnx_recognizer(const std::string& folder,
                                                   const RecognizerOptions& options) {
  return std::make_unique<SherpaOnnx>(folder, options);
}

}  // namespace badline::detail

#endif
