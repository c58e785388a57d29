#pragma once

#include <memory>
#include <string>

#include "badline/recognizer.hpp"

// Each takes what follows the colon in its name.
namespace badline::detail {

std::unique_ptr<Recognizer> make_pocketsphinx(const std::string& argument,
                                              const RecognizerOptions& options);
std::unique_ptr<Recognizer> make_sherpa_onnx(const std::string& folder,
                                             const RecognizerOptions& options);
std::unique_ptr<Recognizer> make_command_recognizer(const std::string& command,
                                                    const RecognizerOptions& options);

}  // namespace badline::detail
