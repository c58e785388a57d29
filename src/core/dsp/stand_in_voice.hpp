#pragma once

#include <vector>

namespace badline::detail {

/// Five seconds of a made-up voice at this P.56 level, which a stream's steps measure in place of
/// a clip. It has the mean spectrum of speech, the faint hiss of a clean recording, and a pause in
/// which a room dies away and the background is heard alone.
std::vector<float> stand_in_voice(int sample_rate, double level_dbov);

}  // namespace badline::detail
