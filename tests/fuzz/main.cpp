#include <cstdint>
#include <cstdlib>

#include "fuzz/readers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const reader = std::getenv("BADLINE_FUZZ_READER");
  badline::test::feed_reader(reader ? reader : "", {reinterpret_cast<const char*>(data), size});
  return 0;
}
