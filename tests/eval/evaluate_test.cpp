#include "badline/evaluate.hpp"

#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "badline/pauses.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "eval/small_corpus.hpp"
#include "support/command.hpp"

namespace badline::test {
namespace {

class Evaluate : public testing::Test {
 protected:
  Report run(EvalOptions options = {}) {
    options.resamples = 100;
    options.worst_clips = 1;
    recognizer.calls = 0;
    return evaluate(corpus.clips, recognizer, conditions, options);
  }
  Report import(const std::filesystem::path& file, EvalOptions options = {}) {
    options.resamples = 100;
    return evaluate_hypotheses(corpus.clips, {&file, 1}, conditions, options);
  }

  SmallCorpus corpus;
  std::vector<Condition> conditions = noise_conditions();
  NoiseShyRecognizer recognizer;
  std::filesystem::path out = corpus.folder / "out";
};

TEST_F(Evaluate, ReportsEachConditionAndItsPairedChange) {
  const Report report = run({.output = out});
  EXPECT_DOUBLE_EQ(report.wer("clean"), 0.05);
  EXPECT_DOUBLE_EQ(report.wer("white-20"), 0.25);
  const ConditionReport& noisy = report.condition("white-0");
  EXPECT_EQ(noisy.words, 120);
  EXPECT_EQ(noisy.word_edits.deletions, 66);
  // Speakers differ, but noise costs every one the same, which only pairing can show.
  EXPECT_LT(noisy.wer_interval.value()[0], 0.52);
  EXPECT_NEAR(noisy.wer_change_interval.value()[0], 0.5, 1e-9);
  EXPECT_DOUBLE_EQ(report.pooled.wer(), 0.85 / 3);
  EXPECT_EQ(report.statistics.units, 6);
  EXPECT_EQ(Report::load(out).to_value(), report.to_value());
  EXPECT_EQ(read_json_rows(out / "hypotheses.jsonl").size(), 36);
}

TEST_F(Evaluate, GivesOneReportForAnyOrderBatchAndThreads) {
  const std::string expected = without_timing(run({.threads = 1}));
  std::ranges::reverse(corpus.clips);
  const auto same = [&](Report report) {
    std::ranges::reverse(report.clips);
    return without_timing(report) == expected;
  };
  recognizer.settings.batch_size = 5;
  EXPECT_TRUE(same(run({.threads = 3})));
  recognizer.settings.thread_safe = true;
  EXPECT_TRUE(same(run({.output = out, .threads = 3})));
  recognizer.settings.concurrency = 4;
  EXPECT_TRUE(same(run({.threads = 2})));
}

TEST_F(Evaluate, StopsAtARefusalAndKeepsWhatItHas) {
  recognizer.settings.thread_safe = true;
  recognizer.settings.concurrency = 1;
  recognizer.before = [&](auto...) {
    if (recognizer.calls > 10) throw RecognizerRefusal("no credit");
  };
  EXPECT_ERROR(run({.output = out, .threads = 3}), "no credit");
  EXPECT_EQ(recognizer.calls, 11);
  recognizer.before = {};
  run({.output = out});
  EXPECT_EQ(recognizer.calls, 26);
}

TEST_F(Evaluate, BatchesClipsOfLikeLength) {
  std::rotate(corpus.clips.begin(), corpus.clips.begin() + 5, corpus.clips.end());
  recognizer.settings.batch_size = 6;
  std::vector<std::size_t> heard;
  recognizer.before = [&](std::size_t clip, double) { heard.push_back(clip); };
  run();
  EXPECT_TRUE(std::ranges::is_sorted(heard));
}

TEST_F(Evaluate, KeepsAnUnsafeRecognizerOnTheCallersThread) {
  recognizer.before = [caller = std::this_thread::get_id()](auto...) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
  };
  run({.threads = 3});
  EXPECT_EQ(recognizer.calls, 36);
}

TEST_F(Evaluate, CountsAFailedClipAsDeletedAndNotAsEmpty) {
  recognizer.settings.batch_size = 4;
  recognizer.handicap = 4;
  recognizer.before = [](std::size_t clip, double snr) {
    if (clip == 0 && snr < 10) throw std::runtime_error("out of memory");
  };
  corpus.folder.write("clip01.wav", "not audio");
  const Report report = run({.output = out});
  const ConditionReport& noisy = report.condition("white-0");
  EXPECT_EQ(noisy.failed, 2);
  EXPECT_EQ(noisy.empty, 5);
  EXPECT_EQ(noisy.words, 110);
  EXPECT_EQ(noisy.word_edits.deletions, 10 + 5 * 9 + 5 * 10);
  EXPECT_NEAR(noisy.wer_change.value(), (6 + 10 * 5) / 110.0, 1e-9);
  EXPECT_EQ(report.failed(), 4);
  EXPECT_TRUE(contains(report.table(), "failed counts as deleted"));
  EXPECT_EQ(without_timing(import(out)), without_timing(report));

  recognizer.before = {};
  EXPECT_EQ(run({.output = out}).failed(), 3);
  EXPECT_EQ(recognizer.calls, 1);
}

TEST_F(Evaluate, ResumesWhereItStopped) {
  EXPECT_THROW(
      run({.output = out, .threads = 1, .progress = [](auto done, auto) { return done < 10; }}),
      Cancelled);
  const auto file = out / "hypotheses.jsonl";
  detail::write_file(file, detail::read_file(file) + R"({"id":"clip10","cond)");
  const Report resumed = run({.output = out});
  EXPECT_EQ(recognizer.calls, 26);
  EXPECT_EQ(without_timing(resumed), without_timing(run()));
}

TEST_F(Evaluate, SetsNothingAsideWhenItResumesNotEvenForAMoment) {
  run({.output = out});
  const detail::FileDescriptor watch(::inotify_init1(IN_NONBLOCK));
  ASSERT_GE(::inotify_add_watch(watch.get(), out.c_str(), IN_MOVED_TO), 0);
  run({.output = out});
  std::string names(1 << 12, '\0');
  ASSERT_GT(::read(watch.get(), names.data(), names.size()), 0);
  EXPECT_NE(names.find("hypotheses.jsonl"), names.npos);
  EXPECT_EQ(names.find("earlier"), names.npos);
}

TEST_F(Evaluate, HasEachHypothesisOnTheDiskBeforeItIsReported) {
  const auto file = out / "hypotheses.jsonl";
  const auto stop_at_ten = [&](std::size_t done, std::size_t) {
    EXPECT_GE(read_json_rows(file).size(), done);
    return done < 10;
  };
  EXPECT_THROW(run({.output = out, .threads = 1, .progress = stop_at_ten}), Cancelled);
  // What a power cut leaves of blocks that were not yet synced.
  detail::write_file(file,
                     detail::read_file(file) + R"({"id":"cl)" + std::string(99, '\0') + "}\n");
  run({.output = out});
  EXPECT_EQ(recognizer.calls, 26);
}

