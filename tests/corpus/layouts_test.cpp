#include <clocale>

#include "badline/bank.hpp"
#include "corpus_fixtures.hpp"
#include "storage/gzip.hpp"

namespace badline::test {
namespace {
namespace fs = std::filesystem;

class Layouts : public testing::Test {
 protected:
  /// A recording with a file for each side of a call, as Lhotse lists it.
  static std::string two_file_recording() {
    return R"({"id":"call","sources":[{"type":"file","channels":[0],"source":"a.wav"},)"
           R"({"type":"file","channels":[1],"source":"b.wav"}],"sampling_rate":8000,)"
           R"("num_samples":16000,"duration":2.0})";
  }

  TempFolder folder;
  std::vector<float> samples = exact_hiss(16000);
  std::string wav = wav_of_channels({samples});
};

TEST_F(Layouts, AFolderGivesItsAudioAndNothingElse) {
  for (const char* name : {"b.WAV", "sub/a.flac", "README.md", ".hidden.wav", "._b.wav",
                           "out/c.wav", "metadata.csv"}) {
    folder.write(name, "fname,label\n");
  }
  fs::create_directory_symlink(folder.path(), folder / "sub/loop");
  EXPECT_EQ(ids_in(read_clips(folder.path(), {.exclude = folder / "out"})), (IdList{"b", "a"}));
}

TEST_F(Layouts, Kaldi) {
  const InFolder recipe(folder.path());
  folder.write("wav/r 1.wav", wav);
  folder.write("data/dev/wav.scp", "r1\twav/r 1.wav\r\n");
  folder.write("data/dev/text", "u1 hello  there\nu2\n");
  folder.write("data/dev/utt2spk", "u1 anna\nu2 bob\n");
  folder.write("data/dev/spk2gender", "anna f\n");
  folder.write("data/dev/utt2domain", "u2 news\n");
  EXPECT_ERROR(read_clips(folder / "data/dev"), "text:1: 'u1' is not in");
  folder.write("data/dev/segments", "u1 r1 0.5 1.25\nu2 r1 1.5 -1\n");
  const auto clips = read_clips(folder / "data/dev");
  EXPECT_EQ(ids_in(read_clips(folder / "data/dev/wav.scp")), (IdList{"u1", "u2"}));
  EXPECT_EQ(load(clips[0]).samples, slice_of(samples, 4000, 6000));
  EXPECT_EQ(load(clips[1]).samples, slice_of(samples, 12000, 4000));
  EXPECT_EQ(field_text(clips[0], "text"), "hello  there");
  EXPECT_EQ(field_text(clips[0], "gender"), "f");
  EXPECT_EQ(field_text(clips[1], "domain"), "news");
  EXPECT_EQ(clips[1].speaker, "bob");
  folder.write("data/dev/utt2dur", "u1 0.75\nu2 0.5\n");
  EXPECT_EQ(read_clips(folder / "data/dev")[1].duration_s, 0.5);

  folder.write("data/dev/segments", "u1 r1 0 1\nu2 r2 0 1\n");
  EXPECT_ERROR(read_clips(folder / "data/dev"), "segments:2: the recording 'r2' is not in");
  folder.write("data/dev/segments", "u1 r1 0 1\nu2 r1 2 1\n");
  EXPECT_ERROR(read_clips(folder / "data/dev"), "segments:2: a segment is");
  folder.write("data/dev/utt2spk", "u1 anna\nu1 bob\n");
  EXPECT_ERROR(read_clips(folder / "data/dev"), "utt2spk:2: 'u1' is also on line 1");
}

TEST_F(Layouts, LhotseRecordingsWithSupervisions) {
  folder.write("b.wav", wav);
  const auto recordings =
      folder.write("x_recordings_dev.jsonl.gz", detail::gzip(two_file_recording()));
  EXPECT_ERROR(read_clips(recordings), "are not one channel of a file");
  const auto supervisions = folder.write(
      "x_supervisions_dev.jsonl",
      R"({"id":"s0","recording_id":"call","start":0,"duration":1,"channel":0})"
      "\n"
      R"({"id":"s1","recording_id":"call","start":1,"duration":0.5,"channel":1,"text":"hi",)"
      R"("speaker":"bob","custom":{"age":9},"alignment":{"word":[["hi",1.1,0.2,null]]}})");
  EXPECT_EQ(ids_in(read_clips(recordings)), (IdList{"s0", "s1"}));
  const auto clips = read_clips(supervisions, {.channel = 1});
  ASSERT_EQ(ids_in(clips), IdList{"s1"});
  EXPECT_EQ(load(clips[0]).samples, slice_of(samples, 8000, 4000));
  EXPECT_EQ(clips[0].speaker, "bob");
  EXPECT_EQ(field_text(clips[0], "age"), "9");
  EXPECT_EQ(field_text(clips[0], "words"), R"([{"word":"hi","start":0.1,"end":0.3}])");
}

TEST_F(Layouts, ALhotseCutWithSeveralSupervisionsIsADialogue) {
  const std::string cut =
      R"({"id":"c","start":0.5,"duration":1,"channel":0,"supervisions":[)"
      R"({"start":0.4,"duration":0.2,"channel":0,"text":"yes","speaker":"b"},)"
      R"({"start":0,"duration":0.9,"channel":0,"text":"is it","speaker":"a"}],"recording":)" +
      two_file_recording();
  const Clip clip = read_clips(folder.write("cuts.jsonl", cut + R"(,"type":"MonoCut"})"))[0];
  EXPECT_EQ(field_text(clip, "text"), "is it <sc> yes");
  EXPECT_EQ(clip.fields().at("turns").list().size(), 2);
  EXPECT_EQ(clip.turns, (std::vector<Turn>{{"b", 0.4, 0.6, "yes"}, {"a", 0, 0.9, "is it"}}));
  EXPECT_TRUE(clip.segment == (Segment{0.5, 1}));
  EXPECT_EQ(read_clips(folder.path())[0].fields(), clip.fields());

  EXPECT_ERROR(read_clips(folder.write("cuts.jsonl", cut + R"(,"type":"MixedCut"})")), "MixedCut");
  const std::string sped = cut.substr(0, cut.size() - 1) + R"(,"transforms":[{"name":"Speed"}]})";
  EXPECT_ERROR(read_clips(folder.write("cuts.jsonl", sped + R"(,"type":"MonoCut"})")),
               "cuts.jsonl:1: the recording has the transform Speed");
}

TEST_F(Layouts, CommonVoice) {
  const auto audio = folder.write("clips/a.mp3", "");
  folder.write("clip_durations.tsv", "clip\tduration[ms]\na.mp3\t4320\n");
  folder.write("validated.tsv", "client_id\tpath\tsentence\tage\nabc\ta.mp3\t\"Go, he said\t\n");
  const Clip clip = read_clips(folder.path())[0];
  EXPECT_EQ(clip.path, audio);
  EXPECT_EQ(clip.speaker, "abc");
  EXPECT_EQ(clip.duration_s, 4.32);
  EXPECT_EQ(field_text(clip, "text"), "\"Go, he said");
}

TEST_F(Layouts, ATablesRowsKeepTheirOwnFieldsWhereCellsAreOnlySometimesEqual) {
  const std::vector<std::array<std::string, 3>> rows = {
      {"a.wav", "one and the same sentence", "one and the same sentence"},
      {"b.wav", "what was said this time", "what was heard this time"},
      {"c.wav", "short", "short"},
      {"d.wav", "", "a note beside no text at all"}};
  std::string table = "path,sentence,note\n";
  for (const auto& row : rows) table += row[0] + "," + row[1] + "," + row[2] + "\n";
  const auto clips = read_clips(folder.write("table.csv", table));
  ASSERT_EQ(clips.size(), rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Value expected = Value::Map{{"path", rows[i][0]},
                                      {"sentence", rows[i][1]},
                                      {"note", rows[i][2]},
                                      {"audio_filepath", rows[i][0]},
                                      {"text", rows[i][1]}};
    EXPECT_EQ(clips[i].fields().to_json(), expected.to_json());
  }
}

TEST_F(Layouts, LibriSpeech) {
  folder.write("SPEAKERS.TXT", ";ID |SEX|\n190  | M | dev\n19   | F | dev\n");
  folder.write("dev/19/198/19-198-0001.flac", "");
  folder.write("dev/19/198/19-198.trans.txt", "19-198-0000 ONE\n19-198-0001 TWO WORDS\n");
  const auto clips = read_clips(folder / "dev");
  ASSERT_EQ(ids_in(clips), IdList{"19-198-0001"});
  EXPECT_EQ(clips[0].speaker, "19");
  EXPECT_EQ(field_text(clips[0], "text"), "TWO WORDS");
  EXPECT_EQ(field_text(clips[0], "gender"), "f");
}

TEST_F(Layouts, HuggingFaceAudioFolders) {
  folder.write("test/a.wav", wav);
  folder.write("test/metadata.csv", "file_name,transcription\na.wav,one\n");
  folder.write("train/data/b.wav", wav);
  folder.write("train/metadata.jsonl", R"({"file_name": "data/b.wav", "Sentence": "two"})");
  const auto clips = read_clips(folder.path());
  ASSERT_EQ(ids_in(clips), (IdList{"a", "b"}));
  EXPECT_EQ(field_text(clips[0], "text") + field_text(clips[1], "text"), "onetwo");
  EXPECT_EQ(load(clips[1]).samples, samples);
}

TEST_F(Layouts, WebDatasetShardsOfEveryTarFormat) {
  const std::string name = std::string(60, 'd') + "/" + std::string(80, 'n');
  folder.write("in/" + name + ".wav", wav);
  folder.write("in/" + name + ".txt", "hello\n");
  folder.write("in/" + name + ".json", R"({"speaker": "anna", "start": 70, "end": 72})");
  for (const std::string format : {"gnu", "pax", "ustar"}) {
    const fs::path shard = folder / format / (format == "pax" ? "0.tar.gz" : "0.tar");
    fs::create_directory(shard.parent_path());
    run_or_fail({"tar", "--format", format, "-caf", shard, "-C", folder / "in", "."});
    const auto clips = read_clips(shard.parent_path());
    ASSERT_EQ(ids_in(clips), IdList{std::string(80, 'n')}) << format;
    EXPECT_EQ(field_text(clips[0], "text") + clips[0].speaker, "helloanna");
    EXPECT_EQ(load(clips[0]).samples, samples);
    EXPECT_EQ(Bank(shard).read(0, 8000, 100, 50), slice_of(samples, 100, 50));
    EXPECT_ERROR(load(shard / "other.wav"), "the archive holds no such file");
  }
  const std::string bytes = detail::read_file(folder / "gnu/0.tar");
  EXPECT_ERROR(read_clips(folder.write("cut.tar", bytes.substr(0, 20000))),
               "cut.tar: the archive is truncated");
  EXPECT_ERROR(read_clips(folder.write("text.tar", std::string(2000, 'x'))), "not a tar archive");
}

TEST_F(Layouts, ATarKeepsItsNamesAndLinksInAnyLocale) {
  const std::string decomposed = "cafe\u0301";
  fs::create_hard_link(folder.write("in/" + decomposed + ".wav", wav), folder / "in/link.wav");
  for (const char* locale : {"C.UTF-8", "C"}) {
    const fs::path shard = folder / (std::string(locale) + ".tar");
    run_or_fail({"tar", "--format=pax", "-cf", shard, "-C", folder / "in", "."});
    ASSERT_NE(std::setlocale(LC_CTYPE, locale), nullptr);
    const auto clips = read_clips(shard);
    EXPECT_EQ(ids_in(clips), (IdList{decomposed, "link"}));
    for (const Clip& clip : clips) EXPECT_EQ(load(clip).samples, samples);
  }
}

TEST_F(Layouts, ATarThatIsNotWholeIsRefused) {
  folder.write("a.wav", wav);
  folder.write("b.wav", wav);
  run_or_fail(
      {"tar", "--format=gnu", "-cf", folder / "0.tar", "-C", folder.path(), "a.wav", "b.wav"});
  std::string bytes = detail::read_file(folder / "0.tar");
  const std::size_t second = bytes.find("b.wav");
  EXPECT_ERROR(read_clips(folder.write("1.tar", bytes.substr(0, second))), "is truncated");
  bytes[second] = 'c';
  EXPECT_ERROR(read_clips(folder.write("2.tar", bytes)), fmt::format("damaged at byte {}", second));
}

TEST_F(Layouts, NemoTarredSets) {
  folder.write("in/_data_a.wav", wav);
  folder.write("set/tarred_audio_manifest.json",
               R"({"audio_filepath":"_data_a.wav","offset":0,"duration":1,"shard_id":3})"
               "\n"
               R"({"audio_filepath":"_data_a-sub1.wav","offset":1,"duration":1,"shard_id":3})");
  run_or_fail({"tar", "-cf", folder / "set/audio_3.tar", "-C", folder / "in", "_data_a.wav"});
  const auto clips = read_clips(folder / "set");
  EXPECT_EQ(load(clips[0]).samples, slice_of(samples, 0, 8000));
  EXPECT_EQ(load(clips[1]).samples, slice_of(samples, 8000, 8000));
}

TEST(RealManifests, KaldiAndLhotseAgreeOnTheSameCorpus) {
  SKIP_WITHOUT_DATA();
  const fs::path manifests = data_folder() / "files/manifests";
  const auto kaldi = read_clips(manifests / "kaldi");
  const auto lhotse = read_clips(manifests / "lhotse/supervisions.jsonl.gz");
  ASSERT_EQ(kaldi.size(), 38);
  ASSERT_EQ(ids_in(kaldi), ids_in(lhotse));
  for (std::size_t i = 0; i < kaldi.size(); ++i) {
    EXPECT_EQ(kaldi[i].path, lhotse[i].path);
    EXPECT_EQ(kaldi[i].source, AudioSource::blocked_command);
    EXPECT_EQ(kaldi[i].duration_s, lhotse[i].duration_s);
    for (const char* key : {"text", "speaker", "gender"}) {
      EXPECT_EQ(field_text(kaldi[i], key), field_text(lhotse[i], key));
    }
  }
  EXPECT_EQ(read_clips(manifests / "lhotse/ami_ES2011a_sups.jsonl.gz").size(), 348);
  EXPECT_TRUE(read_clips(manifests / "lhotse/libri_cuts.json")[0].segment == (Segment{0, 10}));
  EXPECT_EQ(read_clips(manifests / "nemo").size(), 130);
}

TEST_F(Layouts, KaldiFilesMayEachHaveTheirOwnOrder) {
  std::string audio;
  std::string text;
  for (int i = 0; i < 500; ++i) {
    audio += fmt::format("u{0} {0}.wav\n", i);
    text += fmt::format("u{0} says u{0}\n", i * 7 % 500);
  }
  folder.write("wav.scp", audio);
  folder.write("text", text);
  const auto clips = read_clips(folder.path());
  ASSERT_EQ(clips.size(), 500);
  for (const Clip& clip : clips) EXPECT_EQ(field_text(clip, "text"), "says " + clip.id);
  folder.write("text", text + "u7 again\n");
  EXPECT_ERROR(read_clips(folder.path()), "text:501: 'u7' is also on line 2");
}

TEST_F(Layouts, AFolderOfLhotseManifestsDoesNotStandForOnePartOfThem) {
  folder.write("recordings_dev.jsonl", two_file_recording());
  folder.write("supervisions_dev.jsonl",
               R"({"id":"u","recording_id":"call","start":0,"duration":1,"channel":0})");
  EXPECT_EQ(ids_in(read_clips(folder.path())), IdList{"u"});
  folder.write("cuts_train.jsonl", "");
  EXPECT_ERROR(read_clips(folder.path()), "several manifests");
}

}  // namespace
}  // namespace badline::test
