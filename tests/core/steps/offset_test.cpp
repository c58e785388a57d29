// A DC offset is neither signal nor noise.
#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace {

Samples plus(Samples samples, float offset) {
  for (float& sample : samples) sample += offset;
  return samples;
}

TEST(Offset, InTheClipMovesNoLevel) {
  const Samples clean = centred(speech());
  for (const char* step :
       {"{type: colored_noise, snr_db: 0}", "{type: hum, snr_db: 0, snr_reference: active}",
        "{type: dtmf, snr_db: -10}", "{type: level, level_dbov: -22}", "{type: agc}",
        "{type: reverb, rt60_s: 0.5}"}) {
    for (const float offset : {0.004F, 0.015F, -0.2F}) {
      EXPECT_NEAR(power_db(centred(run_steps(step, plus(clean, offset)).audio)),
                  power_db(centred(run_steps(step, clean).audio)), 0.11)
          << step << " at " << offset;
    }
  }
}

TEST(Offset, DoesNotCountOnceSilenceIsPutIn) {
  const Samples clean = centred(speech());
  for (const std::string step :
       {"pad, after_s: 7", "shift, shift_ms: 3000", "packet_loss, rate: 0.3"}) {
    const auto gain_db = [&](const Samples& input) {
      const Output out =
          run_steps("{type: " + step + "}, {type: colored_noise, snr_db: 10}", input);
      return out.trace.steps.at(1).at("gain_db").number();
    };
    EXPECT_NEAR(gain_db(plus(clean, 0.2F)), gain_db(clean), 0.1) << step;
  }
}

TEST(Offset, InABankIsNeitherCountedNorAdded) {
  const Bank bank(
      std::vector<BankEntry>{{"n", {plus(white_noise(200000, 1, 0.003), 0.3F), 16000}}});
  for (const std::string type :
       {"noise", "babble", "overlap, share: 1", "noise_events, per_minute: 0, duration_s: 60"}) {
    const Graph graph = graph_of("{type: " + type + ", snr_db: 10}", {0, bank, bank});
    const Samples added = difference(graph(speech(), 16000, {"clip"}).audio, speech());
    EXPECT_NEAR(power_db(speech()) - power_db(centred(added)), 10, 0.11) << type;
    EXPECT_NEAR(power_db(added), power_db(centred(added)), 0.01) << type;
  }
}

TEST(Offset, AloneIsSilence) {
  const Samples constant(16000, 0.1F);
  EXPECT_EQ(run_steps("{type: colored_noise, snr_db: 10}", constant).audio, constant);
  EXPECT_EQ(run_steps("{type: level}", constant).audio, Samples(16000));
  const Bank bank(std::vector<BankEntry>{{"n", {constant, 16000}}});
  const Graph graph = graph_of("{type: noise, snr_db: 10}", {.noise = bank});
  EXPECT_ERROR(graph(speech(), 16000, {"clip"}), "silent");
}

}  // namespace
}  // namespace badline::test
