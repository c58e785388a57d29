#include <algorithm>

#include "badline/manifest.hpp"
#include "support/command.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace fs = std::filesystem;

class AugmentCommand : public testing::Test {
 protected:
  CommandResult augment(const fs::path& input, const fs::path& output,
                        std::vector<std::string> more = {"--recipe", "phone-line"}) const {
    more.insert(more.begin(), {"augment", input, "-o", folder_ / output});
    return run_badline(more);
  }

  std::vector<std::string> call_train(std::vector<std::string> more = {}) const {
    more.insert(more.end(), {"--recipe", "call-train", "--noise", speech_folder});
    return more;
  }

  const fs::path cards_ = speech_folder.parent_path() / "cards";
  TempFolder folder_;
};

TEST_F(AugmentCommand, WritesAudioAndAManifestThatFollowsIt) {
  fs::create_directory(folder_ / "in");
  save(folder_ / "in/long.wav", speech(), 16000);
  const auto manifest = folder_.write(
      "in/m.jsonl",
      R"({"audio_filepath":"long.wav","offset":1.5,"duration":2,"text":"hi","mine":{"a":[1]},)"
      R"("words":[{"word":"hi","start":0.5,"end":1.5},{"start":1,"duration":0.5}]})");
  const auto recipe = folder_.write("r.yaml", "steps: [{type: speed, factor: 1.25}]");
  ASSERT_EQ(augment(manifest, "out", {"--recipe", recipe}).status, 0);
  EXPECT_EQ(read_json_rows(folder_ / "out/manifest.jsonl").at(0).to_json(),
            R"({"audio_filepath":"audio/long@1.5.wav","offset":0,"duration":1.6,"text":"hi",)"
            R"("mine":{"a":[1]},"words":[{"word":"hi","start":0.4,"end":1.2},)"
            R"({"start":0.8,"duration":0.4}],"id":"long@1.5",)"
            R"("trace":[{"type":"speed","factor":1.25,"time_scale":0.8}]})");
  const Samples expected =
      run_steps("{type: speed, factor: 1.25}", std::span(speech()).subspan(24000, 32000)).audio;
  EXPECT_GT(snr_db(expected, load(read_clips(folder_ / "out/manifest.jsonl")[0]).samples), 65);
}

TEST_F(AugmentCommand, GivesTheSameBytesAcrossThreadsProcessesAndShards) {
  ASSERT_EQ(augment(cards_, "one", call_train({"--threads", "1"})).status, 0);
  ASSERT_EQ(augment(cards_, "many", call_train({"--threads", "5"})).status, 0);
  for (const char* shard : {"2/3", "0/3", "1/3"}) {
    ASSERT_EQ(augment(cards_, "shards", call_train({"--shard", shard})).status, 0);
  }
  ASSERT_EQ(visible_files(folder_ / "one").size(), 6);
  EXPECT_TRUE(visible_files(folder_ / "many") == visible_files(folder_ / "one"));
  EXPECT_TRUE(visible_files(folder_ / "shards") == visible_files(folder_ / "one"));
}

TEST_F(AugmentCommand, GivesWhatTheLibraryGives) {
  ASSERT_EQ(
      augment(cards_, "out", call_train({"--seed", "010", "--epoch", "4", "--format", "float"}))
          .status,
      0);
  const Graph graph("call-train", {.seed = 10, .noise = speech_folder, .speech = cards_});
  for (const Clip& clip : read_clips(cards_)) {
    EXPECT_EQ(load(folder_ / "out/audio" / (clip.id + ".wav")).samples, graph(clip, 4).audio);
  }
}

TEST_F(AugmentCommand, RunsCallTrainOnRealSpeechAndMusan) {
  SKIP_WITHOUT_DATA();
  const fs::path train = data_folder() / "speech/train.jsonl";
  ASSERT_EQ(
      augment(train, "out", {"--recipe", "call-train", "--noise", data_folder() / "musan"}).status,
      0);
  const std::vector<Clip> inputs = read_clips(train);
  const std::vector<Clip> outputs = read_clips(folder_ / "out/manifest.jsonl");
  ASSERT_EQ(outputs.size(), inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Value row = outputs[i].fields();
    EXPECT_EQ(outputs[i].id, inputs[i].id);
    EXPECT_EQ(row.at("duration").number(), load(outputs[i]).duration_s());
    EXPECT_NEAR(Trace{row.at("trace").list()}.map_time(load(inputs[i]).duration_s()),
                row.at("duration").number(), 1e-4);
  }
}

