#pragma once

#include <string_view>

namespace badline::test {

/// Gives bytes to the reader that tests/fuzz/seeds has a folder for, and uses what it returns.
/// Says whether it took them. Anything but a result or an Error is a fault.
bool feed_reader(std::string_view reader, std::string_view bytes);

}  // namespace badline::test
