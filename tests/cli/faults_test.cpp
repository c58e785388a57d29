
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>

#include "badline/random.hpp"
#include "base/files.hpp"
#include "support/command.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace fs = std::filesystem;

/// Each command that fills an output folder, on a small corpus.
class Faults : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    save(folder_ / "clip.wav", std::span(speech()).subspan(8000, 8000), 16000);
    std::string rows;
    for (int i = 0; i < 12; ++i) {
      const Value row = Value::Map{{"id", i}, {"audio_filepath", "clip.wav"}, {"text", "a b"}};
      rows += row.to_json() + "\n";
    }
    folder_.write("in.jsonl", rows);
    folder_.write("set.yaml",
                  "conditions: [{name: noisy, steps: [{type: colored_noise, snr_db: 9}]}]");
    folder_.write(
        "asr.sh",
        R"(while IFS=':,' read -r _ id _; do echo "{\"id\": $id, \"text\": \"a\"}"; done)");
  }

  /// The command, started through the programs of `words`.
  std::vector<std::string> command(const char* output, std::vector<std::string> words = {}) const {
    // A killed eval leaves its scratch folder, which then goes with this one.
    words.insert(words.begin(), {"env", "TMPDIR=" + folder_.path().string()});
    const auto start = badline_command({GetParam(), folder_ / "in.jsonl", "-o", folder_ / output});
    words.insert(words.end(), start.begin(), start.end());
    if (GetParam() == "augment") {
      words.insert(words.end(), {"--recipe", "phone-line"});
    } else {
      words.insert(words.end(),
                   {"--conditions", folder_ / "set.yaml", "--model-id", "v1", "--worst-clips", "1",
                    "--recognizer", "command:sh " + (folder_ / "asr.sh").string()});
    }
    return words;
  }

  /// The files of a run, less the measured times that `eval` records.
  std::map<std::string, std::string> results(const char* output) const {
    if (!fs::exists(folder_ / output)) return {};
    auto files = visible_files(folder_ / output);
    for (auto& [name, bytes] : files) {
      for (const std::string key : {"\"recognition_s\"", "\"real_time_factor\"", "\"latency_"}) {
        for (std::size_t at = 0; (at = bytes.find(key, at)) != std::string::npos;) {
          bytes.erase(at, bytes.find(',', at) + 1 - at);
        }
      }
      // The tables show those times too, so they are only held to being whole.
      if (name.starts_with("report.") && name != "report.json") {
        bytes = std::to_string(std::ranges::count(bytes, '\n')) + bytes.back();
      }
    }
    return files;
  }

  TempFolder folder_;
};

INSTANTIATE_TEST_SUITE_P(Of, Faults, testing::Values("augment", "eval"));

TEST_P(Faults, AKillLeavesOnlyWholeFilesAndARerunEndsAsAnUnbrokenRun) {
  const auto start = std::chrono::steady_clock::now();
  ASSERT_EQ(Process(command("unbroken")).wait().status, 0);
  auto run_time = std::chrono::steady_clock::now() - start;
  const auto expected = results("unbroken");

  Random random(1);
  for (int kills = 0; kills < 100;) {
    Process process(command("out"));
    std::this_thread::sleep_for(run_time * random.uniform());
    process.kill();
    const int status = process.wait().status;
    ASSERT_TRUE(status == 0 || status == 128 + SIGKILL) << status;
    kills += status != 0;
    // Keeps the moments spread over the whole run, however busy the machine is.
    run_time += status == 0 ? -run_time / 5 : run_time / 25;

    for (const auto& [name, bytes] : results("out")) {
      if (name != "hypotheses.jsonl") {  // That one grows as the run goes, by design.
        ASSERT_TRUE(bytes == expected.at(name)) << name;
      }
    }
    if (status != 0 && random.chance(0.3)) continue;  // Some jobs are killed more than once.
    const CommandResult rerun = Process(command("out")).wait();
    ASSERT_EQ(rerun.status, 0) << rerun.err;
    ASSERT_TRUE(results("out") == expected);
    for (const auto& entry : fs::recursive_directory_iterator(folder_ / "out")) {
      EXPECT_FALSE(detail::AtomicFile::is_leftover(entry.path()));
    }
    fs::remove_all(folder_ / "out");
  }
}

TEST_P(Faults, AFailedWriteIsNamedAndARerunMendsIt) {
  // A limit on the size of files fails writes midway, as a full disk does.
  const CommandResult result =
      Process(command("out", {"sh", "-c", R"(trap '' XFSZ; ulimit -f 4; exec "$0" "$@")"})).wait();
  EXPECT_EQ(result.status, 1);
  EXPECT_TRUE(contains(result.err, "File too large"));
  for (const auto& entry : results("out")) EXPECT_EQ(entry.first, "hypotheses.jsonl");
  ASSERT_EQ(Process(command("out")).wait().status, 0);
  ASSERT_EQ(Process(command("unbroken")).wait().status, 0);
  EXPECT_TRUE(results("out") == results("unbroken"));
}

TEST_P(Faults, AReadOnlyFolderIsNamed) {
  fs::create_directory(folder_ / "out");
  fs::permissions(folder_ / "out", fs::perms::owner_read | fs::perms::owner_exec);
  std::vector<std::string> as_a_user;
  if (::geteuid() == 0) as_a_user = {"setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"};
  const CommandResult result = Process(command("out", as_a_user)).wait();
  if (result.err.starts_with("setpriv")) GTEST_SKIP() << result.err;
  EXPECT_EQ(result.status, 1);
  EXPECT_TRUE(contains(result.err, (folder_ / "out").string()));
  EXPECT_TRUE(contains(result.err, "Permission denied"));
}

TEST_P(Faults, ASecondRunOnOneFolderIsRefused) {
  ASSERT_EQ(Process(command("out")).wait().status, 0);
  const auto before = results("out");
  const char* const held = GetParam() == "eval" ? ".badline-eval.lock" : ".badline/shard-0.lock";
  detail::FileLock first_run(folder_ / "out" / held);
  first_run.lock(detail::FileLock::Mode::exclusive);
  const CommandResult second = Process(command("out")).wait();
  EXPECT_EQ(second.status, 2);
  EXPECT_TRUE(contains(second.err, "another run is writing to"));
  EXPECT_TRUE(results("out") == before);
}

}  // namespace badline::test
