#include <fmt/core.h>
#include <algorithm>

#include <cmath>
#include <complex>
#include <numbers>

#include "badline/audio.hpp"
#include "dsp/convolve.hpp"
#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace {

double response_db(std::span<const float> response, double hz, int rate) {
  std::complex<double> sum;
  for (std::size_t i = 0; i < response.size(); ++i) {
    sum += std::polar(1.0, 2 * std::numbers::pi * hz * static_cast<double>(i) / rate) *
           static_cast<double>(response[i]);
  }
  return 20 * std::log10(std::abs(sum));
}

/// What the steps make of a click in the middle of a quarter of a second.
Samples click_through(const std::string& steps, int rate, const GraphOptions& options = {}) {
  Samples click(rate / 4);
  click[click.size() / 2] = 0.25F;
  Samples heard = graph_of(steps, options, rate)(click, rate, {"clip"}).audio;
  for (float& sample : heard) sample *= 4;
  return heard;
}

}  // namespace

TEST(Handset, IsWithinADecibelOfTheItusFiltersInThePassBand) {
  SKIP_WITHOUT_DATA();
  struct Case {
    const char* response;
    const char* file;
    int rate;
    double low_hz;
    double high_hz;
  };
  for (const auto& [response, file, rate, low_hz, high_hz] :
       {Case{"irs", "irs-send-16k.wav", 16000, 200, 3400},
        {"irs", "irs-send-8k.wav", 8000, 200, 3400},
        {"modified_irs", "mirs-send-16k.wav", 16000, 150, 4000},
        {"msin", "msin-16k.wav", 16000, 150, 7900},
        {"p341", "p341-16k.wav", 16000, 70, 6900}}) {
    const Samples reference = load(data_folder() / "itu/handsets" / file).samples;
    const Samples ours =
        click_through(fmt::format("{{type: handset, response: {}}}", response), rate);
    for (double hz = low_hz; hz <= high_hz; hz *= 1.02) {
      EXPECT_NEAR(response_db(ours, hz, rate), response_db(reference, hz, rate), 1) << file << hz;
    }
  }
}

TEST(Handset, CutsWhatItsStandardCutsAtEveryRateWithNoDelay) {
  for (const int rate : {16000, 44100}) {
    const auto gain_db = [&](const char* response, double hz) {
      const Samples heard =
          click_through(fmt::format("{{type: handset, response: {}}}", response), rate);
      EXPECT_EQ(std::ranges::max_element(heard) - heard.begin(), heard.size() / 2);
      EXPECT_NEAR(response_db(heard, 1000, rate), 0, 0.1);
      return response_db(heard, hz, rate);
    };
    EXPECT_LT(gain_db("irs", 100), -38);
    EXPECT_LT(gain_db("irs", 5000), -45);
    EXPECT_NEAR(gain_db("modified_irs", 3000), 5.7, 0.2);
    EXPECT_NEAR(gain_db("msin", 195), -3, 0.2);
    EXPECT_NEAR(gain_db("p341", 7000), -3, 0.2);
    EXPECT_LT(gain_db("p341", 7600), -60);
  }
}

TEST(Handset, TakesAMeasuredDeviceFromTheBankAlignedAndAtTheSameLevel) {
  Samples device(200);
  device[50] = 0.2F;
  device[54] = -0.1F;
  const GraphOptions banks{.rirs = Bank({{"radio", {device, 16000}}})};
  const Samples input = white_noise(16000);
  const Output out = graph_of("{type: handset, response: bank}", banks)(input, 16000, {"clip"});
  EXPECT_EQ(out.trace.steps[0].at("file"), "radio");
  EXPECT_EQ(lag(input, out.audio), 0);
  EXPECT_NEAR(power_db(out.audio), power_db(input), 0.01);
  const Samples heard = click_through("{type: handset, response: bank}", 16000, banks);
  EXPECT_NEAR(response_db(heard, 2000, 16000) - response_db(heard, 4000, 16000), 9.54, 0.01);
  EXPECT_ERROR(graph_of("{type: handset, response: bank}"), "needs a rirs bank");
}

TEST(Convolver, GivesBlockByBlockWhatAWholeClipGets) {
  constexpr std::size_t block = 64;
  const Samples response = white_noise(300, 2);
  const Samples input = white_noise(20 * block);
  Samples line(block);
  line.insert(line.end(), input.begin(), input.end());
  const Samples silence(2 * block);
  Samples output(input.size());
  Samples unused(block);
  detail::Convolver convolver(response, block);
  for (std::size_t start = 0; start < input.size(); start += block) {
    convolver.push(&line[block + start], &silence[block]);
    convolver.pull(&output[start], unused.data());
  }
  EXPECT_GT(snr_db(detail::convolved(input, response, 0), output), 110);
}

}  // namespace badline::test
