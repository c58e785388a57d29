#include <array>

#include "badline/manifest.hpp"
#include "corpus_fixtures.hpp"

namespace badline::test {

TEST(AugmentCopies, TakeEachSpeedOnceAndNeverBabbleWithTheirOwnClip) {
  const TempFolder folder;
  folder.write("in/a.wav", hiss_wav(7920, 1));
  folder.write("in/b.wav", hiss_wav(7920, 2));
  const auto recipe = folder.write("r.yaml",
                                   "sample_rate: 8000\nsteps:\n"
                                   "- {type: speed, factor: {choice: [0.9, 1.0, 1.1]}}\n"
                                   "- {type: babble, voices: 1, snr_db: {min: 0, max: 20}}\n");
  const auto run = [&](std::vector<std::string> more) {
    more.insert(more.begin(), {"augment", folder / "in", "-o", folder / "out", "--recipe", recipe});
    return run_badline(more);
  };
  ASSERT_EQ(run({"--copies", "3", "--manifest-format", "lhotse"}).err, "");
  const auto cuts = read_clips(folder / "out/cuts.jsonl.gz");
  ASSERT_EQ(ids_in(cuts),
            (IdList{"a-copy1", "a-copy2", "a-copy3", "b-copy1", "b-copy2", "b-copy3"}));
  for (std::size_t i = 0; i < cuts.size(); ++i) {
    EXPECT_EQ(load(cuts[i]).samples.size(), (std::array{8800, 7920, 7200})[i % 3]);
    EXPECT_TRUE(contains(field_text(cuts[i], "trace"), i < 3 ? "\"b\"" : "\"a\""));
  }
  const auto snr_db = [&](int i) {
    return cuts[i].fields().at("trace").list()[1].at("snr_db").number();
  };
  EXPECT_NE(snr_db(0), snr_db(1));

  EXPECT_TRUE(contains(run({"--copies", "2"}).err, "different number of copies"));
  EXPECT_TRUE(contains(run({"--copies", "3", "--channel", "0"}).err, "different channel"));
  EXPECT_EQ(run({"--overwrite"}).status, 0);
  EXPECT_EQ(visible_files(folder / "out").size(), 3);
}

}  // namespace badline::test