TEST_F(Evaluate, KeepsEarlierResultsWhenClipsFail) {
  recognizer.settings.fingerprint = "";
  run({.output = out});
  const auto finished = visible_files(out);
  recognizer.before = [](auto...) { throw RecognizerError("no such model"); };
  EXPECT_ERROR(run({.output = out}), "stay as they are. The first cause: no such model");
  EXPECT_EQ(visible_files(out), finished);

  recognizer.handicap = 1;
  for (const std::size_t broken : {3, 6}) {
    recognizer.before = [&](std::size_t clip, double) {
      if (clip < broken) throw RecognizerError("out of memory");
    };
    EXPECT_EQ(run({.output = out}).failed(), 3 * broken);
    EXPECT_EQ(detail::read_file(out / "earlier-report.json"), finished.at("report.json"));
    const std::string kept = detail::read_file(out / "earlier-hypotheses.jsonl");
    for (const detail::Line& row : detail::nonblank_lines(finished.at("hypotheses.jsonl"))) {
      EXPECT_TRUE(contains(kept, row.text));
    }
  }
}

TEST_F(Evaluate, NeverChoosesBetweenTwoRunsInAFolder) {
  recognizer.settings.fingerprint = "";
  for (const std::size_t index : {0, 1}) run({.output = out, .shard = {index, 2}});
  const Report merged = import(out, {.output = out});
  EXPECT_EQ(without_timing(import(out)), without_timing(merged));
  recognizer.handicap = 1;
  const Report whole = run({.output = out});
  EXPECT_ERROR(import(out), "name the files of one run");
  EXPECT_EQ(without_timing(import(out / "hypotheses.jsonl")), without_timing(whole));
}

