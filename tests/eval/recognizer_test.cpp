#include "badline/recognizer.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "badline/score.hpp"
#include "base/files.hpp"
#include "base/parallel.hpp"
#include "eval/small_corpus.hpp"
#include "support/command.hpp"

namespace badline::test {
namespace {

Samples debian_clip(const char* name) { return load(speech_folder.parent_path() / name).samples; }

/// Transcribes the clips in order on one thread, and again backwards on two.
std::vector<std::string> transcribe_both_ways(Recognizer& recognizer,
                                              const std::vector<Samples>& clips) {
  std::vector<std::string> forwards;
  forwards.reserve(clips.size());
  for (const Samples& clip : clips) forwards.push_back(transcribe(recognizer, clip, 16000));
  std::vector<std::string> backwards(clips.size());
  detail::parallel_for(clips.size(), recognizer.info().thread_safe ? 2 : 1, [&](std::size_t i) {
    backwards.rbegin()[i] = transcribe(recognizer, clips.rbegin()[i], 16000);
  });
  EXPECT_EQ(forwards, backwards);
  return forwards;
}

TEST(PocketSphinx, HearsAClipTheSameInAnyOrderOnAnyThread) {
  const Samples cards = debian_clip("cards/001.wav");
  const Samples noisy =
      run_steps("{type: colored_noise, color: pink, snr_db: 5}", debian_clip("cards/004.wav"))
          .audio;
  const auto texts = transcribe_both_ways(*make_recognizer("pocketsphinx"),
                                          {Samples(8000), cards, noisy, Samples(1)});
  EXPECT_EQ(texts[1], "ten of clubs");
}

TEST(SherpaOnnx, HearsRealSpeechTheSameInAnyOrderOnAnyThread) {
  const char* const model = std::getenv("BADLINE_TEST_SHERPA_MODEL");
  if (!model) GTEST_SKIP() << "scripts/with-sherpa-onnx sets BADLINE_TEST_SHERPA_MODEL";
  const auto recognizer = make_recognizer(std::string("sherpa-onnx:") + model, {.language = "en"});
  const Samples clip = debian_clip("librivox/sense_and_sensibility_01_austen_64kb-0930.wav");
  Samples twice = clip;
  twice.resize(30 * 16000);
  twice.insert(twice.end(), clip.begin(), clip.end());
  const auto texts = transcribe_both_ways(*recognizer, {clip, twice});
  const std::string said = "he might even have been made amiable himself ";
  EXPECT_LE(score(said, texts[0]).word_errors(), 2) << texts[0];
  EXPECT_LE(score(said + said, texts[1]).word_errors(), 4) << texts[1];

  const TempFolder broken;
  for (const char* name : {"encoder.onnx", "decoder.onnx", "tokens.txt"}) broken.write(name, "x 1");
  EXPECT_ERROR(make_recognizer("sherpa-onnx:" + broken.path().string()), "cannot run the model");
}

TEST(Recognizer, GetsLongAudioInPiecesAtItsOwnRate) {
  struct Counter : Recognizer {
    RecognizerInfo info() const override { return {.sample_rate = 8000, .max_duration_s = 2}; }
    std::string transcribe(std::span<const float> audio) override {
      EXPECT_LE(audio.size(), 16000);
      heard += audio.size();
      return " piece\xFF ";
    }
    std::size_t heard = 0;
  } counter;
  EXPECT_TRUE(transcribe(counter, speech(), 16000).starts_with("piece\uFFFD piece\uFFFD piece"));
  EXPECT_EQ(counter.heard, speech().size() / 2);
  EXPECT_ERROR(make_recognizer("pocketspinx"), "did you mean 'pocketsphinx'");
}

class CommandRecognizer : public testing::Test {
 protected:
  /// A program that runs `body` for each request, with $id, and the file's $size, set.
  std::string program(const std::string& body) {
    const auto script =
        corpus.folder.write("my asr.sh", "echo started >> '" + starts.string() + R"sh('
      answer() { echo "{\"id\": $id, \"$1\": \"$2\"}"; }
      while IFS='":,' read -r _ _ _ id _ _ _ _ file _; do size=$(wc -c < "$file"); )sh" +
                                             body + "\ndone\n");
    return "command:sh '" + script.string() + "'";
  }
  std::size_t times_started() const { return std::ranges::count(detail::read_file(starts), '\n'); }

