#include "badline/bank.hpp"

#include <malloc.h>

#include <algorithm>

#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {

TEST(Bank, ReadsInBlocksWhatResamplingTheWholeFileGives) {
  const TempFolder folder;
  for (const int rate : {8000, 16000, 44100, 48000}) {
    save(folder / "long.flac", white_noise(17 * rate + 5), rate);
    const Bank bank(folder.path());
    const Samples whole = resample(load(folder / "long.flac").samples, rate, 16000);
    ASSERT_EQ(bank.length(0, 16000), whole.size());
    const Samples error = difference(bank.read(0, 16000, 0, whole.size()), whole);
    EXPECT_LT(std::max(std::ranges::max(error), -std::ranges::min(error)), 1e-4) << rate;
  }
}

TEST(Bank, KeepsToASegmentAndLoopsAtItsEnd) {
  const TempFolder folder;
  save(folder / "a.wav", speech(), 16000);
  const Bank bank(folder.write("m.jsonl", R"({"audio_filepath":"a.wav","offset":1,"duration":2})"));
  EXPECT_EQ(bank.length(0, 16000), 32000);
  EXPECT_EQ(bank.read(0, 16000, 31999, 2), (Samples{speech()[47999], speech()[16000]}));
}

TEST(Bank, OpensNoAudioUntilItIsUsed) {
  const TempFolder folder;
  const Bank bank(folder.write("m.jsonl", R"({"audio_filepath": "gone.wav"})"));
  EXPECT_EQ(bank.size(), 1);
  EXPECT_ERROR(bank.length(0, 16000), "gone.wav: No such file");
}

TEST(Bank, DrawsDependNeitherOnRowOrderNorOnWhereItLies) {
  const TempFolder elsewhere;
  std::filesystem::copy(speech_folder, elsewhere / "copy");
  std::vector<Clip> reversed = read_clips(elsewhere.path());
  std::ranges::reverse(reversed);
  const char* const step = "{type: babble, voices: 2, snr_db: 5}";
  EXPECT_EQ(graph_of(step, {.speech = Bank(reversed)})(speech(), 16000, {"a"}).audio,
            graph_of(step, {.speech = speech_folder})(speech(), 16000, {"a"}).audio);
}

TEST(Bank, HoldsNoMoreThanItsCache) {
  const auto heap_bytes = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  if (heap_bytes() == 0) GTEST_SKIP() << "a sanitizer has replaced the allocator";
  std::vector<Clip> clips(200, read_clips(speech_folder)[0]);
  for (std::size_t i = 0; i < clips.size(); ++i) clips[i].id = std::to_string(i);
  const Bank bank(clips, 4 << 20);
  const std::size_t before = heap_bytes();
  for (std::size_t i = 0; i < clips.size(); ++i) bank.read(i, 16000, 0, 1);
  EXPECT_GT(heap_bytes(), before + (2 << 20));
  EXPECT_LT(heap_bytes(), before + (4 << 20));
}

}  // namespace badline::test
