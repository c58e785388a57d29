#include "badline/bank.hpp"
#include "corpus_fixtures.hpp"

namespace badline::test {
namespace {
namespace fs = std::filesystem;

class Corpora : public testing::Test {
 protected:
  TempFolder folder;
  std::string wav = hiss_wav(8000);
};

TEST_F(Corpora, AreReadAsTheyAreShipped) {
  struct Shipped {
    const char* table;
    const char* rows;
    const char* audio;
    bool describes_folder = true;
  };
  const Shipped corpora[] = {
      {"lj/metadata.csv", "LJ1-1|\"Mill 2|mill two\n", "lj/wavs/LJ1-1.wav"},
      {"lj2/metadata.csv", "LJ1-1|mill two\n", "lj2/wavs/LJ1-1.wav"},
      {"fl/dev.tsv", "8\t55.wav\t\"Mill\tmill two\tm i |\t8000\tMALE\n", "fl/audio/dev/55.wav"},
      {"mls/transcripts.txt", "7_9_0\tmill two\n", "mls/audio/7/9/7_9_0.opus"},
      {"vox/asr_dev.tsv", "id\traw_text\tnormalized_text\n20200101-a\tMill\tmill two\n",
       "vox/2020/20200101-a.ogg"},
      {"mfa/a.lab", "mill\r\ntwo\r\n", "mfa/a.wav"},
      {"txt/a.TXT", "mill two", "txt/a.wav"},
      {"sb/a.json", "{\n\"u\": {\"wav\": \"{data_root}/a.wav\", \"words\": \"mill two\"}\n}",
       "sb/a.wav", false},
      {"sb/a.csv", "ID,duration,wav,wrd\nu,1,a.wav,mill two\n", "sb/a.wav", false}};
  for (const Shipped& corpus : corpora) {
    const fs::path audio = folder.write(corpus.audio, wav);
    const fs::path table = folder.write(corpus.table, corpus.rows);
    const auto clips = read_clips(corpus.describes_folder ? table.parent_path() : table);
    ASSERT_EQ(clips.size(), 1) << table;
    EXPECT_EQ(clips[0].path, audio);
    EXPECT_EQ(clips[0].text, "mill two") << table;
  }
  EXPECT_EQ(read_clips(folder / "mls/transcripts.txt")[0].speaker, "7");
}

TEST_F(Corpora, OpenSlrListsGiveRoomsFromAnyWorkingFolder) {
  const fs::path room = folder.write("RIRS_NOISES/small/Room1/a.wav", wav);
  const Clip clip = read_clips(folder.write(
      "RIRS_NOISES/small/rir_list", "--rir-id 1 --room-id r1 RIRS_NOISES/small/Room1/a.wav\n"))[0];
  EXPECT_EQ(clip.path, room);
  EXPECT_EQ(field_text(clip, "room_id"), "r1");
}

TEST_F(Corpora, LabelsWithTimesAreNoTranscriptAndStopNoBank) {
  folder.write("a.wav", wav);
  folder.write("a.txt", "0 46797 she had\n");
  EXPECT_EQ(read_clips(folder.path())[0].text, std::nullopt);
  EXPECT_EQ(field_text(read_clips(folder.path())[0], "timed_labels"), "0 46797 she had");
  folder.write("a.txt", "caf\xe9");
  EXPECT_ERROR(read_clips(folder.path()), "a.txt:1: not UTF-8");
  EXPECT_EQ(Bank(folder.path()).size(), 1);
}

TEST_F(Corpora, ColumnsWithoutAHeaderAreNamedByPosition) {
  const fs::path table = folder.write("list.txt", "a.wav|7|one, two\nb.wav|8|three\n");
  EXPECT_ERROR(read_clips(table), "count the columns");
  const auto clips =
      read_clips(table, {.columns = {{"audio", "1"}, {"speaker", "2"}, {"text", "3"}}});
  ASSERT_EQ(ids_in(clips), (IdList{"a", "b"}));
  EXPECT_EQ(clips[0].speaker + clips[0].text.value_or(""), "7one, two");
}

TEST_F(Corpora, Utf16IsReadAndBinaryTablesAreNamed) {
  const std::u16string_view wide = u"\uFEFFaudio\ttext\r\na.wav\tcafé 😀\r\n";
  const std::string bytes(reinterpret_cast<const char*>(wide.data()), 2 * wide.size());
  EXPECT_EQ(read_clips(folder.write("m.txt", bytes))[0].text, "café 😀");
  EXPECT_ERROR(read_clips(folder.write("m.txt", bytes + "x")), "damaged or cut off");
  EXPECT_ERROR(read_clips(folder.write("m.xlsx", "PK\3\4..[Content_Types].xml")), "a workbook");
  EXPECT_ERROR(read_clips(folder.write("m.pq", "PAR1\x15")), "Dataset.from_parquet");
}

TEST_F(Corpora, NoAudioOrLabelInAFolderOrArchiveIsPassedOver) {
  folder.write("in/1/1-2-0.wav", wav);
  folder.write("in/1/1-2.trans.txt", "1-2-0 HELLO\n");
  fs::create_symlink("1/1-2-0.wav", folder / "in/link.wav");
  fs::create_symlink("/absent.wav", folder / "in/out.wav");
  folder.write("set/loose.wav", wav);
  run_or_fail({"tar", "-cf", folder / "set/0.tar", "-C", folder / "in", "."});
  const auto clips = read_clips(folder / "set");
  ASSERT_EQ(ids_in(clips), (IdList{"loose", "1-2-0", "link", "out"}));
  EXPECT_EQ(clips[1].text, "HELLO");
  EXPECT_EQ(load(clips[2]).duration_s(), 1);
  EXPECT_ERROR(load(clips[3]), "a link to a file outside");
  folder.write("set/1/1-2-0.wav", wav);
  EXPECT_EQ(read_clips(folder / "set").size(), 4);
  fs::create_symlink("/absent", folder / "set/more");
  EXPECT_ERROR(read_clips(folder / "set"), "this link leads nowhere");
}

}  // namespace
}  // namespace badline::test
