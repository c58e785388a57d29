#pragma once

#include <cstdint>
#include <cstdlib>
#include <cstring>

// SpanDSP's headers depend on the order below.
// clang-format off
#include <spandsp/telephony.h>
#include <spandsp/bit_operations.h>
#include <spandsp/g711.h>
#include <spandsp/plc.h>
// clang-format on

#undef FALSE
#undef SAMPLE_RATE
#undef TRUE