  SmallCorpus corpus{3};
  std::filesystem::path starts = corpus.folder / "starts";
};

TEST_F(CommandRecognizer, StartsOnceWithNoShell) {
  const auto recognizer =
      make_recognizer(program(R"(echo loading; answer text "$size $1")") + " $HOME;*");
  const auto texts = transcribe_both_ways(*recognizer, {Samples(100), Samples(200)});
  EXPECT_EQ(texts, (std::vector<std::string>{"244 $HOME;*", "444 $HOME;*"}));
  EXPECT_EQ(times_started(), 1);
  EXPECT_ERROR(make_recognizer("command:no-such-asr"), "cannot start the recognizer 'no-such-asr'");
}

TEST_F(CommandRecognizer, RunsInSeveralCopiesAtOnce) {
  // None answers until three have been asked.
  const std::string asked = corpus.folder / "asked";
  const auto recognizer =
      make_recognizer(program("echo >> " + asked + "; while [ $(wc -l < " + asked +
                              ") -lt 3 ]; do sleep 0.01; done; answer text 'a b'"),
                      {.timeout_s = 30, .concurrency = 3});
  const Report report = evaluate(corpus.clips, *recognizer, noise_conditions(), {.threads = 1});
  EXPECT_EQ(report.pooled.wer(), 0.8);
  EXPECT_EQ(times_started(), 3);
  EXPECT_ERROR(make_recognizer("pocketsphinx", {.concurrency = 2}),
               "has no effect on pocketsphinx");
  EXPECT_ERROR(make_recognizer(program("true"), {.concurrency = 0}), "give 1 to 256");
  EXPECT_ERROR(make_recognizer("transformers:x"), "pip install");
}

TEST_F(CommandRecognizer, IsNotTimedWhileItStarts) {
  const auto recognizer =
      make_recognizer(program("if [ $id = 2 ]; then exit 3; fi; answer text fine"));
  const auto out = corpus.folder / "out";
  evaluate(corpus.clips, *recognizer, noise_conditions(), {.output = out, .threads = 1});
  std::istringstream rows(detail::read_file(out / "hypotheses.jsonl"));
  std::string timed;
  for (std::string row; std::getline(rows, row);) {
    timed += Value::from_json(row).find("latency_s") ? 'y' : 'n';
  }
  EXPECT_EQ(timed.substr(0, 5), "nnnyy") << "a start, a crash and another start";
}

TEST_F(CommandRecognizer, FailsOneClipAndGoesOn) {
  const auto recognizer = make_recognizer(program(R"(case $size in
      46) exit 3;; 48) answer error 'too quiet';; 50) id=0; answer text late;; *) answer text fine;; esac)"));
  const auto hear = [&](std::size_t size) { return transcribe(*recognizer, Samples(size), 16000); };
  EXPECT_ERROR(hear(1), "exited with status 3");
  EXPECT_ERROR(hear(2), "too quiet");
  EXPECT_ERROR(hear(3), "must repeat the request's id");
  EXPECT_EQ(hear(4), "fine");
  EXPECT_EQ(times_started(), 3);
}

TEST_F(CommandRecognizer, MayAnswerAfterAProgressBar) {
  const auto recognizer = make_recognizer(program(R"(printf '5/9 ##\r'; answer text fine)"));
  EXPECT_EQ(transcribe(*recognizer, Samples(9), 16000), "fine");
}

TEST_F(CommandRecognizer, LeavesNoProgramAndNoAudioAfterAKill) {
  save(corpus.folder / "a.wav", speech(), 16000);
  const auto manifest =
      corpus.folder.write("a.jsonl", R"({"audio_filepath": "a.wav", "text": "a"})");
  const std::string lock = corpus.folder / "held";
  const std::string hang = "exec 9> '" + lock + "'; flock 9; kill -9 $PPID; sleep 60";
  auto command = badline_command({"eval", manifest, "-o", corpus.folder / "out", "--conditions",
                                  "rt60-sweep", "--recognizer", program(hang)});
  const TempFolder temporary;
  command.insert(command.begin(), {"env", "TMPDIR=" + temporary.path().string()});
  ASSERT_EQ(Process(command).wait().status, 128 + 9);
  EXPECT_EQ(Process({"flock", "--timeout", "30", lock, "true"}).wait().status, 0);
  for (const auto& left : std::filesystem::recursive_directory_iterator(temporary.path())) {
    EXPECT_FALSE(left.is_regular_file()) << left;
  }
}

