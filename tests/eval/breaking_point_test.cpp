#include <cmath>

#include "base/files.hpp"
#include "eval/small_corpus.hpp"
#include "support/command.hpp"

namespace badline::test {
namespace {

/// Misses a number of words that depends on the clip and its SNR.
class CurveRecognizer : public Recognizer {
 public:
  RecognizerInfo info() const override { return {.name = "curve", .fingerprint = "1"}; }

  std::string transcribe(std::span<const float> audio) override {
    ++calls;
    const std::size_t clip = SmallCorpus::clip_of(audio);
    const double words = missed(std::min(snr_db(SmallCorpus::samples(clip), audio), 99.0), clip);
    const auto count = static_cast<std::size_t>(std::clamp(words, 0.0, 10.0));
    return std::string(SmallCorpus::text).substr(std::min<std::size_t>(2 * count, 19));
  }

  std::function<double(double snr_db, std::size_t clip)> missed = [](double snr, std::size_t clip) {
    return std::max(1.0, (19 + 0.41 * clip - snr) / 2.3);
  };
  std::size_t calls = 0;
};

class BreakingPoints : public testing::Test {
 protected:
  BreakingPoint search(const std::vector<Condition>& conditions, const BreakingTarget& target,
                       EvalOptions options = {}) {
    options.resamples = 200;
    options.worst_clips = 0;
    recognizer.calls = 0;
    report = breaking_point(corpus.clips, recognizer, conditions, target, options);
    return report.breaking_points.at(0);
  }
  std::size_t passes() const { return recognizer.calls / corpus.clips.size(); }

  static std::vector<Condition> sweep_of(const std::string& step) {
    return make_conditions(
        Value::from_json(R"({"conditions": [{"name": "x", "steps": [)" + step + "]}]}"));
  }

