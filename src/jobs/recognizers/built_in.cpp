#include "recognizers/built_in.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "recognizers/transcribe.hpp"

namespace badline {
namespace detail {

// Each is a file in this folder.
MakeRecognizer pocketsphinx_recognizer, sherpa_onnx_recognizer, command_recognizer,
    openai_recognizer;

#ifndef BADLINE_WITH_POCKETSPHINX
std::unique_ptr<Recognizer> pocketsphinx_recognizer(const std::string&, const RecognizerOptions&) {
  fail(
      "this badline was built without PocketSphinx. On Debian or Ubuntu, build it again after:\n"
      "  sudo apt-get install libpocketsphinx-dev pocketsphinx-en-us");
}
#endif
#ifndef BADLINE_WITH_SHERPA_ONNX
std::unique_ptr<Recognizer> sherpa_onnx_recognizer(const std::string&, const RecognizerOptions&) {
  fail(
      "this badline was built without sherpa-onnx; scripts/with-sherpa-onnx installs and links it");
}
#endif

namespace {

std::unique_ptr<Recognizer> transformers_recognizer(const std::string& model,
                                                    const RecognizerOptions& options) {
  if (transformers_from_python) return transformers_from_python(model, options);
  fail(
      "transformers runs in Python. Use the badline command that this installs, from badline's "
      "source:\n  pip install '.[transformers]'");
}

struct BuiltInRecognizer {
  std::string_view usage;
  MakeRecognizer* make;
  std::string_view own_options;  ///< Each between spaces.
};

constexpr BuiltInRecognizer built_in_recognizers[] = {
    {"pocketsphinx", pocketsphinx_recognizer},
    {"transformers:NAME", transformers_recognizer, " device batch_size "},
    {"openai:URL", openai_recognizer, " model concurrency sample_rate retries max_upload_mb "},
    {"sherpa-onnx:FOLDER", sherpa_onnx_recognizer},
    {"command:PROGRAM", command_recognizer, " concurrency sample_rate "}};

void check_options(const BuiltInRecognizer& kind, const RecognizerOptions& options) {
  for (const auto& [name, is_given] : {std::pair("model", !options.model.empty()),
                                       {"concurrency", options.concurrency.has_value()},
                                       {"sample_rate", options.sample_rate.has_value()},
                                       {"retries", options.retries.has_value()},
                                       {"max_upload_mb", options.max_upload_mb.has_value()},
                                       {"device", !options.device.empty()},
                                       {"batch_size", options.batch_size.has_value()}}) {
    if (!is_given || kind.own_options.find(fmt::format(" {} ", name)) != kind.own_options.npos)
      continue;
    fail("{} has no effect on {}", option(name), kind.usage);
  }
  constexpr double max_timeout_s = 1e6;
  if (!(options.timeout_s > 0 && options.timeout_s <= max_timeout_s)) {
    fail("timeout_s is {}; give more than 0, and at most {}", options.timeout_s, max_timeout_s);
  }
  if (const std::size_t calls = options.concurrency.value_or(1);
      calls < 1 || calls > max_concurrency) {
    fail("concurrency is {}; give 1 to {}", calls, max_concurrency);
  }
}

}  // namespace
}  // namespace detail

std::vector<std::string> recognizer_names() {
  std::vector<std::string> names;
  for (const auto& entry : detail::built_in_recognizers) names.emplace_back(entry.usage);
  return names;
}

std::unique_ptr<Recognizer> make_recognizer(const std::string& name,
                                            const RecognizerOptions& options) {
  const std::string kind = name.substr(0, name.find(':'));
  for (const auto& entry : detail::built_in_recognizers) {
    if (entry.usage.substr(0, entry.usage.find(':')) != kind) continue;
    check_options(entry, options);
    return entry.make(name.substr(std::min(kind.size() + 1, name.size())), options);
  }
  detail::fail("there is no recognizer '{}'; {}", kind, detail::suggest(kind, recognizer_names()));
}

}  // namespace badline
