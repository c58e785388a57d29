#include <algorithm>

#include "badline/recognizer.hpp"
#include "base/fail.hpp"

namespace badline {
namespace detail {

// Each is a file in this folder, and is given what follows the colon in its name.
using MakeRecognizer = std::unique_ptr<Recognizer>(const std::string&, const RecognizerOptions&);
MakeRecognizer pocketsphinx_recognizer, sherpa_onnx_recognizer, command_recognizer;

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

constexpr std::pair<std::string_view, MakeRecognizer*> built_in_recognizers[] = {
    {"pocketsphinx", pocketsphinx_recognizer},
    {"sherpa-onnx:FOLDER", sherpa_onnx_recognizer},
    {"command:PROGRAM", command_recognizer}};

}  // namespace detail

std::vector<std::string> recognizer_names() {
  std::vector<std::string> names;
  for (const auto& entry : detail::built_in_recognizers) names.emplace_back(entry.first);
  return names;
}

std::unique_ptr<Recognizer> make_recognizer(const std::string& name,
                                            const RecognizerOptions& options) {
  const std::string kind = name.substr(0, name.find(':'));
  for (const auto& [usage, make] : detail::built_in_recognizers) {
    if (usage.substr(0, usage.find(':')) != kind) continue;
    return make(name.substr(std::min(kind.size() + 1, name.size())), options);
  }
  detail::fail("there is no recognizer '{}'; {}", kind, detail::suggest(kind, recognizer_names()));
}

}  // namespace badline
