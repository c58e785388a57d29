#include "badline/random.hpp"
#include "eval/small_corpus.hpp"

namespace badline::test {
namespace {

/// A test set on paper, whose speakers come in pairs that say as much as each other.
struct PaperTest {
  std::vector<std::uint32_t> words;
  std::size_t speakers = 2;
  std::size_t conditions = 1;

  using Errors = std::optional<std::size_t>;

  Report report(
      const std::function<Errors(std::size_t clip, std::size_t condition)>& errors) const {
    Report report;
    report.statistics.resamples = 100;
    for (std::size_t i = 0; i < conditions; ++i)
      report.conditions.emplace_back().name = std::to_string(i);
    for (std::size_t clip = 0; clip < words.size(); ++clip) {
      ClipErrors& entry = report.clips.emplace_back(
          ClipErrors{std::to_string(clip), std::to_string(clip % speakers), "", words[clip]});
      for (std::size_t i = 0; i < conditions; ++i) {
        if (entry.word_errors.emplace_back(errors(clip, i))) continue;
        ++report.conditions[i].failed;
        report.failures.push_back({{entry.id}, std::to_string(i), "recognizer"});
      }
    }
    return report;
  }
};

std::string verdict_of(const Report& before, const Report& now) {
  return compare(std::vector{before, now}).conditions.at(0).reports.at(1).verdict;
}

TEST(Gates, TripOnARiseThatFewSpeakersShow) {
  const PaperTest two{std::vector<std::uint32_t>(120, 10)};
  const Report good = two.report([](auto clip, auto) { return clip / 2 % 2; });
  const Report bad = two.report([](auto clip, auto) { return 8 + clip % 2 * 2; });
  EXPECT_TRUE(contains(check_gates(bad, {.baseline = good, .max_rise = 1}).at(0), "significant"));
  EXPECT_EQ(verdict_of(good, bad), "worse");
  EXPECT_EQ(verdict_of(bad, good), "better");
  EXPECT_TRUE(contains(compare(std::vector{good, bad}).table(), "2 speakers, which are too few"));

  const PaperTest ten{std::vector<std::uint32_t>(100, 8), 10};
  const Report mute = ten.report([](auto clip, auto) { return clip % 10 < 3 ? 8 : 0; });
  const Report perfect = ten.report([](auto...) { return 0; });
  EXPECT_EQ(check_gates(mute, {.baseline = perfect, .max_rise = 1}).size(), 1);
}

TEST(Gates, TripAboveMaxRiseWhereNothingCanBeSignificant) {
  const PaperTest test{{10, 10}, 2, 11};
  const auto with = [&](int first, int second) {
    return test.report([&](auto clip, auto condition) {
      return condition > 0 ? 0 : clip == 0 ? first : second;
    });
  };
  const Report before = with(1, 0);
  EXPECT_EQ(verdict_of(before, with(9, 9)), "too few clips");
  EXPECT_TRUE(contains(check_gates(with(9, 9), {.baseline = before}).at(0), "a rise of more than"));
  EXPECT_TRUE(check_gates(with(2, 1), {.baseline = before}).empty()) << "two words are chance";
  EXPECT_EQ(check_gates(with(2, 1), {.baseline = before, .max_rise = 0.05}).size(), 1);
  EXPECT_TRUE(check_gates(with(2, 0), {.baseline = before, .max_rise = 0.05}).empty());
  EXPECT_ERROR(check_gates(before, {.baseline = before, .max_rise = 5}), "give a fraction");

  const PaperTest large{std::vector<std::uint32_t>(100, 20)};
  const auto rambling = [&](int words) {
    return large.report([&](auto clip, auto) { return 2 + (clip == 0) * words; });
  };
  EXPECT_TRUE(check_gates(rambling(100), {.baseline = rambling(0)}).empty());
  EXPECT_TRUE(contains(check_gates(rambling(101), {.baseline = rambling(0)}).at(0), "than 5.00"));
}

TEST(Gates, AllowMoreThanFivePointsOnlyBelowTheWordsThatTheManualGives) {
  for (const auto& [conditions, factor] : {std::pair(1U, 2305U), {4U, 3750U}, {11U, 4840U}}) {
    // The two WERs sum to 1.
    const auto limit_at = [count = conditions](std::uint32_t words) {
      const Report report = PaperTest{{words / 2, words / 2}, 2, count}.report(
          [&](auto clip, auto) { return clip * (words / 2); });
      return apply_gates(report, {.baseline = report}).at(0).limit;
    };
    EXPECT_GT(limit_at(factor - 4), 0.05);
    EXPECT_EQ(limit_at(factor + 4), 0.05);
  }
}

TEST(Gates, RefuseABaselineWithFailedClips) {
  const PaperTest test{std::vector<std::uint32_t>(20, 10)};
  const Report crashed =
      test.report([](auto clip, auto) { return clip > 0 ? PaperTest::Errors() : 0; });
  const Report mute = test.report([](auto...) { return 10; });
  EXPECT_ERROR(check_gates(mute, {.baseline = crashed}), "the baseline has 19 failed clips");
}

TEST(Gates, NeverLetFailingLowerARateOrWin) {
  const PaperTest test{std::vector<std::uint32_t>(20, 10)};
  const Report rambling = test.report([](auto...) { return 30; });
  const Report crashed = test.report([](auto...) { return PaperTest::Errors(); });
  const ComparedScores entry = compare(std::vector{rambling, crashed}).conditions[0].reports[1];
  EXPECT_EQ(entry.wer, 3);
  EXPECT_EQ(entry.verdict, "no clear change");
  EXPECT_EQ(verdict_of(crashed, rambling), "no clear change");
  const Report picky =
      test.report([](auto clip, auto) { return clip < 5 ? PaperTest::Errors() : 0; });
  EXPECT_EQ(verdict_of(rambling, picky), "failed clips");
  EXPECT_EQ(verdict_of(picky, rambling), "failed clips");
}

TEST(Gates, AskForMoreEvidenceOfMoreConditions) {
  for (const auto& [conditions, trips] : {std::pair(1, 1), {3, 1}, {4, 0}}) {
    const PaperTest test{std::vector<std::uint32_t>(50, 20), 10, std::size_t(conditions)};
    const Report worse =
        test.report([](auto clip, auto condition) { return int{clip < 7 && condition == 0}; });
    EXPECT_EQ(check_gates(worse, {.baseline = test.report([](auto...) { return 0; })}).size(),
              trips);
  }
}

TEST(Gates, CountAsDeletedWhatAnOlderReportLeftOut) {
  const PaperTest test{std::vector<std::uint32_t>(20, 10)};
  const Report failing =
      test.report([](auto clip, auto) { return clip < 10 ? PaperTest::Errors() : 0; });
  const Report steady = test.report([](auto...) { return 0; });
  EXPECT_EQ(verdict_of(steady, failing), "worse");
  EXPECT_TRUE(contains(compare(std::vector{steady, failing}).table(), " 50.00 "));
}

/// Two models that are equally good on a new test set. Clips have 2 to 60 words, and speakers and
/// clips differ in how hard they are. Each model also suits one speaker of each pair, by `leaning`.
/// Errors come in runs.
std::pair<Report, Report> equally_good_reports(Random& random, std::size_t clips,
                                               std::size_t conditions, double leaning) {
  PaperTest test{.speakers = clips < 100 ? 4U : 10U, .conditions = conditions};
  std::vector<double> speaker_rates(test.speakers / 2);
  for (double& rate : speaker_rates) rate = 0.03 + 0.17 * random.uniform();
  std::vector<double> rates;
  for (std::size_t clip = 0; clip < clips; clip += 2) {
    test.words.insert(test.words.end(), 2, 2 + 59 * random.uniform() * random.uniform());
    rates.insert(rates.end(), 2,
                 speaker_rates[clip % test.speakers / 2] * (0.5 + random.uniform()));
  }
  const auto model = [&](std::size_t suited) {
    return test.report([&](std::size_t clip, std::size_t condition) {
      const double rate = rates[clip] * (1 + 1.5 * condition / conditions) *
                          (clip % 2 == suited ? 1 - leaning : 1 + leaning);
      std::uint32_t errors = 0;
      bool is_wrong = false;
      for (std::uint32_t word = 0; word < test.words[clip]; ++word) {
        if (word == 0 || !random.chance(0.3)) is_wrong = random.chance(rate);
        errors += is_wrong;
      }
      return errors;
    });
  };
  Report first = model(0);
  return {std::move(first), model(1)};
}

double largest_rise(const Report& before, const Report& now) {
  double largest = 0;
  for (std::size_t condition = 0; condition < now.conditions.size(); ++condition) {
    double rise = 0;
    double words = 0;
    for (std::size_t i = 0; i < now.clips.size(); ++i) {
      rise += static_cast<double>(now.clips[i].word_errors[condition].value_or(0)) -
              static_cast<double>(before.clips[i].word_errors[condition].value_or(0));
      words += static_cast<double>(now.clips[i].words);
    }
    largest = std::max(largest, rise / words);
  }
  return largest;
}

TEST(Gates, TripATableOfAnEquallyGoodModelAtMostOnceInTwenty) {
  constexpr int tables = 400;
  Random random(1);
  for (const auto& [clips, conditions] :
       {std::pair(4, 4), {12, 1}, {12, 4}, {12, 11}, {40, 4}, {100, 4}, {400, 4}}) {
    int significant = 0;
    int tripped = 0;
    int past_five_points = 0;
    for (int table = 0; table < tables; ++table) {
      const auto [before, now] = equally_good_reports(random, clips, conditions, table % 2 * 0.3);
      const std::string reasons = detail::join(check_gates(now, {.baseline = before}));
      significant += reasons.find("significant") != std::string::npos;
      tripped += !reasons.empty();
      past_five_points += largest_rise(before, now) > 0.05;
    }
    fmt::print("{} clips, {} conditions: {} of {} trip, {} as significant; {} pass 5 points\n",
               clips, conditions, tripped, tables, significant, past_five_points);
    EXPECT_TRUE(clips > 40 || past_five_points > tables / 20) << "why the limit is higher there";
    EXPECT_LE(tripped, tables / 20) << clips << " " << conditions;
  }
}

}  // namespace
}  // namespace badline::test