TEST_F(CommandRecognizer, HasATimeLimit) {
  const auto recognizer = make_recognizer(program("sleep 600"), {.timeout_s = 0.1});
  EXPECT_ERROR(transcribe(*recognizer, Samples(9), 16000), "no answer within 0.1 s");
}

TEST_F(CommandRecognizer, IsFingerprintedByItsIdAndItsFiles) {
  const auto info = [&](const char* body, const char* model_id) {
    return make_recognizer(program(body) + " --key secret", {.model_id = model_id})->info();
  };
  EXPECT_EQ(info("true", "").fingerprint, "");
  EXPECT_EQ(info("true", "").name.find("secret"), std::string::npos);
  EXPECT_EQ(info("true", "v1").fingerprint, info("true", "v1").fingerprint);
  EXPECT_NE(info("true", "v1").fingerprint, info("false", "v1").fingerprint);
}

TEST_F(CommandRecognizer, IsFingerprintedByTheFoldersThatItNames) {
  const std::string model = corpus.folder / "lr=0.1";
  std::filesystem::create_directory(model);
  std::filesystem::create_directory_symlink("../checkpoint", model + "/encoder");
  for (const char* loop : {"/self", "/again"})
    std::filesystem::create_directory_symlink(".", model + loop);
  for (const char* flag : {"", "--model=", "--set=model="}) {
    const auto fingerprint = [&](const char* weights) {
      corpus.folder.write("checkpoint/weights", weights);
      return make_recognizer(program("true") + " " + flag + model, {.model_id = "v1"})
          ->info()
          .fingerprint;
    };
    EXPECT_EQ(fingerprint("old"), fingerprint("old"));
    EXPECT_NE(fingerprint("old"), fingerprint("new")) << flag;
  }
}

TEST_F(CommandRecognizer, ResumesAfterTheRunIsKilled) {
  const auto log = corpus.folder / "log";
  const std::string recognizer = program(
      "echo >> " + log.string() + "; [ $(wc -l < " + log.string() +
      ") = 5 ] && kill -9 $PPID && rm -r ${file%/*} && exit; answer text 'a b c d e f g h'");
  const std::vector<std::string> arguments = {
      "eval",         corpus.manifest, "-o",         corpus.folder / "out",
      "--recognizer", recognizer,      "--model-id", "v1"};
  ASSERT_EQ(run_badline(arguments).status, 128 + 9);
  const CommandResult resumed = run_badline(arguments);
  ASSERT_EQ(resumed.status, 0) << resumed.err;
  EXPECT_TRUE(contains(resumed.out, "g711-babble-10db  20.00"));
  EXPECT_EQ(detail::read_file(log).size(), 12 + 1);
}

TEST_F(CommandRecognizer, GatesDecideTheExitStatus) {
  const auto run = [&](const char* text, const char* out, const char* gate,
                       const std::string& value) {
    return run_badline({"eval", corpus.manifest, "-o", corpus.folder / out, "--recognizer",
                        program(std::string("answer text ") + text), gate, value});
  };
  const std::string baseline = corpus.folder / "old/report.json";
  EXPECT_EQ(run("'a b c'", "old", "--max-wer", "g711=0.7").status, 0);
  EXPECT_EQ(run("a", "new", "--max-wer", "g711=0.7").status, 1);
  EXPECT_EQ(run("a", "new", "--max-wer", "g711").status, 2);
  EXPECT_EQ(run("'a b c d e f g h i j'", "good", "--seed", "0").status, 0);
  EXPECT_TRUE(contains(run("a", "new", "--baseline", corpus.folder / "good").err,
                       "gate tripped: clean: WER is 90.00%"));
  EXPECT_TRUE(contains(run("a", "new", "--max-rise", "0.1").err, "needs a --baseline"));
  EXPECT_TRUE(contains(run("a", "old", "--baseline", baseline).err, "could overwrite the input"));
  EXPECT_TRUE(contains(run_badline({"compare", baseline, corpus.folder / "new"}).out,
                       "+20.00 to +20.00       0  too few clips"));
}

}  // namespace
}  // namespace badline::test