TEST_F(Evaluate, NeverReusesAStaleHypothesis) {
  const auto calls = [&](std::uint64_t seed = 0) {
    run({.output = out, .seed = seed});
    return recognizer.calls.load();
  };
  EXPECT_EQ(calls(), 36);
  EXPECT_EQ(calls(), 0);
  EXPECT_EQ(calls(1), 24);
  EXPECT_EQ(calls(), 0) << "what a run does not use is kept";
  conditions[1].recipe = noise_conditions("[19]")[1].recipe;
  EXPECT_EQ(calls(), 12);
  Samples louder(SmallCorpus::samples(3).begin(), SmallCorpus::samples(3).end());
  louder[100] += 0.01F;
  save(corpus.folder / "clip03.wav", louder, 16000);
  EXPECT_EQ(calls(), 3);
  recognizer.settings.fingerprint = "2";
  EXPECT_EQ(calls(), 36);
  recognizer.settings.fingerprint = "";
  EXPECT_EQ(calls(), 36);
  EXPECT_EQ(calls(), 36);
}

TEST_F(Evaluate, NeverResumesFromHypothesesThatWereEdited) {
  const Report own = run({.output = out});
  const std::string saved = detail::read_file(out / "hypotheses.jsonl");
  std::string edited;
  for (const detail::Line& line : detail::nonblank_lines(saved)) {
    Value row = Value::from_json(line.text);
    row["pred_text"] = SmallCorpus::text;
    edited += row.to_json() + '\n';
  }
  const std::filesystem::path file = corpus.folder.write("edited.jsonl", edited);
  for (const auto& [folder, name] :
       {std::pair(out, ""), {out / "new", "second pass"}, {out / "unnamed", ""}}) {
    const Report better =
        evaluate_hypotheses(corpus.clips, {&file, 1}, conditions, {.output = folder}, name);
    EXPECT_EQ(better.wer("clean"), 0);
    EXPECT_EQ(without_timing(run({.output = folder})), without_timing(own));
    EXPECT_EQ(recognizer.calls == 0, folder == out);
  }
}

TEST_F(Evaluate, MergesShardsIntoTheSameReport) {
  const std::string whole = without_timing(run({.by = {"gender"}}));
  for (const std::size_t index : {2, 0}) run({.output = out, .shard = {index, 3}});
  EXPECT_ERROR(import(out), "no hypothesis for 'clip04' under 'clean'");
  run({.output = out, .shard = {1, 3}});
  EXPECT_EQ(without_timing(import(out, {.output = out, .by = {"gender"}})), whole);
  EXPECT_ERROR(import(out, {.seed = 1}), "is of other audio");
  recognizer.settings.fingerprint = "2";
  run({.output = out, .shard = {1, 3}});
  EXPECT_ERROR(import(out), "and the rows before from");
}

TEST_F(Evaluate, ScoresHypothesesOfRenderedAudio) {
  const auto manifest = render_conditions(corpus.clips, conditions, {.output = out}).manifest;
  std::string kaldi;
  for (const Clip& clip : read_clips(manifest)) {
    kaldi += clip.id + " " + recognizer.transcribe(load(clip).samples) + "\n";
  }
  const Report report = import(corpus.folder.write("text", kaldi));
  EXPECT_EQ(report.to_value().at("clips"), run().to_value().at("clips"));
  EXPECT_ERROR(import(manifest), "has no 'pred_text'");
  EXPECT_ERROR(import(corpus.folder.write("text", kaldi + "clean__clip00 x")), "is also at");
  EXPECT_ERROR(import(corpus.folder.write("text", "clip00 x")), "'clip00' is not in this");
}

TEST_F(Evaluate, AssignsAThirdOfTheClipsToClean) {
  const Clip first = corpus.clips[0];
  corpus.clips.assign(600, first);
  for (std::size_t i = 0; i < corpus.clips.size(); ++i) corpus.clips[i].id = std::to_string(i);
  conditions = noise_conditions("[0, 5, 15, 20]");
  const Report report = run({.assign = true});
  EXPECT_EQ(recognizer.calls, 600);
  EXPECT_NEAR(report.condition("clean").clips, 200, 35);
  EXPECT_NEAR(report.condition("white-20").clips, 100, 30);
}

TEST_F(Evaluate, BreaksDownByAnyField) {
  corpus.clips.resize(4);  // Of which m has 0 and 3, and f has 1 and 2.
  corpus.clips.erase(corpus.clips.begin());
  const Report report = run({.by = {"gender"}});
  const Breakdown& breakdown = report.breakdowns.at(0);
  EXPECT_EQ(breakdown.groups.at(0).value, "f");
  EXPECT_DOUBLE_EQ(breakdown.groups.at(0).conditions.at(0).wer(), 0.05);
  EXPECT_DOUBLE_EQ(breakdown.macro.at(0).wer, 0.075);
  EXPECT_EQ(run({.by = {"Gender"}}).breakdowns.at(0).groups.size(), 2);
  EXPECT_DOUBLE_EQ(report.wer("clean"), 0.2 / 3);
  EXPECT_ERROR(run({.by = {"gendr"}}), "did you mean 'gender'");
  EXPECT_EQ(recognizer.calls, 0);
}

