#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "badline/error.hpp"

namespace badline {

/// A recognizer could not transcribe a clip. A run counts it as deleted, and goes on.
class RecognizerError : public Error {
 public:
  using Error::Error;
};

/// A recognizer will transcribe no clip, as when its key is refused. A run stops at once, and keeps
/// the hypotheses that it has.
class RecognizerRefusal : public UsageError {
 public:
  using UsageError::UsageError;
};

struct RecognizerInfo {
  /// What reports call it.
  std::string name;
  /// Anything that changes whenever the model or its settings do. Saved hypotheses are reused only
  /// under the same fingerprint, and never under an empty one.
  std::string fingerprint;
  int sample_rate = 16000;
  /// Longer audio is cut at pauses, and the transcripts joined. 0 for no limit.
  double max_duration_s = 30;
  /// The most clips that `transcribe_batch` is given.
  std::size_t batch_size = 1;
  /// If false, it is only ever called on the thread that started the run.
  bool thread_safe = false;
  /// For a thread-safe recognizer that waits on a server or a program: the calls to keep in flight
  /// while other threads degrade. With 0, each of the run's threads makes its own calls.
  std::size_t concurrency = 0;
  /// Of its libraries, by name, for reports.
  std::map<std::string, std::string> versions;
};

/// Speech to text. A transcript must depend on the clip alone, and not on those before or beside
/// it.
class Recognizer {
 public:
  virtual ~Recognizer() = default;

  virtual RecognizerInfo info() const = 0;
  /// `audio` is mono, not empty, and at the rate and within the duration that `info` gives.
  /// Throwing fails this clip alone.
  virtual std::string transcribe(std::span<const float> audio) = 0;
  /// One transcript per clip. If it throws, each clip is tried again alone.
  virtual std::vector<std::string> transcribe_batch(std::span<const std::span<const float>> audios);
};

struct RecognizerOptions {
  /// What is spoken, for models that know several languages.
  std::string language;
  /// Names the model behind a command or a server, which badline cannot see. It lets a run resume.
  std::string model_id;
  /// How long a command, with its start-up, or a request may take over one clip.
  double timeout_s = 300;
  /// In place of the recognizer's own limit. It may not exceed a model's window.
  std::optional<double> max_duration_s;

  // A recognizer on which one of these would have no effect refuses it.

  /// The name that a server knows the model by.
  std::string model;
  /// Requests in flight (4), or copies of a command (1).
  std::optional<std::size_t> concurrency;
  /// What a server or a command is sent. By default a server gets each condition's own rate, and a
  /// command 16 kHz.
  std::optional<int> sample_rate;
  /// How often a request is made again (6).
  std::optional<std::size_t> retries;
  /// The most that one request may hold (25). Longer audio is cut at pauses.
  std::optional<double> max_upload_mb;
  /// For transformers: PyTorch's name of a device, and the clips in a batch.
  std::string device;
  std::optional<std::size_t> batch_size;
};

/// The built-in recognizers as users type them, such as "pocketsphinx" or "command:PROGRAM".
std::vector<std::string> recognizer_names();

/// From one of those names. Throws UsageError.
std::unique_ptr<Recognizer> make_recognizer(const std::string& name,
                                            const RecognizerOptions& options = {});

/// Transcribes audio of any rate and length: it is resampled, and cut at pauses to fit the
/// recognizer's window. Throws RecognizerError.
std::string transcribe(Recognizer& recognizer, std::span<const float> audio, int sample_rate);

}  // namespace badline