  SmallCorpus corpus;
  CurveRecognizer recognizer;
  Report report;
};

TEST_F(BreakingPoints, ComeWithinAStepOfAFineSweepInSixPasses) {
  const Report fine =
      evaluate(corpus.clips, recognizer, noise_conditions(R"({"from": 20, "to": -5, "step": 0.5})"),
               {.resamples = 100});
  for (double target = 0.11; target < 0.97; target += 0.05) {
    const auto first = std::ranges::find_if(
        fine.conditions, [&](const ConditionReport& entry) { return entry.wer() >= target; });
    const BreakingPoint point =
        search(noise_conditions(target < 0.5 ? "[20, -5]" : "[-5, 0, 20]"), {.at_wer = target});
    EXPECT_LE(passes(), 6) << target;
    EXPECT_NEAR(point.value.value(), first->sweep.at("values").at("snr_db").number(), 0.5 + 1e-9);
    EXPECT_LT(point.interval.value()[0], *point.value);
    EXPECT_GT(point.interval.value()[1], *point.value);
    EXPECT_TRUE(point.monotonic);
  }
}

TEST_F(BreakingPoints, AreAtTwiceTheCleanRateByDefault) {
  const BreakingPoint twice = search(noise_conditions("[20, -5]"), {});
  EXPECT_DOUBLE_EQ(twice.target_wer, 0.2);
  EXPECT_EQ(report.clean, "clean");
  EXPECT_NEAR(twice.value.value(),
              search(noise_conditions("[20, -5]"), {.at_wer = 0.2}).value.value(), 1e-9);
  EXPECT_ERROR(search(noise_conditions(), {.at_wer = 30}), "give a fraction");
  EXPECT_ERROR(search(noise_conditions(), {.at_wer = 0.3, .at_ratio = 2}), "not both");
  EXPECT_ERROR(search(load_conditions("phone-table"), {}), "no sweep to search");
  EXPECT_ERROR(search(sweep_of(R"({"type": "g711", "law": {"sweep": ["mu", "a"]}})"), {}),
               "two or more numbers");
  recognizer.missed = [](auto...) { return 0.0; };
  EXPECT_ERROR(search(noise_conditions(), {}), "the clean WER is 0");
}

TEST_F(BreakingPoints, SayWhenTheRangeHoldsNoCrossing) {
  for (const auto& [range, outcome] : {std::pair("[40, 30]", "never"), {"[0, -10]", "always"}}) {
    const BreakingPoint point = search(noise_conditions(range), {.at_wer = 0.3});
    EXPECT_EQ(point.outcome, outcome);
    EXPECT_FALSE(point.value);
    EXPECT_LE(passes(), 6);
    EXPECT_TRUE(contains(report.table(), "holds no crossing"));
  }
}

TEST_F(BreakingPoints, SayWhenTheCurveIsNotMonotonic) {
  recognizer.missed = [](double snr, std::size_t) { return snr > 5 ? 2 : snr > 0 ? 0 : 6; };
  EXPECT_FALSE(search(noise_conditions("[20, -5]"), {.at_wer = 0.5}).monotonic);
  EXPECT_TRUE(contains(report.table(), "not monotonic"));
}

TEST_F(BreakingPoints, AreFoundWhenASweepRunsTheOtherWay) {
  recognizer.missed = [](double snr, std::size_t) { return snr > 16.2 ? 8 : 1; };
  EXPECT_NEAR(search(noise_conditions("[20, -5]"), {.at_wer = 0.5}).value.value(), 16.2, 0.5);
  recognizer.missed = [](double snr, std::size_t) { return snr > -2.2 ? 8 : 1; };
  EXPECT_NEAR(search(noise_conditions("[20, -5]"), {.at_wer = 0.5}).value.value(), -2.2, 0.5);
}

TEST_F(BreakingPoints, KeepToTheValuesThatAStepTakes) {
  const BreakingPoint point = search(
      sweep_of(R"({"type": "babble", "snr_db": 0, "voices": {"sweep": [1, 8]}})"), {.at_wer = 1});
  EXPECT_EQ(point.outcome, "never");
  for (const ConditionReport& entry : report.conditions) {
    EXPECT_TRUE(entry.sweep.at("values").at("voices").is_integer()) << entry.name;
  }
}

TEST_F(BreakingPoints, ResumeAndAreDrawnOnOnePage) {
  const auto out = corpus.folder / "out";
  const auto conditions = noise_conditions("[20, -5]");
  const auto stop = [&](auto...) { return recognizer.calls < 30; };
  EXPECT_THROW(search(conditions, {.at_wer = 0.9}, {.output = out, .threads = 1, .progress = stop}),
               Cancelled);
  const BreakingPoint point = search(conditions, {.at_wer = 0.9}, {.output = out});
  EXPECT_EQ(recognizer.calls, 12 * point.conditions.size() - 30);
  EXPECT_EQ(Report::load(out).breaking_points.at(0).value, point.value);
  const std::string page = detail::read_file(out / "report.html");
  for (const char* part :
       {"Breaking points of curve", "white: WER against snr_db", "white-minus"}) {
    EXPECT_TRUE(contains(page, part));
  }
}

TEST_F(BreakingPoints, MakeACardWithNoConditions) {
  const auto script = corpus.folder.write(
      "asr.sh", R"(while IFS=':,' read -r _ id _; do echo "{\"id\": $id, \"text\": \"a\"}"; done)");
  const SmallCorpus two(2);
  const CommandResult result =
      run_badline({"breaking-point", two.manifest, "-o", two.folder / "out", "--recognizer",
                   "command:sh " + script.string()});
  ASSERT_EQ(result.status, 0) << result.err;
  std::vector<std::string> found;
  for (const BreakingPoint& point : Report::load(two.folder / "out").breaking_points) {
    found.push_back(point.name + " " + point.parameter);
  }
  EXPECT_EQ(detail::join(found),
            "noise snr_db, babble snr_db, loss rate, opus bitrate_kbps, room rt60_s");
}

}  // namespace
}  // namespace badline::test
