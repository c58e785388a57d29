// Reads two epochs of degraded, padded batches, as a training loop would.
//   load_batches train.jsonl
#include <badline/badline.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 2) throw badline::UsageError("usage: load_batches MANIFEST_OR_FOLDER");

  const badline::Loader loader(badline::Graph("voip", {.seed = 0}), badline::read_clips(argv[1]),
                               {.batch_duration_s = 120});
  for (std::uint64_t epoch = 0; epoch < 2; ++epoch) {
    badline::BatchStream stream = loader.batches(epoch);
    while (const std::optional<badline::Batch> batch = stream.next()) {
      std::cout << "epoch " << epoch << ": " << batch->size() << " x " << batch->width
                << " samples, starting with " << batch->fields[0].at("id").string() << '\n';
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
