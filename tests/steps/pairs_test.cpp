#include "badline/pairs.hpp"

#include <algorithm>

#include "badline/manifest.hpp"
#include "badline/step.hpp"
#include "support/fixtures.hpp"

namespace badline {
namespace {

class PairsTest : public testing::Test {
 protected:
  static Graph graph_of(const std::string& steps) {
    return Graph(Recipe::from_yaml("steps: [" + steps + "]"));
  }

  Output degraded_by(const Graph& graph) const { return graph(speech, rate, {"a"}); }

  std::vector<float> clean_of(const std::string& steps) const {
    const Graph graph = graph_of(steps);
    const Output degraded = degraded_by(graph);
    std::vector<float> clean =
        aligned_clean(graph, speech, rate, degraded.trace, degraded.audio.size());
    EXPECT_NE(clean, degraded.audio);
    return clean;
  }

  const std::vector<float> speech = load(read_clips(test::speech_folder)[1]).samples;
  int rate = 16000;
  const std::string noise = "{type: colored_noise, snr_db: 5}";
};

TEST_F(PairsTest, TheCleanClipHasOnlyTheStepsThatMoveTime) {
  for (const std::string moves :
       {"{type: speed, factor: {min: 0.8, max: 0.9}}", "{type: tempo, factor: 1.2}",
        "{type: clock_drift, ppm: 500}", "{type: pad, before_s: 0.2}", "{type: pad, after_s: 0.2}",
        "{type: shift, shift_ms: -900}", "{type: pad, after_s: 1}, {type: shift, shift_ms: 900}",
        "{type: pad, after_s: 1}, {type: speed, factor: 2}"}) {
    for (const int input_rate : {16000, 22050}) {
      rate = input_rate;
      EXPECT_EQ(clean_of(noise + ", " + moves + ", {type: g711}"),
                degraded_by(graph_of(moves)).audio)
          << moves;
    }
  }
}

TEST_F(PairsTest, NeitherGainNorHeadroomReachesTheCleanClip) {
  const std::string loud = "{type: gain, gain_db: 40}";
  ASSERT_TRUE(degraded_by(graph_of(loud)).trace.find("headroom"));
  EXPECT_EQ(clean_of(loud), speech);
}

TEST_F(PairsTest, ATailThatAStepAddsIsSilentInTheCleanClip) {
  static const bool registered =
      (register_step(
           {.name = "ring_on", .apply = [](StepContext& step) { step.samples().push_back(0.5F); }}),
       true);
  ASSERT_TRUE(registered);
  std::vector<float> expected = speech;
  expected.push_back(0);
  EXPECT_EQ(clean_of("{type: ring_on}"), expected);
}

}  // namespace
}  // namespace badline
