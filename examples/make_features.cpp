// Degrades a clip, and makes its masked log-mel features.
//   make_features clip.wav
#include <badline/badline.hpp>
#include <iostream>

namespace steps = badline::steps;

int main(int argc, char** argv) try {
  if (argc != 2) throw badline::UsageError("usage: make_features INPUT");
  const badline::Clip clip = badline::read_clips(argv[1]).front();

  const steps::Features wanted{.log_mel = {.style = "nemo"}, .spec_augment = {{.time_masks = 2}}};
  const badline::Graph graph(badline::Recipe(16000, {steps::G711{}}, wanted));
  const std::vector<float> audio = graph(clip).audio;
  const badline::Features features = graph.features(audio, {{std::ssize(audio)}}, {{clip.id}});

  std::cout << features.shape.mels << " mels\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