TEST_F(AugmentCommand, ReportsABadClipAndFinishesTheOthers) {
  fs::copy(cards_, folder_ / "in");
  folder_.write("in/002.wav", "not audio");
  save(folder_ / "in/003.wav", {}, 16000);
  const CommandResult result = augment(folder_ / "in", "out");
  EXPECT_EQ(result.status, 1);
  EXPECT_TRUE(contains(result.err, "in/002.wav: "));
  EXPECT_TRUE(contains(result.err, "in/003.wav: it holds no audio"));
  EXPECT_EQ(read_json_rows(folder_ / "out/manifest.jsonl").size(), 3);
  EXPECT_EQ(visible_files(folder_ / "out").size(), 4);
}

TEST_F(AugmentCommand, ABadClipDoesNotFailThoseWhoseBabbleItWouldBe) {
  fs::copy(cards_, folder_ / "in");
  folder_.write("in/002.wav", "not audio");
  const auto recipe = folder_.write("r.yaml", "steps: [{type: babble, snr_db: 5}]");
  EXPECT_EQ(augment(folder_ / "in", "out", {"--recipe", recipe}).status, 1);
  const std::vector<Value> rows = read_json_rows(folder_ / "out/manifest.jsonl");
  ASSERT_EQ(rows.size(), 4);
  EXPECT_EQ(rows[0].at("trace").list()[0].at("unreadable").to_json(), R"(["002"])");
}

TEST_F(AugmentCommand, WritesOneFileForOneClip) {
  const CommandResult result = augment(cards_ / "001.wav", "new/phone.flac");
  EXPECT_EQ(Trace::from_json(result.out).steps.at(0).at("type").string(), "g711");
  EXPECT_EQ(load(folder_ / "new/phone.flac").samples.size(),
            load(cards_ / "001.wav").samples.size());
  EXPECT_TRUE(contains(augment(cards_, "all.wav").err, "5 clips, so -o must name a folder"));
  EXPECT_TRUE(contains(augment(cards_ / "001.wav", "x.mp3").err, "must end in .wav or .flac"));
  EXPECT_TRUE(contains(augment(cards_ / "001.wav", "x.wav", call_train()).err, "pass --speech"));
}

TEST_F(AugmentCommand, NeverOverwritesAnInput) {
  ASSERT_EQ(augment(cards_, "out").status, 0);
  fs::create_directory_symlink(folder_ / "out", folder_ / "link");
  fs::create_symlink(folder_ / "out/audio/001.wav", folder_ / "alias.wav");
  const auto before = visible_files(folder_ / "out");
  const std::pair<const char*, const char*> attempts[] = {
      {"out/manifest.jsonl", "out"},
      {"out/audio", "link"},
      {"out", "out"},
      {"alias.wav", "out"},
      {"alias.wav", "out/audio/001.wav"},
      {"out/audio/001.wav", "link/audio/001.wav"}};
  for (const auto& [input, output] : attempts) {
    const CommandResult result =
        augment(folder_ / input, output, {"--recipe", "voip", "--overwrite"});
    EXPECT_EQ(result.status, 2) << input;
    EXPECT_TRUE(contains(result.err, "could overwrite the input"));
  }
  EXPECT_TRUE(visible_files(folder_ / "out") == before);
  folder_.write("theirs/manifest.jsonl", "precious");
  EXPECT_TRUE(contains(augment(cards_, "theirs").err, "that badline did not write"));
}

