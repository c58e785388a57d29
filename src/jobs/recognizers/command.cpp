#include <cmath>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <utility>

#include "audio/audio_writer.hpp"
#include "audio/fingerprint.hpp"
#include "badline/recognizer.hpp"
#include "badline/value.hpp"
#include "base/fail.hpp"
#include "base/scratch_folder.hpp"
#include "recognizers/pool.hpp"
#include "recognizers/process.hpp"
#include "recognizers/protocol.hpp"
#include "recognizers/remote.hpp"

namespace badline::detail {
namespace {

RecognizerInfo describe_command(const std::vector<std::string>& arguments,
                                const RecognizerOptions& options) {
  // Arguments can hold keys. A hash of those before the first option tells two programs apart, and
  // lets the shards of one differ in such things as their device.
  Fingerprint program;
  for (const std::string& argument : arguments) {
    if (argument.starts_with('-') || argument.find('=') != std::string::npos) break;
    program.add(argument);
  }
  RecognizerInfo info{.name = options.model_id};
  if (info.name.empty()) {
    info.name = fmt::format("command:{} #{:.8}",
                            std::filesystem::path(arguments[0]).filename().string(), program.hex());
  }
  info.max_duration_s = options.max_duration_s.value_or(info.max_duration_s);
  info.sample_rate = options.sample_rate.value_or(info.sample_rate);
  info.thread_safe = options.concurrency > 1;
  if (info.thread_safe) info.concurrency = *options.concurrency;
  if (options.model_id.empty()) return info;
  Fingerprint model;
  for (const std::string& argument : arguments) {
    model.add(argument);
    // A path is the whole argument, or what follows any of its equals signs.
    std::size_t start = 0;
    do {
      const std::filesystem::path path = argument.substr(start);
      std::error_code unknown;
      is_directory(path, unknown) ? model.add_folder(path) : model.add_file(path);
      start = argument.find('=', start) + 1;
    } while (start > 0);
  }
  info.fingerprint = model.hex();
  return info;
}

/// One running copy of the program.
class CommandCopy {
 public:
  CommandCopy(std::vector<std::string> arguments, int sample_rate, double timeout_s)
      : arguments_(std::move(arguments)), sample_rate_(sample_rate), timeout_s_(timeout_s) {
    process_.emplace(arguments_);
  }

  RemoteRecognizer::Answer transcribe(std::span<const float> audio) {
    // Otherwise a program that cannot start would be waited for once for every clip.
    constexpr std::size_t most_false_starts = 5;
    if (!has_answered_ && faults_ >= most_false_starts) throw RecognizerError(last_fault_);
    // A process's first answer also waits for it to start and to load its model.
    const bool is_timed = std::exchange(is_loaded_, true);
    const auto start = LineProcess::Clock::now();
    std::string text = transcript_in(ask(audio));
    const std::chrono::duration<double> took = LineProcess::Clock::now() - start;
    return {std::move(text), is_timed ? took.count() : NAN};
  }

 private:
  Value ask(std::span<const float> audio) {
    const std::filesystem::path file = folder_.path() / fmt::format("{}.wav", ++requests_);
    // Only a link has a name, and the audio goes with this process however that ends.
    const StoredBytes wav = encode_audio(audio, sample_rate_, AudioFormat::wav);
    create_symlink(
        std::filesystem::canonical("/proc/self") / "fd" / std::to_string(wav.file->get()), file);
    try {
      if (!process_) process_.emplace(arguments_);
      process_->write_line(
          Value(Value::Map{{"id", requests_}, {"audio_filepath", file.string()}}).to_json());
      Value answer = read_answer();
      has_answered_ = true;
      std::filesystem::remove(file);
      return answer;
    } catch (const Error& error) {
      // A late answer would be taken for the next clip's, so the next clip gets a new process.
      if (process_) process_->kill();
      process_.reset();
      is_loaded_ = false;
      ++faults_;
      last_fault_ = error.what();
      std::filesystem::remove(file);
      throw;
    }
  }

  Value read_answer() {
    const auto deadline =
        LineProcess::Clock::now() + std::chrono::duration_cast<LineProcess::Clock::duration>(
                                        std::chrono::duration<double>(timeout_s_));
    while (const auto line = process_->read_line(deadline)) {
      if (auto answer = parse_answer(*line, requests_)) return *std::move(answer);
      std::fprintf(stderr, "%s\n", line->c_str());
    }
    fail<RecognizerError>(
        "no answer within {} s; the program must print a line of JSON and flush its output",
        timeout_s_);
  }

  std::vector<std::string> arguments_;
  int sample_rate_;
  double timeout_s_;
  ScratchFolder folder_;
  std::optional<LineProcess> process_;
  std::size_t requests_ = 0;
  std::size_t faults_ = 0;
  bool has_answered_ = false;
  bool is_loaded_ = false;
  std::string last_fault_;
};

class CommandRecognizer : public RemoteRecognizer {
 public:
  CommandRecognizer(const std::vector<std::string>& arguments, const RecognizerOptions& options)
      : info_(describe_command(arguments, options)),
        copies_(options.concurrency.value_or(1), arguments, info_.sample_rate, options.timeout_s) {}

  RecognizerInfo info() const override { return info_; }
  int rate_for(int /*sample_rate*/) const override { return info_.sample_rate; }
  std::size_t max_samples() const override { return SIZE_MAX; }
  Answer ask(std::span<const float> audio, int /*sample_rate*/,
             const std::stop_token& /*stop*/) override {
    return copies_.borrow()->transcribe(audio);
  }

 private:
  RecognizerInfo info_;
  Pool<CommandCopy> copies_;
};

}  // namespace

std::unique_ptr<Recognizer> command_recognizer(const std::string& command,
                                               const RecognizerOptions& options) {
  const std::vector<std::string> arguments = split_command(command);
  if (arguments.empty()) fail("name the program after the colon, as in 'command:python3 asr.py'");
  return std::make_unique<CommandRecognizer>(arguments, options);
}

}  // namespace badline::detail
