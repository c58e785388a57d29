#pragma once

#include <cmath>  // Before SpanDSP, which defines lrint as a macro.

#include <cstdint>
#include <cstdlib>
#include <cstring>

// SpanDSP's headers depend on the order below.
// clang-format off
#include <spandsp/telephony.h>
#include <spandsp/bit_operations.h>
#include <spandsp/g711.h>
#include <spandsp/g722.h>
#include <spandsp/private/g722.h>
#include <spandsp/g726.h>
#include <spandsp/gsm0610.h>
#include <spandsp/plc.h>
#include <spandsp/logging.h>
#include <spandsp/super_tone_rx.h>
#include <spandsp/dtmf.h>
// clang-format on

#undef FALSE
#undef SAMPLE_RATE
#undef TRUE
