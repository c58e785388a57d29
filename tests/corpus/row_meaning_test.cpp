#include <set>

#include "badline/augment.hpp"
#include "badline/corpus_tools.hpp"
#include "corpus_fixtures.hpp"

namespace badline::test {
namespace {

class RowMeaning : public testing::Test {
 protected:
  std::vector<Clip> read(const std::string& text, const ReadOptions& options = {}) const {
    return read_clips(folder.write("rows", text), options);
  }

  /// A field of a clip of four seconds, once that is played at half its speed.
  static std::string slowed(const char* name, const char* json) {
    const Output output{std::vector<float>(64000), 8000,
                        Trace::from_json(R"([{"type":"x","time_scale":2}])")};
    const Clip clip{.row = fmt::format(R"({{"{}":{}}})", name, json)};
    return degraded_fields(clip, output).at(name).to_json();
  }

  TempFolder folder;
  std::vector<float> left = exact_hiss(32000);
  std::vector<float> right = exact_hiss(32000, 1);
  std::filesystem::path mono = folder.write("a.wav", wav_of_channels({left}));
  std::filesystem::path call = folder.write("call.wav", wav_of_channels({left, right}));
};

TEST_F(RowMeaning, TimesCutUnderAnyUsualNameAndUnit) {
  for (const char* table :
       {"path,start_sec,end_sec\na.wav,0,1\na.wav,1.5,2\n",
        "path,Start (ms),End (ms)\na.wav,0,1000\na.wav,1500,2000\n",
        "path,beginTime,stopTime\na.wav,0:00:00,0:00:01\na.wav,0:00:01.5,0:00:02\n",
        "path,offset_ms,duration_ms\na.wav,0,1000\na.wav,1500,500\n",
        "path,start_sample,end_sample\na.wav,0,8000\na.wav,12000,16000\n",
        "ID,duration,wav,start,stop\nu,4,$data_root/a.wav,12000,16000\n",
        R"({"u": {"wav": {"file": "a.wav", "start": 12000, "stop": 16000}}})"}) {
    const Clip clip = read(table).back();
    EXPECT_TRUE(load(clip).samples == slice_of(left, 12000, 4000)) << table;
    write_manifest({&clip, 1}, folder / "again.jsonl");
    EXPECT_TRUE(read_clips(folder / "again.jsonl")[0].segment == clip.segment) << table;
  }
}

TEST_F(RowMeaning, AUnitThatIsNotStatedIsAskedFor) {
  const std::string table = "path,from,to\na.wav,1500,2000\n";
  EXPECT_TRUE(read(table, {.columns = {{"offset", "from:ms"}, {"end", "to"}}})[0].segment ==
              (Segment{1.5, 0.5}));
  EXPECT_ERROR(load(read(table, {.columns = {{"offset", "from"}, {"end", "to"}}})[0]), "NAME:ms");
  EXPECT_ERROR(read("path,start,end,duration\na.wav,0,900,0.9\na.wav,900,2000,1.1\n"),
               "start:UNIT");
  EXPECT_ERROR(read("path,start_frame,end_frame\na.wav,0,9\na.wav,9,20\n"), "unclear whether");
  EXPECT_ERROR(read("path;start_ms;end_ms\na.wav;0;900\na.wav;1,000;2,000\n"),
               "rows:3: 'start_ms' is");
  EXPECT_ERROR(read("ID,duration,wav,start,stop\nu,1,a.wav,1,2\n"), "cannot be its length");
}

TEST_F(RowMeaning, DifferentTextsNeverSilentlyGetTheSameAudio) {
  const std::string table = "id,path,t0,text\nx,a.wav,0,first\ny,a.wav,2,rest\n";
  EXPECT_ERROR(read(table), "'first' and 'rest' are texts of the same audio");
  EXPECT_EQ(read(table, {.columns = {{"offset", ""}}}).size(), 2);
}

TEST_F(RowMeaning, ADurationFarFromTheFilesIsAnErrorOrCuts) {
  const std::string first = R"({"audio_filepath": "a.wav", "duration": 1})";
  EXPECT_ERROR(load(read(first)[0]), "it lasts 4 s, and its row says 1 s");
  EXPECT_EQ(load(read(first, {.columns = {{"offset", "0"}}})[0]).duration_s(), 1);
  EXPECT_EQ(load(read(first, {.columns = {{"duration", ""}}})[0]).duration_s(), 4);
  EXPECT_EQ(load(read(R"({"audio_filepath": "a.wav", "duration": 3.9})")[0]).duration_s(), 4);
  EXPECT_EQ(
      load(read(first + "\n" + R"({"audio_filepath": "a.wav", "offset": 1})")[0]).duration_s(), 1);
}

TEST_F(RowMeaning, ChannelsAAndBAreSides) {
  const auto sides = read("path,channel\ncall.wav,A\ncall.wav,B\n");
  EXPECT_TRUE(load(sides[1]).samples == right);
  const Output output{left, 8000};
  EXPECT_FALSE(read(degraded_fields(sides[1], output).to_json())[0].segment.channel);
  const std::string numbered = "id,path,channel\nx,call.wav,0\ny,call.wav,1\n";
  EXPECT_ERROR(read(numbered), "may count from 0 or from 1");
  EXPECT_EQ(read(numbered, {.columns = {{"channel", "channel"}}})[1].segment.channel, 1);
}

TEST_F(RowMeaning, ASideWithAFileOfItsOwnIsThatFile) {
  const Clip side = read("path,channel\na.wav,B\n")[0];
  EXPECT_EQ(side.id, "a");
  EXPECT_TRUE(load(side).samples == left);
  EXPECT_ERROR(read("path,channel,text\na.wav,A,yes\na.wav,B,no\n"), "texts of the same audio");
  EXPECT_ERROR(load(read("path,channel_selector\na.wav,1\n")[0]), "there is no channel 1");
}

TEST_F(RowMeaning, EachChannelBecomesAClipWithoutTheMixsText) {
  const auto clips = read("path,text\na.wav,one\ncall.wav,both\n", {.each_channel = true});
  ASSERT_EQ(ids_in(clips), (IdList{"a", "call#0", "call#1"}));
  EXPECT_TRUE(load(clips[2]).samples == right);
  EXPECT_EQ(clips[0].text, "one");
  EXPECT_EQ(clips[2].text, std::nullopt);
  EXPECT_EQ(field_text(clips[2], "original_text"), "both");
}

TEST_F(RowMeaning, NemosSkipmeAndTextFilepathMeanWhatTheyDoThere) {
  folder.write("a.txt", "two\nlines\n");
  const auto clips = read(R"({"audio_filename": "a.wav", "text_filepath": "a.txt", "_skipme": ""})"
                          "\n"
                          R"({"audio_filepath": "b.wav", "_skipme": "noisy"})");
  ASSERT_EQ(clips.size(), 1);
  EXPECT_EQ(clips[0].text, "two lines");
}

TEST_F(RowMeaning, LabelsMoveUnderEverySpellingAndOtherNumbersStay) {
  EXPECT_EQ(slowed("x", R"([{"begin":1.0,"Stop":2}])"), R"([{"begin":2.0,"Stop":4.0}])");
  EXPECT_EQ(slowed("x", R"([{"startMs":500,"end_ms":900}])"),
            R"([{"startMs":1000,"end_ms":1800}])");
  EXPECT_EQ(slowed("x", R"([{"startTime":"1.5s","end_time":"2"}])"),
            R"([{"startTime":"3s","end_time":"4"}])");
  EXPECT_EQ(slowed("x", R"([{"timestamp":[1,null]}])"), R"([{"timestamp":[2.0,null]}])");
  EXPECT_EQ(slowed("entities", R"([{"start":5,"end":15}])"), R"([{"start":5,"end":15}])");
  EXPECT_EQ(slowed("x", R"([{"start_char":5,"end_char":9}])"),
            R"([{"start_char":5,"end_char":9}])");
  EXPECT_EQ(slowed("duration_ms", "4000"), "8000");
  EXPECT_ERROR(slowed("x", R"([{"start":1,"end":3}])"), "unclear what the starts and ends in 'x'");
  EXPECT_ERROR(slowed("words", R"([{"start":2000,"end":3000}])"), "start_ms and end_ms");
  EXPECT_ERROR(slowed("words", R"([{"start_frame":2,"end_frame":3}])"), "cannot follow the audio");
}

TEST(SplitByDefault, KeepsARecordingAndEverySpellingOfASpeakerOnOneSide) {
  std::vector<Value> rows;
  const auto add = [&](const std::string& file, const Value& speaker) {
    rows.emplace_back(Value::Map{{"path", file},
                                 {"offset", rows.size()},
                                 {"duration", 1},
                                 {"speaker", speaker},
                                 {"group", file[0] == 'c' ? file : file.substr(1)}});
  };
  for (int i = 0; i < 12; ++i) {
    for (const char* role : {"agent", "caller"})
      add(fmt::format("c{}", i), fmt::format("{}{}", role, i));
    add(fmt::format("w{}", i), i);
    add(fmt::format("x{}", i), i * 1.0);
    add(fmt::format("yn{}", i), fmt::format("Ren\u00E9 {}", i));
    add(fmt::format("zn{}", i), fmt::format(" Rene\u0301  {}", i));
  }
  const auto groups_on_two_sides = [&](bool share) {
    const Split split = split_clips(
        clips_of_rows(rows), {.dev_hours = 0.005, .test_hours = 0.005, .share_recordings = share});
    std::map<std::string, std::set<const void*>> sides;
    for (const auto* part : {&split.train, &split.dev, &split.test, &split.unused}) {
      for (const Clip& clip : *part) sides[field_text(clip, "group")].insert(part);
    }
    return std::ranges::count_if(sides, [](const auto& entry) { return entry.second.size() > 1; });
  };
  EXPECT_EQ(groups_on_two_sides(false), 0);
  EXPECT_GT(groups_on_two_sides(true), 0);
}

}  // namespace
}  // namespace badline::test
