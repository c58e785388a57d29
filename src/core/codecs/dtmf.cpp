#include "codecs/dtmf.hpp"

#include <vector>

#include "codecs/frame_codec.hpp"
#include "codecs/spandsp.hpp"
#include "dsp/vector_math.hpp"

namespace badline::detail {

void make_dtmf_tone(char key, std::span<float> tone) {
  // SpanDSP fills a global table when its first sender is made, and holds no lock while it does.
  [[maybe_unused]] static const int first = dtmf_tx_free(dtmf_tx_init(nullptr));
  const CodecState<dtmf_tx_state_t, dtmf_tx_free> sender(dtmf_tx_init(nullptr));
  const int size = static_cast<int>(tone.size());
  dtmf_tx_set_timing(sender.get(), size * 1000 / dtmf_rate + 1, 0);
  dtmf_tx_put(sender.get(), &key, 1);
  std::vector<std::int16_t> made(tone.size());
  dtmf_tx(sender.get(), made.data(), size);
  from_int16(made, tone.data());
}

}  // namespace badline::detail