TEST_F(Evaluate, TakesARowsTurnsAsItsText) {
  corpus.clips = read_clips(corpus.folder.write(
      "turns.jsonl", R"({"audio_filepath": "clip00.wav", "turns": [)"
                     R"({"speaker": "a", "start": 0, "end": 0.1, "text": "a b c d e"},)"
                     R"({"speaker": "b", "start": 0.1, "end": 0.2, "text": "f g h i j"}]})"));
  const Report report = run();
  EXPECT_EQ(report.wer("clean"), 0);
  EXPECT_EQ(report.condition("clean").speaker_changes, 1);
}

TEST_F(Evaluate, StartsNoThreadWhenGivenOne) {
  const auto threads = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  };
  const auto before = threads();
  recognizer.before = [&](auto...) { EXPECT_LE(threads(), before); };
  run({.threads = 1});
  EXPECT_EQ(recognizer.calls, 36);
}

TEST_F(Evaluate, LeavesOtherPeoplesFilesAlone) {
  for (const char* name : {"hypotheses.jsonl", "report.md"}) {
    const std::string mine = R"({"id": "clip00", "pred_text": "mine"})";
    const auto file = corpus.folder.write(std::filesystem::path(name).stem() / name, mine);
    EXPECT_ERROR(run({.output = file.parent_path()}), "choose another output");
    EXPECT_EQ(detail::read_file(file), mine);
  }
}

TEST(Pauses, CutsInTheSilencesAndDropsNothing) {
  Samples audio;
  std::vector<SampleRange> silences;
  for (const std::size_t length : {30000, 41000, 23000, 36000, 28000}) {
    audio.insert(audio.end(), speech().begin() + 8000, speech().begin() + 8000 + length);
    silences.push_back({audio.size(), audio.size() + 3200});
    audio.resize(silences.back().end);
  }
  const std::vector<SampleRange> pieces = cut_at_pauses(audio, 16000, 4);
  ASSERT_GE(pieces.size(), 3);
  std::size_t covered = 0;
  for (const SampleRange& piece : pieces) {
    EXPECT_EQ(std::exchange(covered, piece.end), piece.start);
    EXPECT_LE(piece.size(), 4 * 16000);
    EXPECT_TRUE(std::ranges::any_of(silences, [&](const SampleRange& silence) {
      return silence.start < piece.end && piece.end <= silence.end;
    })) << piece.end;
  }
  EXPECT_EQ(covered, audio.size());
  EXPECT_EQ(cut_at_pauses(audio, 16000, 60).size(), 1);
  EXPECT_TRUE(cut_at_pauses({}, 16000, 60).empty());
}

TEST(Sweeps, MakeAConditionOfEachCombination) {
  const TempFolder folder;
  const auto load = [&](const std::string& name, const std::string& step) {
    return load_conditions(
        folder.write("set.yaml", "conditions:\n- name: " + name + "\n  steps:\n  - " + step));
  };
  std::vector<std::string> names;
  for (const Condition& each : load("c{complexity}",
                                    "{type: opus, bitrate_kbps: 8, complexity: {sweep: [0, 5]}, "
                                    "loss: {rate: {sweep: {from: 0.3, to: 0.1, step: 0.1}}}}")) {
    names.push_back(each.name);
    EXPECT_EQ(each.recipe.definition().at("steps").list()[0].at("loss").at("rate"),
              each.sweep.at("values").at("rate"));
  }
  EXPECT_EQ(detail::join(names), "c0-0.3, c0-0.2, c0-0.1, c5-0.3, c5-0.2, c5-0.1");
  EXPECT_ERROR(load("x", "{type: opus, bitrate_kbps: {sweep: [8, 9000]}}"), "set.yaml:4");
  EXPECT_ERROR(load("x", "{type: gain, gain_db: {sweep: {from: 0, to: 1, step: 0}}}"),
               "large enough");
  EXPECT_ERROR(load("x", "{type: gain, gain_db: {sweep: []}}"), "a list of values");
  EXPECT_EQ(load_conditions("distortion-grid").size(), 11);
  for (const char* name : {"snr-sweep", "bitrate-sweep", "loss-sweep", "rt60-sweep"}) {
    EXPECT_EQ(load_conditions(name).size(), 7) << name;
  }
}

}  // namespace
}  // namespace badline::test
