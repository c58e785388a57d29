#include "badline/corpus_tools.hpp"
#include "corpus_fixtures.hpp"

namespace badline::test {
namespace {

/// Hears the same ten letters in every clip, and fails on a very short one.
class TenLetterRecognizer : public Recognizer {
 public:
  RecognizerInfo info() const override { return {.sample_rate = 8000, .batch_size = 4}; }
  std::string transcribe(std::span<const float> audio) override {
    if (audio.size() < 100) throw RecognizerError("too short");
    return "abcdefghij";
  }
};

TEST(FilterClips, DropsBadLabelsAndBadGroupsAndSaysWhy) {
  const TempFolder folder;
  folder.write("a.wav", hiss_wav(800));
  folder.write("short.wav", hiss_wav(10));
  const auto clips = read_clips(folder.write("m.csv",
                                             "id,path,channel,text\n"
                                             "a1,a.wav,good,ABCDEFGHIJ!\n"
                                             "a2,a.wav,good,abcdefghij\n"
                                             "a3,a.wav,good,abcdefxxxx\n"
                                             "a4,a.wav,good,abcdexxxxx\n"
                                             "b1,a.wav,bad,abcdefghij\n"
                                             "b2,a.wav,bad,abcdefxxxx\n"
                                             "b3,a.wav,bad,xxxxxxxxxx\n"
                                             "c1,a.wav,good,\n"
                                             "c2,absent.wav,good,abc\n"
                                             "c3,short.wav,good,abc\n"),
                                {.columns = {{"offset", ""}}});
  TenLetterRecognizer recognizer;
  const Filtered filtered = filter_clips(reordered(clips), recognizer, {.by = "channel"});
  EXPECT_EQ(ids_in(filtered.kept), (IdList{"a1", "a2", "a3"}));
  EXPECT_EQ(filtered.report.to_value().at("dropped_groups").to_json(),
            R"([{"value":"bad","median_cer":0.4,"clips":3}])");

  write_filtered(filtered, {folder / "kept.jsonl"});
  const std::vector<Value> dropped = read_json_rows(folder / "kept.dropped.jsonl");
  std::string reasons;
  for (const Value& row : dropped) reasons += row.at("dropped").string() + " ";
  EXPECT_EQ(reasons, "cer group group cer no_text unreadable recognizer_failed ");
  EXPECT_EQ(dropped[0].at("why").string(), "its CER, 0.500, is above 0.4");
  EXPECT_EQ(dropped[0].at("hypothesis").string(), "abcdefghij");

  EXPECT_EQ(filter_clips(clips, recognizer).kept.size(), 5);
  EXPECT_ERROR(filter_clips(clips, recognizer, {.by = "source"}), "no clip has a value");
}

}  // namespace
}  // namespace badline::test
