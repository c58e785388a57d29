#include "badline/corpus_tools.hpp"
#include "corpus_fixtures.hpp"

namespace badline::test {
namespace {

/// Clips of 36 s: 800 of news, 190 of talk and 10 of law. One source has half of them.
std::vector<Clip> uneven_domains() {
  std::vector<Value> rows;
  rows.reserve(1000);
  for (int i = 0; i < 1000; ++i) {
    rows.emplace_back(Value::Map{{"path", fmt::format("{}.wav", i)},
                                 {"duration", 36},
                                 {"domain", i < 800 ? "news" : (i < 990 ? "talk" : "law")},
                                 {"gender", i / 2 % 2 ? "f" : "m"},
                                 {"source", i % 2 ? 0 : i % 40 + 1}});
  }
  return clips_of_rows(rows);
}

using ValueCounts = std::map<std::string, int>;

ValueCounts counts_by(const Selection<SampleReport>& sample, const char* field) {
  ValueCounts counts;
  for (const Clip& clip : sample.clips) ++counts[field_text(clip, field)];
  return counts;
}

TEST(SampleClips, StrataGetEqualSharesAndShortOnesAreNamed) {
  for (const Amount size : {Amount{.clips = 90}, Amount{.hours = 0.9}}) {
    const auto sample = sample_clips(uneven_domains(), {.by = {"domain"}, .size = size});
    EXPECT_EQ(counts_by(sample, "domain"), (ValueCounts{{"law", 10}, {"news", 40}, {"talk", 40}}));
    EXPECT_FALSE(sample.report.total.is_short);
    const Value strata = sample.report.to_value().at("strata");
    for (const Value& stratum : strata.list()) {
      EXPECT_EQ(stratum.at("short").flag(), stratum.at("values").at("domain") == "law");
    }
  }
}

TEST(SampleClips, ProportionalSharesFollowTheCorpus) {
  const auto sample = sample_clips(
      uneven_domains(), {.by = {"domain"}, .size = {.clips = 100}, .proportional = true});
  EXPECT_EQ(counts_by(sample, "domain"), (ValueCounts{{"law", 1}, {"news", 80}, {"talk", 19}}));
}

TEST(SampleClips, NoSourcePassesItsCap) {
  for (const Amount cap : {Amount{.clips = 6}, Amount{.hours = 0.06}}) {
    SampleOptions options{
        .by = {"domain", "gender"}, .size = {.clips = 100}, .max_per_source = cap};
    const auto sample = sample_clips(uneven_domains(), options);
    EXPECT_EQ(sample.clips.size(), 100);
    for (const auto& [source, count] : counts_by(sample, "source")) EXPECT_LE(count, 6);
    options.size.clips = 500;
    const auto all = sample_clips(uneven_domains(), options);
    EXPECT_EQ(all.clips.size(), 21 * 6);
    EXPECT_TRUE(all.report.total.is_short);
  }
}

TEST(SampleClips, DependsOnTheSeedAndNotOnOrder) {
  SampleOptions options{.by = {"gender"}, .size = {.clips = 51}, .max_per_source = {.clips = 4}};
  const auto ids = ids_in(sample_clips(uneven_domains(), options).clips);
  EXPECT_EQ(ids_in(sample_clips(reordered(uneven_domains()), options).clips), ids);
  options.seed = 1;
  EXPECT_NE(ids_in(sample_clips(uneven_domains(), options).clips), ids);
}

TEST(SampleClips, RefusesAMisspeltFieldOrNoSize) {
  EXPECT_ERROR(sample_clips(uneven_domains(), {.by = {"domian"}, .size = {.clips = 5}}),
               "did you mean 'domain'");
  EXPECT_ERROR(sample_clips(uneven_domains(), {}), "either in clips or in hours");
}

TEST(CorpusStats, CountsByFieldAndListsBadAudio) {
  const TempFolder folder;
  folder.write("a.wav", hiss_wav(36 * 8000));
  const auto clips = read_clips(folder.write(
      "m.jsonl",
      R"({"id":1,"path":"a.wav","offset":0,"duration":18,"text":"a b","speaker":"x","set":"turns"}
{"id":2,"path":"a.wav","offset":9,"duration":18,"text":" c ","speaker":"y","set":"turns"}
{"id":3,"path":"a.wav","text":"d <sc> e f<SC>g","set":"whole"}
{"id":4,"path":"absent.wav","set":"whole","turns":[{"speaker":"x","start":0,"end":20,"text":"h"},{"speaker":"z","start":2,"end":22,"text":"i"}]})"));
  const Value stats = corpus_stats(clips, {.by = {"set"}}).to_value();
  EXPECT_EQ(stats.at("total").to_json(),
            R"({"clips":4,"hours":0.02,"speakers":3,"words":9,"overlap_hours":0.0075,)"
            R"("speaker_changes":4,"clips_without_duration":1})");
  EXPECT_EQ(stats.at("groups").list()[0].at("overlap_hours").number(), 0.0025);
  EXPECT_EQ(stats.at("groups").list()[1].at("words").integer(), 6);
  ASSERT_EQ(stats.at("unreadable").list().size(), 1);
  EXPECT_EQ(stats.at("unreadable").list()[0].at("id").string(), "4");
}

}  // namespace
}  // namespace badline::test
