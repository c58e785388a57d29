#include "badline/report.hpp"

#include "base/files.hpp"
#include "eval/small_corpus.hpp"
#include "support/command.hpp"

namespace badline::test {
namespace {

class Reports : public testing::Test {
 protected:
  Report run(std::size_t handicap, EvalOptions options = {}) {
    recognizer.handicap = handicap;
    options.resamples = 200;
    return evaluate(corpus.clips, recognizer, conditions, options);
  }

  SmallCorpus corpus;
  std::vector<Condition> conditions = noise_conditions("[20]");
  NoiseShyRecognizer recognizer;
};

TEST_F(Reports, KeepUsersTextAsText) {
  recognizer.settings.name = "<b>50%_&\x1b[31m";
  conditions[1].name = "=1+1|\\x,<i>";
  corpus.clips[0].id = "<img src=x>";
  corpus.clips[0].text = "<script> a b c d e f g h i j";
  const Report report =
      run(0, {.output = corpus.folder / "out", .normalizer = Normalizer({.normalize = false})});
  EXPECT_EQ(report.table().find('\x1b'), std::string::npos);
  EXPECT_TRUE(contains(report.table(TableFormat::markdown), R"(| =1+1\|\\x,\<i\> |)"));
  EXPECT_TRUE(contains(report.table(TableFormat::latex), R"(\textgreater{}50\%\_\&)"));
  EXPECT_TRUE(contains(report.table(TableFormat::csv), R"(,"'=1+1|\x,<i>",0.)"));
  const std::string page = detail::read_text(corpus.folder / "out/report.html") +
                           detail::read_text(corpus.folder / "out/clips.html");
  for (const char* markup : {"<script", "<b>50", "<i>", "<img src=x", "http:", "https:"}) {
    EXPECT_EQ(page.find(markup), std::string::npos) << markup;
  }
  for (const char* part :
       {"&#60;script&#62;", "<polyline", "data:audio/flac;base64,ZkxhQ", "data:image/bmp"}) {
    EXPECT_NE(page.find(part), std::string::npos) << part;
  }
}

TEST_F(Reports, HoldNoAudioTranscriptPathOrArgument) {
  const std::string home = corpus.folder.path();
  const std::string pattern = corpus.folder.write("losses.txt", "0 0 1");
  std::string rows;
  for (const Clip& clip : corpus.clips) {
    rows +=
        Value(Value::Map{{"id", clip.path},
                         {"audio_filepath", clip.path},
                         {"text", "my SECRET"},
                         {"speaker", clip.path},
                         {"Raw", "My, SECRET!"},
                         {"words",
                          Value::List{Value::Map{{"word", "SECRET"}, {"start", 0}, {"end", 0.1}}}},
                         {"origin", "disk@" + home}})
            .to_json() +
        '\n';
  }
  rows += R"({"audio_filepath": "gone.wav", "text": "SECRET"})";
  const auto set =
      corpus.folder.write("set.yaml",
                          "conditions:\n- {name: clean, steps: []}\n- {name: noisy, steps: [{type: "
                          "noise, snr_db: 9}]}\n"
                          "- {name: lossy, steps: [{type: g711, loss: {pattern: {sweep: ['" +
                              pattern + "']}}}]}");
  const auto script = corpus.folder.write("asr.sh", R"(while IFS='":,' read -r _ _ _ id _; do
      [ $id = 2 ] && key=error || key=text; echo "{\"id\": $id, \"$key\": \"SECRET $0 $1\"}"; done)");
  const auto manifest = corpus.folder.write("private.jsonl", rows);
  const auto out = corpus.folder / "out";
  const CommandResult result = run_badline(
      {"eval", manifest, "-o", out, "--conditions", set, "--noise", corpus.manifest, "--by",
       "origin,text,raw,words", "--recognizer", "command:/bin/sh " + script.string() + " SECRET"});
  ASSERT_TRUE(contains(result.err, "the recognizer failed: SECRET"));

  std::map<std::string, std::string> shared = visible_files(out);
  EXPECT_TRUE(contains(shared.at("report.html"), "href=\"clips.html\""));
  EXPECT_TRUE(contains(shared.at("clips.html"), "secret"));
  shared.erase("clips.html");
  shared.erase("hypotheses.jsonl");
  EXPECT_EQ(shared.size(), 5);
  EXPECT_TRUE(contains(shared.at("report.csv"), "text,as in clip00.wav~"));
  Value older = Value::from_json(shared.at("report.json"));
  older["recognizer"]["name"] = "command:/bin/sh " + script.string() + " SECRET";
  const auto older_file = corpus.folder.write("older/report.json", older.to_json());
  shared["compared"] = run_badline({"compare", older_file, out, "--json"}).out;
  EXPECT_TRUE(contains(shared["compared"], "\"older\""));
  shared["named"] = compare(std::vector(2, Report::from_value(older))).table();
  for (const auto& [name, text] : shared) {
    for (const std::string& part :
         std::vector<std::string>{home, "SECRET", "secret", "/bin", "base64"}) {
      EXPECT_EQ(text.find(part), std::string::npos) << name << " has " << part;
    }
  }
  for (const std::string kind : {"", "sherpa-onnx:", "x@", "org/x v2=", "x-"}) {
    recognizer.settings.name = kind + home + "/whisper/";
    EXPECT_TRUE(run(0).table().starts_with(kind + "whisper\n"));
  }
}

TEST_F(Reports, ReadBackAsTheyWereWritten) {
  corpus.clips[1].text = "a, b 12 <sc> c d. e f";
  const Report report = run(1, {.by = {"gender"}});
  const Report read = Report::from_value(Value::from_json(report.to_json()));
  EXPECT_EQ(read.to_json(), report.to_json());
  EXPECT_EQ(read.pooled.marks.size(), 2);
  EXPECT_EQ(Scores(read.pooled), Scores(report.pooled));
}

TEST_F(Reports, AreComparedClipByClip) {
  const Report before = run(0);
  std::ranges::reverse(corpus.clips);
  const Comparison comparison = compare(std::vector{before, run(1), before});
  const std::vector<ComparedScores>& clean = comparison.conditions.at(0).reports;
  EXPECT_NEAR(clean.at(1).wer_change.value(), 0.1, 1e-9);
  EXPECT_EQ(clean.at(1).verdict, "worse");
  EXPECT_EQ(clean.at(2).verdict, "no clear change");
  EXPECT_EQ(Comparison::from_value(comparison.to_value()).table(), comparison.table());
  EXPECT_TRUE(contains(comparison.table(), "+10.00 to +10.00"));
  const std::string reseeded = compare(std::vector{before, run(0, {.seed = 1})}).table();
  EXPECT_TRUE(contains(reseeded, "audio differs under: white-20."));
  EXPECT_TRUE(contains(reseeded, "other audio"));
}

TEST_F(Reports, AreNotComparedAcrossDifferentTests) {
  const Report before = run(0);
  EXPECT_ERROR(compare(std::vector{before, run(0, {.normalizer = Normalizer({.language = "tr"})})}),
               "differ in 'language'");
  corpus.clips[2].text = "other";
  EXPECT_ERROR(compare(std::vector{before, run(0)}), "'clip02' has different references");
  corpus.clips.erase(corpus.clips.begin());
  EXPECT_ERROR(compare(std::vector{run(0), before}), "clip0");
  EXPECT_ERROR(Report::load(corpus.folder.write("x.json", "{}")), "x.json: this is not a report");
}

TEST_F(Reports, TripAGateAboveItsLimit) {
  const Report report = run(0);
  EXPECT_TRUE(check_gates(report, {.max_wer = {{"clean", 0.05}}}).empty());
  EXPECT_EQ(check_gates(report, {.max_wer = {{"clean", 0.05}, {"white-20", 0.2}}}),
            std::vector<std::string>{"white-20: WER is 25.00%, above the limit of 20.00%"});
  EXPECT_ERROR(check_gates(report, {.max_wer = {{"claen", 0.1}}}), "did you mean 'clean'");
  EXPECT_ERROR(check_gates(report, {.max_wer = {{"clean", 15}}}), "give a fraction");
}

TEST_F(Reports, TripTheBaselineGateOnlyOnASignificantRise) {
  const Gates gates{.baseline = run(1)};
  EXPECT_TRUE(check_gates(run(0), gates).empty());
  EXPECT_EQ(check_gates(run(2), gates).size(), 2);
  recognizer.before = [&](std::size_t clip, double) { recognizer.handicap = clip == 0 ? 3 : 1; };
  const Report one_clip_worse = run(1);
  EXPECT_GT(one_clip_worse.wer("clean"), gates.baseline->wer("clean"));
  EXPECT_TRUE(check_gates(one_clip_worse, gates).empty());
  recognizer.before = [](std::size_t clip, double) {
    if (clip == 1) throw RecognizerError("no");
  };
  EXPECT_EQ(check_gates(run(0), gates).at(0), "clean: 1 of 12 clips failed");
}

TEST_F(Reports, RecordEachGateForPeopleAndForCi) {
  const auto out = corpus.folder / "out";
  conditions[1].name = "a<b";
  const Gates gates{.max_wer = {{"*", 0.2}, {"clean", 0.06}, {"pooled", 0.16}}, .baseline = run(0)};
  run(0, {.output = out, .gates = gates, .junit = out / "ci/gates.xml"});
  std::vector<std::string> verdicts;
  for (const GateResult& gate : Report::load(out).gates) {
    verdicts.push_back(gate.gate + " " + gate.condition + " " + gate.verdict);
  }
  EXPECT_EQ(
      detail::join(verdicts),
      "max_wer clean passed, max_wer a<b tripped, max_wer pooled passed, baseline clean passed, "
      "baseline a<b passed, failed clean passed, failed a<b passed");
  EXPECT_TRUE(
      contains(detail::read_file(out / "report.html"), "banner bad\">Failed. a&#60;b: WER is 25"));
  const std::string junit = detail::read_file(out / "ci/gates.xml");
  EXPECT_TRUE(contains(junit, R"(tests="7" failures="1" errors="0")"));
  EXPECT_TRUE(contains(junit, R"(name="a&#60;b"><failure message="WER is 25.00%, above)"));
  EXPECT_TRUE(contains(run(0, {.seed = 1, .gates = {.baseline = gates.baseline}}).junit(),
                       R"(errors="1")"));
  run(0, {.output = out, .gates = {.max_wer = {{"*", 0.3}}}});
  EXPECT_TRUE(contains(detail::read_file(out / "report.html"), "banner good\">Passed"));
  EXPECT_ERROR(run(0, {.junit = corpus.manifest}), "ends in .xml");
}

TEST_F(Reports, LeaveNoEarlierVerdictsForCiWhenARunIsRefused) {
  const std::string junit = run(0).junit();
  const auto is_left = [&](const std::string& contents, const char* flag, const char* value) {
    const auto file = corpus.folder.write("gates.xml", contents);
    const CommandResult result =
        run_badline({"eval", corpus.manifest, "-o", corpus.folder / "out", flag, value, "--junit",
                     file, "--hypotheses", corpus.folder / "absent"});
    EXPECT_EQ(result.status, 2);
    return exists(file);
  };
  EXPECT_FALSE(is_left(junit, "--seed", "1"));
  EXPECT_FALSE(is_left(junit, "--seed", "x"));
  EXPECT_FALSE(is_left(junit, "--sede", "1"));
  EXPECT_FALSE(is_left(junit, "--baseline", "absent"));
  EXPECT_TRUE(is_left("<of-another-program/>", "--seed", "1"));
  const auto file = corpus.folder.write("gates.xml", junit);
  EXPECT_ERROR(run(0, {.gates = {.max_wer = {{"absent", 0.1}}}, .junit = file}), "to gate");
  EXPECT_FALSE(exists(file));
}

TEST_F(Reports, HideFoldersAndLeaveOtherSlashesAlone) {
  const auto shared = [&](const std::string& name) {
    recognizer.settings.name = name;
    return run(0, {.resamples = 100, .worst_clips = 0}).recognizer.name;
  };
  for (const char* text : {"<i>a</i> <b>c</b>", "<br />", "+/- 3 m/s", "/ə/", "5%/9%", "a / b"})
    EXPECT_EQ(shared(text), text);
  EXPECT_EQ(shared("v2@/home/ann/my model/"), "v2@my model");
  EXPECT_EQ(shared("<i>a</i> </home/ann/b"), "<i>a</i> <b");
  EXPECT_EQ(shared("//server/ann/b"), "b");
}

TEST_F(Reports, AreRepeatedAndSayWhatDiffers) {
  const SmallCorpus other(3);
  conditions = load_conditions("snr-sweep");
  Report earlier =
      run(0, {.seed = 7,
              .epoch = 2,
              .noise = Bank(corpus.clips),
              .normalizer = Normalizer(
                  {.language = "en-GB", .replacements = {{"A", "b c"}}, .spell_numbers = true}),
              .by = {"gender"}});
  const auto again = [&](const std::vector<Clip>& noise) {
    EvalOptions options{.noise = Bank(noise)};
    conditions = repeat(Report::from_value(Value::from_json(earlier.to_json())), options);
    return evaluate(corpus.clips, recognizer, conditions, options);
  };
  Report same = again(corpus.clips);
  EXPECT_TRUE(contains(same.table(), "The audio is the same as in the report that this repeats."));
  same.like.reset();
  EXPECT_EQ(without_timing(same), without_timing(earlier));
  earlier.versions["opus"] = "0.9";
  EXPECT_TRUE(again(corpus.clips).like.value().differences.empty());
  const Repetition changed = again(other.clips).like.value();
  EXPECT_EQ(changed.other_audio.back(), "noise-minus5db");
  EXPECT_TRUE(contains(detail::join(changed.differences),
                       "noise bank differs (12 clips, and now 3), opus was 0.9 and is"));
  EXPECT_TRUE(contains(
      run_badline({"eval", corpus.manifest, "-o", "x", "--render", "--like", "y", "--seed", "0"})
          .err,
      "--like sets --seed"));
}

TEST_F(Reports, PairAStoredDoubleHyphenWithItsNewName) {
  conditions = noise_conditions("[-5]");
  const Report report = run(0);
  Value stored = report.to_value();
  stored["conditions"].list()[1]["name"] = "white--5";
  EXPECT_TRUE(check_gates(report, {.baseline = Report::from_value(stored)}).empty());
  EXPECT_EQ(report.conditions[1].name, "white-minus5");
}

TEST_F(Reports, GiveTheMedianAndTheTailOfLatency) {
  conditions.erase(conditions.begin() + 1);
  std::string rows;
  for (std::size_t i = 0; i < corpus.clips.size(); ++i) {
    rows += fmt::format(R"({{"id": "clean__{}", "pred_text": "a", "latency_s": {}}})"
                        "\n",
                        corpus.clips[i].id, 12 - i);
  }
  const std::filesystem::path file = corpus.folder.write("timed.jsonl", rows);
  const Report report = evaluate_hypotheses(corpus.clips, {&file, 1}, conditions);
  EXPECT_EQ(report.conditions[0].latency_median_s, 6.5);
  EXPECT_EQ(report.conditions[0].latency_p95_s, 12);
  recognizer.settings.versions = {{"kaldi", "5.5"}};
  run(0, {.output = corpus.folder / "out"});
  EXPECT_EQ(Report::load(corpus.folder / "out").recognizer.versions.at("kaldi"), "5.5");
}

TEST(ReportGates, RefuseAShardAndABaselineThatHeardOtherAudio) {
  const SmallCorpus corpus(4);
  NoiseShyRecognizer recognizer;
  const auto run = [&](const char* level_db, const EvalOptions& options) {
    std::vector<Condition> conditions = noise_conditions(level_db);
    conditions[1].name = "noisy";
    return evaluate(corpus.clips, recognizer, conditions, options);
  };
  const Gates gates{.baseline = run("[0]", {})};
  EXPECT_TRUE(check_gates(run("[0]", {}), gates).empty());
  EXPECT_ERROR(check_gates(run("[0]", {.seed = 1}), gates), "heard other audio under 'noisy'");
  EXPECT_ERROR(check_gates(run("[20]", {}), gates), "heard other audio under 'noisy'");
  EXPECT_ERROR(check_gates(run("[0]", {.shard = {0, 2}}), {.max_wer = {{"clean", 1}}}),
               "this is shard 0/2");
  corpus.folder.write("clip01.wav", "not audio");
  EXPECT_EQ(check_gates(run("[0]", {}), gates).at(0), "clean: 1 of 4 clips failed");
}

}  // namespace
}  // namespace badline::test
