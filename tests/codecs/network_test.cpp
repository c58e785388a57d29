// Jitter, and losses replayed from a file.
#include <algorithm>
#include <array>

#include "codecs/jitter.hpp"
#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace {

/// '1' for each packet of 1 ms that the step silenced.
std::string silenced_packets(const std::string& values, std::string_view id = "clip") {
  const Samples heard =
      run_steps("{type: packet_loss, frame_ms: 1, " + values + "}", Samples(160, 0.5F), 16000, id)
          .audio;
  std::string marks;
  for (std::size_t i = 0; i < heard.size(); i += 16) marks += heard[i] == 0 ? '1' : '0';
  return marks;
}

TEST(LossPattern, IsReplayedInALoopFromItsStart) {
  const TempFolder folder;
  const std::string pattern = "pattern: " + folder.write("p.txt", "0\n1\n1\n0\n").string();
  EXPECT_EQ(silenced_packets(pattern + ", pattern_start: 0"), "0110011001");
  EXPECT_EQ(silenced_packets(pattern + ", pattern_start: 6"), "1001100110");
}

TEST(LossPattern, StartsWhereEachClipDraws) {
  const TempFolder folder;
  const std::string pattern = "pattern: " + folder.write("p.txt", "1000000000").string();
  std::vector<std::string> heard;
  for (const char* id : {"a", "b", "c", "d"}) heard.push_back(silenced_packets(pattern, id));
  for (const std::string& marks : heard) EXPECT_EQ(std::ranges::count(marks, '1'), 1);
  EXPECT_LT(std::ranges::count(heard, heard[0]), 4);
}

TEST(LossPattern, ReadsTheSameHoweverItIsLaidOutAndFollowsEdits) {
  const TempFolder folder;
  for (const char* text : {"011", "\xEF\xBB\xBF# call 7\r\n0, 1,\r\n\r\n1 # late\r\n", "0;1\t1",
                           "0.0e+00\n1.0e+00\n\"1\""}) {
    EXPECT_EQ(
        silenced_packets("pattern_start: 0, pattern: " + folder.write("p.txt", text).string()),
        "0110110110");
  }
  EXPECT_EQ(silenced_packets("pattern: " + folder.write("p.txt", "1").string()), "1111111111");
}

TEST(LossPattern, IsCheckedWhenTheRecipeIsLoaded) {
  const TempFolder folder;
  const auto with = [&](const char* text, const std::string& more = "") {
    graph_of("{type: gsm, loss: {pattern: " + folder.write("p.txt", text).string() + more + "}}");
  };
  EXPECT_ERROR(with("0 1\n0.5\n"), "p.txt:2: '0.5' is neither 0");
  EXPECT_ERROR(with("# nothing\n"), "no packets");
  EXPECT_ERROR(with("01", ", rate: 0.1"), "its own rate");
  EXPECT_ERROR(graph_of("{type: gsm, loss: {pattern: absent.txt}}"), "absent.txt");
  EXPECT_ERROR(graph_of("{type: gsm, loss: {burst: 2}}"), "'rate' is missing");
}

