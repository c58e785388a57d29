#include <fmt/core.h>

#include <cmath>

#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {

TEST(SnrWeighting, TelephoneHoldsInsideTheBandForEveryKindOfSound) {
  const Samples voice = centred(speech());
  const Bank bank = bank_of_wavs(speech_folder / "../cards");
  const auto in_band_db = [](const Samples& samples) {
    double power = 0;
    for (int hz = 300; hz < 3400; hz += 310) {
      power += std::pow(10, band_density_db(samples, hz, hz + 310, 16000) / 10);
    }
    return 10 * std::log10(power);
  };
  for (const char* step : {"colored_noise, color: brown", "colored_noise, color: white", "noise",
                           "babble, voices: 2", "hum, frequency_hz: 80", "overlap, share: 1"}) {
    const Graph graph =
        graph_of(fmt::format("{{type: {}, snr_db: 20, snr_weighting: telephone}}", step),
                 {.noise = bank, .speech = bank});
    const Samples added = difference(graph(voice, 16000, {"a"}).audio, voice);
    EXPECT_NEAR(in_band_db(voice) - in_band_db(added), 20, 0.5) << step;
  }
}

TEST(SnrWeighting, AFollowsTheTableOfIec61672) {
  const Samples voice = tone(1000, 48000, 1, 0.01);
  for (const auto& [hz, table_db] :
       {std::pair(100, -19.1), {250, -8.6}, {1000, 0.0}, {2500, 1.3}, {10000, -2.5}}) {
    const Graph graph = graph_of("{type: noise, snr_db: 10, snr_weighting: a}",
                                 {.noise = Bank({{"tone", {tone(hz, 48000), 48000}}})}, 48000);
    EXPECT_NEAR(snr_db(voice, graph(voice, 48000, {"a"}).audio), 10 + table_db, 0.3) << hz;
  }
}

}  // namespace badline::test
