#include "badline/graph.hpp"
#include "core/features/signals.hpp"
#include "support/fixtures.hpp"

namespace badline::test {
namespace {

Graph graph_with_features(const std::string& features, int sample_rate = 16000) {
  return Graph(Recipe::from_yaml("sample_rate: " + std::to_string(sample_rate) +
                                 "\nsteps: []\nfeatures:\n" + features),
               {.seed = 9});
}

TEST(GraphFeatures, AreTheRecipesLogMelAndThenItsMasks) {
  const Graph graph = graph_with_features(
      "  log_mel: {style: nemo, mels: 40, edges: reflect, normalize: false}\n"
      "  spec_augment: {freq_masks: 3, freq_width: 7, time_masks: 4, time_width: 6, time_warp: 5,\n"
      "                 fill: mean}\n",
      8000);
  const std::vector<std::int64_t> lengths = {9000, 5000};
  const std::vector<float> padded = padded_noise(lengths, 9000);
  const FeatureOptions options{.epoch = 2, .layout = Layout::frames_mels};
  Features expected = LogMel({"nemo", 40, 8000, "reflect", false})(padded, lengths, options);
  SpecAugment({3, 7, 4, 6, 5, "mean"}, 9)(expected, numbered_ids(2), 2);
  const Features made = graph.features(padded, lengths, numbered_ids(2), options);
  EXPECT_EQ(made.values, expected.values);
  EXPECT_EQ(made.frames, (std::vector<std::int64_t>{113, 63}));
}

TEST(GraphFeatures, AreNotMaskedUnlessTheRecipeSaysSo) {
  const std::vector<float> audio = swelling_noise(4000);
  const std::int64_t lengths[] = {4000};
  EXPECT_EQ(graph_with_features("  log_mel: {}").features(audio, lengths, numbered_ids(1)).values,
            LogMel()(audio).values);
}

TEST(GraphFeatures, NeedARecipeThatHasThem) {
  EXPECT_ERROR(Graph(Recipe::from_yaml("steps: []")).features({}, {}, {}),
               "the recipe has no features");
}

TEST(GraphFeatures, AreCheckedWhenTheRecipeIsLoaded) {
  EXPECT_ERROR(graph_with_features("  logmel: {}"), "did you mean 'log_mel'?");
  EXPECT_ERROR(graph_with_features("  spec_augment: {}"), "log_mel");
  EXPECT_ERROR(graph_with_features("  log_mel:\n    n_mels: 80"), "did you mean 'mels'?");
  EXPECT_ERROR(graph_with_features("  log_mel:\n    mels: 900"), "recipe:5: features.log_mel.mels");
  EXPECT_ERROR(graph_with_features("  log_mel: {mels: {min: 4, max: 8}}"), "a whole number from 1");
  EXPECT_ERROR(graph_with_features("  log_mel: {style: whisper}", 8000),
               "recipe:4: features.log_mel: sample_rate is 8000, but whisper features need 16000");
  EXPECT_ERROR(graph_with_features("  log_mel: {}\n  spec_augment: {time_width: 1.5}"),
               "recipe:5: features.spec_augment: time_width is 1.5,");
}

}  // namespace
}  // namespace badline::test
