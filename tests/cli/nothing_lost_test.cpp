// What a second run does to a folder of finished output.
#include <sys/syscall.h>
#include <unistd.h>

#include <set>

#include "badline/augment.hpp"
#include "support/command.hpp"
#include "support/signals.hpp"

namespace {
std::function<void()> on_syncfs;
}

/// Stands in front of the C library's, for the code that is linked into the tests.
extern "C" int syncfs(int descriptor) noexcept {
  if (on_syncfs) on_syncfs();
  return static_cast<int>(::syscall(SYS_syncfs, descriptor));
}

namespace badline::test {
namespace {
namespace fs = std::filesystem;

class Rerun : public testing::Test {
 protected:
  Rerun() {
    for (const char* name : {"disk/a.wav", "disk/b.wav", "noise/n.wav"}) record(name);
    folder_.write("m.jsonl", R"({"audio_filepath": "disk/a.wav"})"
                             "\n"
                             R"({"audio_filepath": "disk/b.wav"})");
    folder_.write("noise.jsonl", R"({"audio_filepath": "noise/n.wav"})");
    folder_.write("r.yaml", "steps: [{type: noise, snr_db: 10}]");
  }

  /// Other audio each time, of the same size.
  void record(const fs::path& name) {
    fs::create_directories((folder_ / name).parent_path());
    save(folder_ / name, white_noise(8000, ++takes_), 16000);
  }

  CommandResult augment(std::vector<std::string> more = {}) const {
    more.insert(more.begin(), {"augment", folder_ / "m.jsonl", "-o", out_, "--recipe",
                               folder_ / "r.yaml", "--noise", folder_ / "noise.jsonl"});
    return run_badline(std::move(more));
  }

