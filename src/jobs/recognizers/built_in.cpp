#include <algorithm>

#include "badline/recognizer.hpp"
#include "base/fail.hpp"

namespace badline {

// Each NAME is a file in this folder that defines `NAME_recognizer`, which is given what follows
// the colon. Beside it is what users type.
// clang-format off
#define BADLINE_RECOGNIZERS(RECOGNIZER) \
  RECOGNIZER(pocketsphinx, "pocketsphinx") \
  RECOGNIZER(sherpa_onnx, "sherpa-onnx:FOLDER") \
  RECOGNIZER(command, "command:PROGRAM")
// clang-format on

namespace detail {

using MakeRecognizer = std::unique_ptr<Recognizer>(const std::string&, const RecognizerOptions&);
#define BADLINE_DECLARE_RECOGNIZER(name, usage) MakeRecognizer name##_recognizer;
BADLINE_RECOGNIZERS(BADLINE_DECLARE_RECOGNIZER)

}  // namespace detail

std::vector<std::string> recognizer_names() {
#define BADLINE_NAME_RECOGNIZER(name, usage) usage,
  return {BADLINE_RECOGNIZERS(BADLINE_NAME_RECOGNIZER)};
}

std::unique_ptr<Recognizer> make_recognizer(const std::string& name,
                                            const RecognizerOptions& options) {
#define BADLINE_LIST_RECOGNIZER(name, usage) {usage, detail::name##_recognizer},
  const std::pair<std::string, detail::MakeRecognizer*> built_in[] = {
      BADLINE_RECOGNIZERS(BADLINE_LIST_RECOGNIZER)};
  const auto kind_of = [](const std::string& text) { return text.substr(0, text.find(':')); };
  const std::string kind = kind_of(name);
  for (const auto& [usage, make] : built_in) {
    if (kind_of(usage) == kind)
      return make(name.substr(std::min(kind.size() + 1, name.size())), options);
  }
  detail::fail("there is no recognizer '{}'; {}", kind, detail::suggest(kind, recognizer_names()));
}

}  // namespace badline
