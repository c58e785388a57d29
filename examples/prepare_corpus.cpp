// Splits a corpus, and writes a degraded copy of its training part.
//   prepare_corpus clips.jsonl out
#include <badline/badline.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 3) throw badline::UsageError("usage: prepare_corpus INPUT FOLDER");
  const std::filesystem::path folder = argv[2];

  const badline::Split split =
      badline::split_clips(badline::read_clips(argv[1]), {.by = "recording"});
  badline::write_split(split, folder / "split");

  const badline::AugmentSummary summary =
      badline::augment(badline::Graph("phone-line"), split.train, folder / "train");
  for (const badline::ClipFailure& failure : summary.failures) std::cerr << failure.cause << '\n';

  std::cout << "wrote " << summary.clips << " clips\n";
  return summary.failures.empty() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
