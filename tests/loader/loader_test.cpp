#include "badline/loader.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

#include "badline/error.hpp"
#include "badline/step.hpp"
#include "support/fixtures.hpp"

namespace badline {
namespace {

class LoaderTest : public testing::Test {
 protected:
  LoaderTest() {
    const std::string path = read_clips(test::speech_folder)[0].path;
    for (int i = 0; i < 21; ++i) {
      clips.push_back({.id = std::to_string(i),
                       .path = path,
                       .segment = {0.1 * i, 0.05 + 0.01 * (i * 5 % 21)},
                       .row = R"({"text": "hello"})"});
    }
  }

  static std::vector<Batch> all_of(BatchStream stream) {
    std::vector<Batch> batches;
    while (auto batch = stream.next()) batches.push_back(std::move(*batch));
    return batches;
  }

  const Graph graph{Recipe::from_yaml(R"(steps:
    - {type: speed, factor: {choice: [0.9, 1.1]}}
    - {type: g711, p: 0.5})"),
                    {.seed = 3}};
  std::vector<Clip> clips;
};

TEST_F(LoaderTest, GivesWhatTheGraphGivesPaddedWithZeros) {
  for (const int threads : {1, 2, 7}) {
    const Loader loader(graph, clips, {.batch_size = 4, .buckets = 2, .threads = threads});
    const std::vector<Batch> batches = all_of(loader.batches(5));
    EXPECT_EQ(batches.size(), loader.size());
    std::size_t count = 0;
    for (const Batch& batch : batches) {
      ASSERT_EQ(batch.audio.size(), batch.size() * batch.width);
      EXPECT_EQ(batch.width, std::ranges::max(batch.lengths));
      for (std::size_t row = 0; row < batch.size(); ++row, ++count) {
        const Value& fields = batch.fields[row];
        Output expected = graph(clips[std::stoi(fields.at("id").string())], 5);
        EXPECT_TRUE(std::ranges::equal(batch.clip(row), expected.audio));
        expected.audio.resize(batch.width);
        EXPECT_TRUE(std::ranges::equal(
            std::span(batch.audio).subspan(row * batch.width, batch.width), expected.audio));
        EXPECT_EQ(fields.at("trace").list(), expected.trace.steps);
        EXPECT_EQ(fields.at("text").string(), "hello");
      }
    }
    EXPECT_EQ(count, clips.size());
  }
}

TEST_F(LoaderTest, ResumesAtAnyBatch) {
  const Loader loader(graph, clips, {.batch_duration_s = 0.6, .rank = 1, .world_size = 2});
  const std::vector<Batch> whole = all_of(loader.batches(2));
  for (std::size_t first = 0; first <= whole.size(); ++first) {
    const std::vector<Batch> rest = all_of(loader.batches(2, first));
    EXPECT_TRUE(std::ranges::equal(rest, std::span(whole).subspan(first), {}, &Batch::audio,
                                   &Batch::audio));
  }
  EXPECT_ERROR(loader.batches(2, whole.size() + 1), "an epoch has");
}

TEST_F(LoaderTest, TheFingerprintChangesOnlyWithTheBatches) {
  const auto of = [&](const LoaderOptions& options) {
    return Loader(graph, clips, options).fingerprint();
  };
  const std::string first = of({.batch_size = 4, .world_size = 2});
  EXPECT_EQ(first, of({.batch_size = 4, .rank = 1, .world_size = 2, .threads = 3}));
  EXPECT_NE(first, of({.batch_size = 5, .world_size = 2}));
  EXPECT_NE(first, of({.batch_size = 4, .world_size = 3}));
  clips[0].id = "other";
  EXPECT_NE(first, of({.batch_size = 4, .world_size = 2}));
}

TEST_F(LoaderTest, ABadClipFailsItsBatchAloneOrIsReported) {
  clips[1].path += ".gone";
  BatchStream strict = Loader(graph, clips, {.batch_size = 7, .shuffle = false}).batches(0);
  EXPECT_ERROR(strict.next(), "clip '1'");
  EXPECT_EQ(all_of(std::move(strict)).size(), 2);

  const Loader lenient(graph, clips, {.batch_size = 7, .shuffle = false, .skip_bad_clips = true});
  const Batch batch = all_of(lenient.batches(0))[0];
  EXPECT_EQ(batch.size(), 6);
  EXPECT_EQ(batch.audio.size(), 6 * batch.width);
  ASSERT_EQ(batch.failures.size(), 1);
  EXPECT_EQ(batch.failures[0].id, "1");
}

TEST_F(LoaderTest, WorksAheadAsFarAsAskedAndCanBeLeftWaiting) {
  static std::atomic<int> started;
  static std::atomic<bool> held;
  [[maybe_unused]] static const bool registered = (register_step({.name = "count_and_hold",
                                                                  .apply =
                                                                      [](StepContext&) {
                                                                        ++started;
                                                                        held.wait(true);
                                                                      }}),
                                                   true);
  started = 0;
  held = true;
  const Graph counting(Recipe::from_yaml("steps: [{type: count_and_hold}]"));
  BatchStream stream =
      Loader(counting, clips, {.batch_size = 3, .threads = 2, .prefetch = 2}).batches(0);
  EXPECT_THROW(stream.next([](std::size_t, std::size_t) { return false; }), Cancelled);
  held = false;
  held.notify_all();
  EXPECT_TRUE(stream.next());
  while (started < 9) std::this_thread::yield();
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  stream.stop();
  EXPECT_EQ(started, 9);
  EXPECT_THROW(stream.next(), Cancelled);
}

}  // namespace
}  // namespace badline
