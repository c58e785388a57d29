// Sends a clip over a VoIP call, and prints what happened to it.
//   augment_clip clip.wav call.wav
#include <badline/badline.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 3) throw badline::UsageError("usage: augment_clip INPUT OUTPUT");

  const badline::Graph graph("voip", {.seed = 0});
  const badline::Audio clip = badline::load(argv[1]);
  const badline::Output out = graph(clip.samples, clip.sample_rate, {.id = "clip-17", .epoch = 3});
  badline::save(argv[2], out.audio, out.sample_rate);
  std::cout << out.trace.to_json() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
