#include "badline/manifest.hpp"
#include "corpus_fixtures.hpp"
#include "storage/gzip.hpp"

namespace badline::test {
namespace {

class Manifest : public testing::Test {
 protected:
  std::vector<Clip> read(const std::string& name, const std::string& text,
                         const ReadOptions& options = {}) const {
    return read_clips(folder.write(name, text), options);
  }

  TempFolder folder;
};

TEST_F(Manifest, NemoRowsKeepEveryFieldAndCutOnlyWithAnOffset) {
  const auto clips =
      read("m.json", R"({"audio_filepath": "a.wav", "duration": 2, "lang": {"x": [1]}})"
                     "\n"
                     R"({"audio_filepath": "/b.wav", "offset": 1.5, "duration": 2, "speaker": 7})");
  EXPECT_EQ(ids_in(clips), (IdList{"a", "b@1.5"}));
  EXPECT_EQ(clips[0].path, folder / "a.wav");
  EXPECT_TRUE(clips[0].segment == Segment());
  EXPECT_EQ(clips[0].duration_s, 2);
  EXPECT_EQ(field_text(clips[0], "lang"), R"({"x":[1]})");
  EXPECT_TRUE(clips[1].segment == (Segment{1.5, 2}));
  EXPECT_EQ(clips[1].speaker, "7");
}

TEST_F(Manifest, EveryWayOfSavingATableGivesTheSameClips) {
  const std::string plain = "audio_filepath,text,offset,duration\né a.wav,\"hi, you\",0.5,1.25\n";
  const Clip clean = read("m.csv", plain)[0];
  EXPECT_EQ(field_text(clean, "text"), "hi, you");
  for (const std::string& text : std::vector<std::string>{
           "\xEF\xBB\xBF"
           "Audio_Filepath,TEXT,Offset,Duration\r\n\r\né a.wav,\"hi, you\",0.5,1.25\r\n,,,\r\n",
           "My corpus\n\naudio filepath;text;offset;duration\né a.wav;hi, you;0,5;1,25",
           "audio_filepath\ttext\toffset\tduration\ré a.wav\thi, you\t0.5\t1.25\r",
           detail::gzip(plain)}) {
    const auto clips = read("m.csv", text);
    ASSERT_EQ(clips.size(), 1);
    EXPECT_EQ(clips[0].path, clean.path);
    EXPECT_EQ(clips[0].fields().to_json(), clean.fields().to_json());
  }
}

TEST_F(Manifest, ColumnsCanBeNamed) {
  const std::string table = "Hang,Szöveg,text,Who\na.wav,jó,old,anna\n";
  EXPECT_ERROR(read("m.csv", table), "names its audio column");
  const Clip clip = read(
      "m.csv", table, {.columns = {{"audio", "hang"}, {"text", "Szöveg"}, {"speaker", "who"}}})[0];
  EXPECT_EQ(field_text(clip, "text"), "jó");
  EXPECT_EQ(field_text(clip, "original_text"), "old");
  EXPECT_EQ(clip.speaker, "anna");
  EXPECT_ERROR(read("m.csv", table, {.columns = {{"audio", "hang"}, {"speaker", "spk"}}}),
               "no row has the column 'spk'");
  EXPECT_ERROR(read("m.csv", table, {.columns = {{"txt", "x"}}}), "did you mean 'text'");
}

TEST_F(Manifest, StartAndEndCutAFileOnlyWhereThatIsClear) {
  const auto turns = read("m.csv", "path,start,end\na.wav,0,1.1\na.wav,1.1,3.3\n");
  EXPECT_TRUE(turns[1].segment == (Segment{1.1, 2.2}));
  const std::string lone = "path,start,end\na.wav,5,6\n";
  EXPECT_ERROR(read("m.csv", lone), "unclear whether the start and end times cut");
  EXPECT_TRUE(read("m.csv", lone, {.columns = {{"offset", "start"}}})[0].segment ==
              (Segment{5, 1}));
  EXPECT_TRUE(read("m.csv", lone, {.columns = {{"offset", ""}}})[0].segment == Segment());
}

TEST_F(Manifest, RowsThatShareAFileNeverLoseTheirStartsSilently) {
  const std::string lengths = "id,path,start,duration\nx,a.wav,0,1\ny,a.wav,3,1.5\n";
  for (const char* table : {"id,path,start,end\nx,a.wav,1,2\ny,a.wav,3,\n",
                            "id,path,start,end\nx,a.wav,0:01,0:02\ny,a.wav,0:03,0:04\n"}) {
    EXPECT_ERROR(read("m.csv", table), "unclear whether the start and end times cut");
  }
  EXPECT_TRUE(read("m.csv", lengths)[1].segment == (Segment{3, 1.5}));
  EXPECT_TRUE(read("m.csv", "path,begin_time,end_time\na.wav,0,1\na.wav,3,4\n")[1].segment ==
              (Segment{3, 1}));
  EXPECT_TRUE(read("m.csv", "path,start\na.wav,Monday\nb.wav,7\n")[1].segment == Segment());
}

TEST_F(Manifest, AChosenChannelLeavesOutTheOtherSidesRows) {
  const std::string calls =
      "path,channel_selector,channel\na.wav,A,news\na.wav,1,news\nb.wav,,news\n";
  EXPECT_EQ(ids_in(read("m.csv", calls)), (IdList{"a#0", "a#1", "b"}));
  const auto second = read("m.csv", calls, {.channel = 1});
  EXPECT_EQ(ids_in(second), (IdList{"a#1", "b"}));
  EXPECT_EQ(second[1].segment.channel, 1);
}

TEST_F(Manifest, IdsTakeAsManyFoldersAsTellThemApart) {
  EXPECT_EQ(ids_in(read("m.csv", "path\nx/p/a.wav\ny/p/a.wav\nx/b.wav\nx/b.flac\nx/c.wav\n")),
            (IdList{"x/p/a", "y/p/a", "b.wav", "b.flac", "c"}));
  EXPECT_ERROR(read("m.csv", "path,id\na.wav,x\nb.wav,y\nc.wav,x\n"), "clips 1 and 3 both have");
}

TEST_F(Manifest, RelativePathsStartAtOneFolderAndNeverAbove) {
  const auto audio = folder.write("wavs/a.wav", "");
  EXPECT_EQ(read("data/m.csv", "path\nwavs/a.wav\n")[0].path, folder / "data/wavs/a.wav");
  {
    const InFolder working(folder.path());
    EXPECT_TRUE(equivalent(audio, read("data/m.csv", "path\nwavs/a.wav\n")[0].path));
    EXPECT_ERROR(read("data/m.csv", "path\nwavs/a.wav\nwavs/b.wav\n"),
                 "with the folder that its paths start from");
    folder.write("data/wavs/b.wav", "");
    EXPECT_EQ(read("data/m.csv", "path\nwavs/a.wav\nwavs/b.wav\n")[0].path,
              folder / "data/wavs/a.wav");
  }
  EXPECT_EQ(read("m.csv", "path\nwavs\\a.wav\n")[0].path, audio);
  EXPECT_EQ(read("m.csv", "path\nwavs/a.wav\n", {.audio_root = "/there"})[0].path,
            "/there/wavs/a.wav");
}

TEST_F(Manifest, FaultsAreNamedWithTheirLine) {
  const std::string good = "{\"audio_filepath\": \"a.wav\"}\n\n";
  EXPECT_ERROR(read("m.jsonl", good + "{\"audio_filepath\": }"), "m.jsonl:3: not valid JSON");
  EXPECT_ERROR(read("m.jsonl", good + "{\"text\": \"a\"}"), "m.jsonl:3: the row names no audio");
  EXPECT_ERROR(read("m.jsonl", good + "[1]"), "m.jsonl:3: a row is [1]");
  EXPECT_ERROR(read("m.jsonl", good + "{\"path\": \"caf\xe9\"}"), "m.jsonl:3: not UTF-8");
  EXPECT_ERROR(read("m.csv", "path,offset\na.wav,-1\n"), "m.csv:2: 'offset' is \"-1\"");
  EXPECT_ERROR(read("m.csv", "path,text\na.wav,hi, you\n"), "m.csv:2: 3 cells under 2 columns");
  EXPECT_ERROR(read("m.csv", "path\ns3://bucket/a.wav\n"), "only local files are read");
  EXPECT_ERROR(read("m.csv", "path,duration\na.wav,1\nTotal,1\n"), "m.csv:3: this row of totals");
  EXPECT_ERROR(read("m.jsonl", "# mine\n" + good), "m.jsonl:1: not valid JSON");
  EXPECT_ERROR(read("m.jsonl", "\n"), "it holds no audio clips");
  EXPECT_ERROR(read("m.jsonl.gz", detail::gzip(good).substr(0, 20)), "damaged or truncated");
  EXPECT_ERROR(read_clips("/dev/zero"), "not UTF-8");
}

TEST_F(Manifest, LongFilesKeepTheirOrderAndLineNumbers) {
  constexpr int rows = 9000;
  std::string json;
  std::string list = "[";
  std::string table = "path,text\n";
  for (int i = 0; i < rows; ++i) {
    const std::string row = fmt::format(R"({{"path": "{}.wav", "text": "{:100}"}})", i, i);
    json += row + "\n";
    list += (i == 0 ? "\n" : ",\n") + row;
    table += fmt::format("{0}.wav,\"a\n{0:100}\nb\"\n", i);
  }
  for (const std::string& text : {json, list + "]", table}) {
    const auto clips = read("m", text);
    ASSERT_EQ(clips.size(), rows);
    for (int i = 0; i < rows; ++i) ASSERT_EQ(clips[i].id, std::to_string(i));
  }
  EXPECT_ERROR(read("m", json + "{"), "m:9001: not valid JSON");
  EXPECT_ERROR(read("m", json + "\xff"), "m:9001: not UTF-8");
  EXPECT_ERROR(read("m", table + "a,b,c"), "m:27002: 3 cells");
}

}  // namespace
}  // namespace badline::test
