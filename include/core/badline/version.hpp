#pragma once

#include <string_view>

#include "badline/value.hpp"

namespace badline {

std::string_view version();

/// A map of the versions of badline and of the libraries that shape its audio, and the
/// instruction set in use: what must match for two machines to give the same samples.
Value core_versions();

}  // namespace badline
