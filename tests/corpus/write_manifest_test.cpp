#include "badline/write_manifest.hpp"

#include "corpus_fixtures.hpp"

namespace badline::test {
namespace {

class WriteManifest : public testing::Test {
 protected:
  WriteManifest() {
    folder.write("in/it's.wav", hiss_wav(8000));
    folder.write("call.wav", wav_of_channels({exact_hiss(16000, 1), exact_hiss(16000, 2)}));
    run_or_fail({"tar", "-cf", folder / "0.tar", "-C", folder / "in", "."});
    clips = read_clips(manifest);
  }

  TempFolder folder;
  std::filesystem::path manifest =
      folder.write("all.csv",
                   "id,path,offset,duration,channel_selector,text,speaker,domain\n"
                   "a,in/it's.wav,,,,\"two\nlines\",anna,news\n"
                   "b,call.wav,0.5,1,1,right side,bob,calls\n"
                   "c,0.tar/it's.wav,0.25,0.5,,from a shard,cleo,news\n");
  std::vector<Clip> clips;
};

TEST_F(WriteManifest, EveryFormatReadsBackToTheSameAudioAndLabels) {
  for (const auto& [name, format] : {std::pair{"out/m.jsonl", "nemo"},
                                     {"m.jsonl.gz", "nemo"},
                                     {"out/kaldi", "kaldi"},
                                     {"cuts.jsonl.gz", "lhotse"}}) {
    write_manifest(clips, folder / name, {.format = manifest_format_named(format)});
    const auto again = read_clips(folder / name, {.allow_commands = true});
    ASSERT_EQ(ids_in(again), ids_in(clips)) << name;
    for (std::size_t i = 0; i < clips.size(); ++i) {
      EXPECT_EQ(load(again[i]).samples, load(clips[i]).samples) << name << i;
      EXPECT_EQ(again[i].duration_s, load(clips[i]).duration_s()) << name << i;
      EXPECT_EQ(again[i].speaker, clips[i].speaker);
    }
    const bool is_kaldi = format == std::string("kaldi");
    EXPECT_EQ(field_text(again[0], "text"), is_kaldi ? "two lines" : "two\nlines");
    EXPECT_EQ(again[0].fields().find("domain") == nullptr, is_kaldi);
  }
}

TEST_F(WriteManifest, AudioBelowTheManifestMovesWithIt) {
  write_manifest(clips, folder / "m.jsonl");
  EXPECT_EQ(read_json_rows(folder / "m.jsonl")[0].at("audio_filepath").string(), "in/it's.wav");
}

TEST_F(WriteManifest, KaldiFilesAreSortedAndHaveNoSpacesInKeys) {
  clips[0].id = "z z";
  clips[0].speaker = "bob";
  write_manifest(clips, folder / "data", {.format = ManifestFormat::kaldi});
  EXPECT_EQ(detail::read_file(folder / "data/utt2spk"), "b bob\nc cleo\nz%20z bob\n");
  EXPECT_EQ(detail::read_file(folder / "data/spk2utt"), "bob b z%20z\ncleo c\n");
}

TEST_F(WriteManifest, NeverReplacesTheInputOrAnothersFiles) {
  write_manifest(clips, folder / "m.jsonl");
  EXPECT_ERROR(write_manifest(clips, folder / "m.jsonl", {.input = folder / "in/../m.jsonl"}),
               "would overwrite the input");
  EXPECT_ERROR(write_manifest(clips, folder / "call.wav"), "must end in .jsonl");
  folder.write("data/text", "mine");
  EXPECT_ERROR(write_manifest(clips, folder / "data", {.format = ManifestFormat::kaldi}),
               "badline did not write");
}

TEST_F(WriteManifest, NeverReplacesAFileThatTheInputStandsFor) {
  const std::string row = R"({"file_name":"a.wav"})";
  folder.write("hub/train/a.wav", "");
  folder.write("own/.badline/job.json", "{}");
  folder.write("own/a.wav", "");
  for (const auto& input_and_file : {std::pair{"hub", "hub/train/metadata.jsonl"},
                                     {"lone", "lone/all.jsonl"},
                                     {"own", "own/manifest.jsonl"}}) {
    const auto file = folder.write(input_and_file.second, row);
    EXPECT_ERROR(write_manifest(clips, file, {.input = folder / input_and_file.first}),
                 "would overwrite the input");
  }
  for (const char* half : {R"({"id":"a","sources":[]})", R"({"id":"u","recording_id":"a"})"}) {
    EXPECT_ERROR(write_manifest(clips, folder.write("half.jsonl", half)), "Lhotse recordings");
  }
  // A listing beside loose audio is not read, and may be written again.
  write_manifest(clips, folder.write("in/list.jsonl", row), {.input = folder / "in"});
  EXPECT_EQ(read_clips(folder / "in/list.jsonl").size(), clips.size());
}

TEST_F(WriteManifest, ALongManifestKeepsItsOrder) {
  std::vector<Clip> many(70'000, {.path = "/a.wav", .duration_s = 1});
  for (std::size_t i = 0; i < many.size(); ++i) many[i].id = std::to_string(i);
  write_manifest(many, folder / "m.jsonl");
  EXPECT_TRUE(ids_in(read_clips(folder / "m.jsonl")) == ids_in(many));
}

}  // namespace
}  // namespace badline::test
