#pragma once

#include <string>

#include "badline/value.hpp"

namespace badline::detail {

/// A value takes the place of "{parameter}", or else goes on the end. A minus sign after a hyphen
/// is spelled out: "noise-minus5db".
std::string name_of_point(std::string name, const Value::Map& values);

/// Such a name as stored reports and hypotheses of 0.1.0 have it: "noise--5db".
std::string first_spelling(std::string name);

/// What a condition's `sweep` is called: "noise" for "noise-{snr_db}db". It can be empty.
std::string title_of_sweep(const Value& sweep);
/// Its values but the last, such as "color pink".
std::string settings_of_sweep(const Value& sweep);

}  // namespace badline::detail