  TempFolder folder_;
  fs::path out_ = folder_ / "out";
  unsigned takes_ = 0;
};

TEST_F(Rerun, WithASourceAwayKeepsTheOutput) {
  ASSERT_EQ(augment().status, 0);
  const auto finished = visible_files(out_);
  for (const char* away : {"disk", "disk/b.wav", "noise"}) {
    fs::rename(folder_ / away, folder_ / "unmounted");
    for (const CommandResult& run : {augment(), augment({"--seed", "1", "--overwrite"})}) {
      EXPECT_NE(run.status, 0);
      EXPECT_TRUE(contains(run.err, "is not there"));
    }
    EXPECT_EQ(visible_files(out_), finished) << away;
    fs::rename(folder_ / "unmounted", folder_ / away);
  }
}

TEST_F(Rerun, ThatLosesItsInputMidwayKeepsTheOutput) {
  const Graph graph("phone-line");
  const std::vector<Clip> clips = read_clips(folder_ / "m.jsonl");
  badline::augment(graph, clips, out_, {.copies = 2});
  const auto finished = visible_files(out_);
  const auto unmount = [&](std::size_t, std::size_t) {
    return fs::remove_all(folder_ / "disk"), true;
  };
  EXPECT_EQ(badline::augment(graph, clips, out_, {.threads = 1, .progress = unmount, .copies = 2})
                .failures.size(),
            1);
  EXPECT_EQ(visible_files(out_), finished);
}

TEST_F(Rerun, OnOtherAudioUnderTheSameNamesIsAnotherRun) {
  ASSERT_EQ(augment().status, 0);
  for (const char* name : {"disk/b.wav", "noise/n.wav"}) {
    const auto finished = visible_files(out_);
    record(name);
    EXPECT_TRUE(contains(augment().err, name));
    EXPECT_EQ(visible_files(out_), finished);
    EXPECT_EQ(augment({"--overwrite"}).status, 0);
    EXPECT_NE(visible_files(out_), finished);
  }
}

TEST_F(Rerun, OnAnotherPartOfABanksRecordingIsAnotherRun) {
  ASSERT_EQ(augment().status, 0);
  folder_.write("noise.jsonl", R"({"id": "n", "audio_filepath": "noise/n.wav", "offset": 0.1})");
  EXPECT_TRUE(contains(augment().err, "a different speaker or segment"));
}

TEST_F(Rerun, ThatIsInterruptedKeepsTheManifest) {
  const std::vector<Clip> clips = read_clips(folder_ / "m.jsonl");
  badline::augment(Graph("phone-line"), clips, out_);
  const auto finished = visible_files(out_);
  const auto stop = [](std::size_t, std::size_t) { return false; };
  EXPECT_ERROR(badline::augment(Graph("phone-line"), clips, out_, {.progress = stop}), "cancelled");
  EXPECT_EQ(visible_files(out_), finished);
}

TEST_F(Rerun, LeavesAFileThatWasPutUnderAFailedClipsName) {
  folder_.write("disk/b.wav", "not audio");
  ASSERT_EQ(augment().status, 1);
  record("out/audio/b.wav");
  const auto before = visible_files(out_);
  EXPECT_TRUE(contains(augment().err, "b.wav is there"));
  EXPECT_EQ(visible_files(out_), before);
}

TEST_F(Rerun, KeepsAClipsCopiesOutOfItsBabble) {
  const Graph gain = graph_of("{type: gain, gain_db: {min: -9, max: 0}}");
  badline::augment(gain, read_clips(folder_ / "disk/a.wav"), out_ / "1", {.copies = 2});
  badline::augment(gain, read_clips(out_ / "1/manifest.jsonl"), out_ / "2", {.copies = 2});
  fs::create_directory_symlink(out_ / "2/audio", out_ / "link");
  for (const char* input : {"1/audio", "2/manifest.jsonl", "link"}) {
    const std::vector<Clip> clips = read_clips(out_ / input);
    const Graph babble = graph_of("{type: babble, snr_db: 0}", {.speech = clips});
    EXPECT_ERROR(babble(clips[0]), "no sound from another recording") << input;
  }
}

TEST_F(Rerun, OnACopyOfItsInputOrAMendedClipIsTheSameRun) {
  folder_.write("disk/b.wav", "not audio");
  ASSERT_EQ(augment().status, 1);
  record("disk/b.wav");
  fs::rename(folder_ / "noise", folder_ / "old");
  fs::copy(folder_ / "old", folder_ / "noise");
  EXPECT_EQ(augment().status, 0);
  EXPECT_EQ(read_json_rows(out_ / "manifest.jsonl").size(), 2);
}

TEST_F(Rerun, WithOverwriteRemovesOnlyWhatWasWritten) {
  ASSERT_EQ(augment().status, 0);
  record("out/audio/mine.wav");
  record("out/audio/b.flac");
  const auto before = visible_files(out_);
  EXPECT_TRUE(contains(augment({"--format", "flac", "--overwrite"}).err, "b.flac is there"));
  EXPECT_EQ(visible_files(out_), before);
  ASSERT_EQ(augment({"--copies", "2", "--overwrite"}).status, 0);
  EXPECT_FALSE(fs::exists(out_ / "audio/a.wav"));
  for (const char* name : {"audio/mine.wav", "audio/b.flac"})
    EXPECT_EQ(visible_files(out_).at(name), before.at(name));
}

TEST_F(Rerun, NamesAudioOnlyOnceItIsOnTheDisk) {
  const std::vector<Clip> clips = read_clips(folder_ / "m.jsonl");
  std::vector<std::size_t> files_at_syncs;
  on_syncfs = [&] {
    EXPECT_FALSE(fs::exists(out_ / "manifest.jsonl"));
    files_at_syncs.push_back(visible_files(out_).size());
  };
  badline::augment(Graph("phone-line"), clips, out_);
  EXPECT_EQ(files_at_syncs, std::vector<std::size_t>{2});
  // The old manifest leaves the disk before its audio does.
  badline::augment(Graph("voip"), clips, out_, {.format = AudioFormat::flac, .overwrite = true});
  EXPECT_EQ(files_at_syncs, std::vector<std::size_t>({2, 2, 2}));
  on_syncfs = {};
}

TEST_F(Rerun, OverItsOwnOutputGetsOtherDraws) {
  const Graph graph = graph_of("{type: gain, gain_db: {min: -3, max: 0}}");
  for (const char* part : {"manifest.jsonl", "audio"}) {
    fs::path input = folder_ / "disk";
    std::set<double> gains;
    for (const char* pass : {"1", "2", "3"}) {
      const fs::path output = out_ / part / pass;
      badline::augment(graph, read_clips(input), output);
      gains.insert(read_json_rows(output / "manifest.jsonl")
                       .at(0)
                       .at("trace")
                       .list()
                       .at(0)
                       .at("gain_db")
                       .number());
      input = output / part;
    }
    EXPECT_EQ(gains.size(), 3) << part;
  }
}

TEST_F(Rerun, FromARenamedFolderHasTheSameIds) {
  record("disk/extra/a.wav");
  folder_.write("elsewhere/m.csv", "audio\n../disk/a.wav\n../disk/extra/a.wav\n");
  for (const char* input : {"disk", "elsewhere/m.csv"}) {
    const std::vector<Clip> clips = read_clips(folder_ / input);
    EXPECT_EQ(clips.front().id, "a");
    EXPECT_EQ(clips.back().id, "extra/a");
  }
}

TEST_F(Rerun, RefusesABankThatNoStepReads) {
  const CommandResult run = augment({"--rirs", folder_ / "noise"});
  EXPECT_EQ(run.status, 2);
  EXPECT_TRUE(contains(run.err, "--rirs has no effect"));
}

}  // namespace
}  // namespace badline::test