TEST(Jitter, MakesPacketsLateAtTheRateOfItsModelAndInBursts) {
  const Value jitter = Value::Map{{"mean_ms", 25}, {"buffer_ms", 60}};
  const auto is_late = detail::draw_late_packets(jitter, 8000, Random(1));
  std::vector<bool> late(100'000);
  for (auto&& each : late) each = is_late(160);
  double count = 0;
  double after_another = 0;
  for (std::size_t i = 1; i < late.size(); ++i) {
    count += late[i];
    after_another += late[i] && late[i - 1];
  }
  // 1 - (1 - e^-2.4)(1 - e^-3.2)(1 - e^-4)...
  EXPECT_NEAR(detail::late_rate(jitter, 20), 0.1564, 0.0005);
  EXPECT_NEAR(count / 100'000, 0.1564, 0.005);
  EXPECT_GT(after_another / count, 0.4);
}

TEST(Jitter, CostsNothingWithADeepBuffer) {
  const Samples clip = white_noise(16000);
  EXPECT_EQ(run_steps("{type: jitter, mean_ms: 20, buffer_ms: 1000}", clip).audio, clip);
  const Output shallow =
      run_steps("{type: jitter, mean_ms: 20, buffer_ms: 30, conceal: zero}", clip);
  EXPECT_GT(shallow.trace.steps[0].at("lost_packets").integer(), 5);
  EXPECT_EQ(std::ranges::count(shallow.audio, 0),
            320 * shallow.trace.steps[0].at("lost_packets").integer());
}

TEST(Jitter, AddsToACodecsLossWithoutMovingIt) {
  const Samples clip = white_noise(64000);
  const Value alone = run_steps("{type: g711, loss: {rate: 0.1}}", clip).trace.steps[0];
  const Value both =
      run_steps("{type: g711, loss: {rate: 0.1}, jitter: {mean_ms: 25}}", clip).trace.steps[0];
  EXPECT_GT(both.at("late_packets").integer(), 0);
  EXPECT_EQ(both.at("lost_packets").integer(),
            alone.at("lost_packets").integer() + both.at("late_packets").integer());
}

TEST(Jitter, IsSomethingThatOpusSendsRedundancyFor) {
  const Output out = run_steps(
      "{type: opus, bitrate_kbps: 32, complexity: 2, fec: true, jitter: {mean_ms: 25}}", speech());
  EXPECT_GT(out.trace.steps[0].at("recovered_packets").integer(), 0);
}

TEST(Network, ALostAmrWbFrameCarriesOnAndABurstFades) {
  const TempFolder folder;
  const auto pattern = folder.write("p.txt", "00000000000000011111");
  const auto frame_db = [](const Samples& audio, std::size_t packet) {
    return power_db(std::span(audio).subspan(packet * 320 - 95, 320));
  };
  for (const std::string mode : {"6.6", "12.65", "23.85"}) {
    const std::string step = "{type: amr_wb, bitrate_kbps: " + mode;
    const Samples whole = run_steps(step + "}", speech()).audio;
    std::array<std::vector<double>, 5> changes_db;
    for (const int start : {0, 5, 10}) {
      const Samples lossy = run_steps(step + ", loss: {pattern: " + pattern.string() +
                                          ", pattern_start: " + std::to_string(start) + "}}",
                                      speech())
                                .audio;
      for (std::size_t first = 15 - start; (first + 5) * 320 < whole.size(); first += 20) {
        if (frame_db(whole, first - 1) < power_db(whole) - 10) continue;
        for (std::size_t k = 0; k < 5; ++k)
          changes_db[k].push_back(frame_db(lossy, first + k) - frame_db(lossy, first - 1));
      }
    }
    double before_db = 0;
    for (std::vector<double>& changes : changes_db) {
      std::ranges::sort(changes);
      EXPECT_LT(changes.back(), 2) << mode;
      EXPECT_LT(changes[changes.size() / 2], before_db) << mode;
      before_db = changes[changes.size() / 2];
    }
    EXPECT_GT(changes_db[0][changes_db[0].size() / 2], -4) << mode;
    EXPECT_LT(before_db, -30) << mode;
  }
}

TEST(Network, APatternIsFoundFromAnyWorkingFolder) {
  const TempFolder folder;
  folder.write("p.txt", "0001");
  const auto before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  const Graph graph = graph_of(
      "{type: packet_loss, pattern: p.txt}, {type: g711, loss: {pattern: {choice: [p.txt]}}}");
  std::filesystem::current_path(before);
  const Output output = graph(speech(), 16000, {"clip"});
  EXPECT_EQ(graph_of("").replay(speech(), 16000, output.trace).audio, output.audio);
}

}  // namespace
}  // namespace badline::test