TEST_F(AugmentCommand, NeverMixesOldAndNewOutput) {
  ASSERT_EQ(augment(speech_folder, "out").status, 0);
  const CommandResult refused = augment(cards_, "out", {"--recipe", "voip"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_TRUE(contains(refused.err, "a different input, recipe"));
  ASSERT_EQ(augment(cards_, "out", {"--recipe", "voip", "--overwrite"}).status, 0);
  ASSERT_EQ(augment(cards_, "fresh", {"--recipe", "voip"}).status, 0);
  EXPECT_TRUE(visible_files(folder_ / "out") == visible_files(folder_ / "fresh"));
}

TEST_F(AugmentCommand, DoesNotTakeItsOwnOutputAsInput) {
  fs::copy(cards_, folder_ / "in");
  for (int run = 0; run < 2; ++run) ASSERT_EQ(augment(folder_ / "in", "in/out").status, 0);
  EXPECT_EQ(read_json_rows(folder_ / "in/out/manifest.jsonl").size(), 5);
  EXPECT_TRUE(contains(augment(folder_ / "in", "in/again").err, "in/out is badline's output"));
}

TEST_F(AugmentCommand, NeverMixesShardsWhoseBanksHoldOtherAudio) {
  fs::copy(cards_, folder_ / "noise");
  const auto recipe = folder_.write("r.yaml", "steps: [{type: noise, snr_db: 5}]");
  const auto shard = [&](const char* which) {
    return augment(cards_, "out",
                   {"--recipe", recipe, "--noise", folder_ / "noise", "--shard", which});
  };
  ASSERT_EQ(shard("0/3").status, 0);
  ASSERT_EQ(shard("1/3").status, 0);
  Audio noise = load(folder_ / "noise/001.wav");
  std::ranges::reverse(noise.samples);
  save(folder_ / "noise/001.wav", noise.samples, noise.sample_rate);
  EXPECT_TRUE(contains(shard("2/3").err, "a different recording in"));
}

TEST_F(AugmentCommand, KeepsAnyIdInsideItsFolderAndInAFileOfItsOwn) {
  const std::vector<std::string> ids = {"../../up",
                                        "a/b",
                                        "a%2Fb",
                                        "/abs",
                                        "..",
                                        ".hidden",
                                        "-rf",
                                        "é\n",
                                        std::string(300, 'x') + "1",
                                        std::string(300, 'x') + "2"};
  std::string rows;
  for (const std::string& id : ids) {
    rows +=
        Value(Value::Map{{"id", id}, {"audio_filepath", (cards_ / "001.wav").string()}}).to_json() +
        "\n";
  }
  ASSERT_EQ(augment(folder_.write("m.jsonl", rows), "deep/out").status, 0);
  EXPECT_EQ(visible_files(folder_ / "deep/out/audio").size(), ids.size());
  EXPECT_EQ(visible_files(folder_.path()).size(), ids.size() + 2);
}

TEST(Command, BadUsageExitsWithTwoAndSaysWhy) {
  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {{}, "Usage"},
      {{"augmnet"}, "did you mean 'augment'?"},
      {{"presets", "--what"}, "--what"},
      {{"presets", "phone"}, "there is no preset 'phone'"},
      {{"augment", "x", "-o", "y"}, "--recipe is required"},
      {{"augment", "x", "-o", "y", "--recipe", "voip"}, "x: No such file"},
      {{"augment", "x", "-o", "y", "--recipe", "voip", "--seed", "-1"}, "0 or more"},
      {{"augment", "x", "-o", "y", "--recipe", "voip", "--shard", "2/2"}, "from 0 to N-1"}};
  for (const auto& [arguments, message] : cases) {
    const CommandResult result = run_badline(arguments);
    EXPECT_EQ(result.status, 2) << message;
    EXPECT_TRUE(contains(result.err, message));
  }
}

TEST(Command, DescribesItsPresetsAndSteps) {
  EXPECT_TRUE(contains(run_badline({"augment", "--help"}).out, "Examples:"));
  EXPECT_TRUE(contains(run_badline({"presets"}).out, "phone-table"));
  EXPECT_EQ(run_badline({"presets", "voip"}).out, preset("voip").yaml);
  EXPECT_TRUE(contains(run_badline({"steps", "opus"}).out, "loss.rate: a number from 0 to 1"));
}

}  // namespace badline::test
