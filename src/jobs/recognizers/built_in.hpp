#pragma once

#include <memory>
#include <string>

#include "badline/recognizer.hpp"

namespace badline::detail {

/// Is given what follows the colon in a recognizer's name.
using MakeRecognizer = std::unique_ptr<Recognizer>(const std::string&, const RecognizerOptions&);

/// transformers runs in Python, so the package sets this as it is imported.
inline MakeRecognizer* transformers_from_python = nullptr;

}  // namespace badline::detail
