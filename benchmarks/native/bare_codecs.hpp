#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>

#include "badline/value.hpp"

namespace badline::benchmarks {

/// The least that a program could do with a codec's own library: set it up as a trace entry says,
/// then encode and decode each frame of 16-bit audio that is already at its rate.
struct BareCodec {
  int sample_rate;
  std::function<void(const Value& step, std::span<const std::int16_t> samples)> round_trip;
};

/// By step type.
const std::map<std::string, BareCodec>& bare_codecs();

}  // namespace badline::benchmarks
