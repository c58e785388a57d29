#include <fstream>

#include "badline/manifest.hpp"
#include "base/files.hpp"
#include "storage/gzip.hpp"
#include "support/command.hpp"
#include "support/signals.hpp"

namespace badline::test {

/// Input past a limit must be refused within 1 GiB of memory and 5 s of processor time.
class Limits : public testing::Test {
 protected:
  void SetUp() override {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    GTEST_SKIP() << "a sanitizer needs more address space than the cap";
#endif
    save(folder_ / "clip.wav", speech(), 16000);
  }

  void expect_refusal(std::vector<std::string> arguments, int status, const char* message) const {
    arguments = badline_command(std::move(arguments));
    arguments.insert(arguments.begin(), {"prlimit", "--as=1073741824", "--cpu=5"});
    const CommandResult result = Process(arguments).wait();
    EXPECT_EQ(result.status, status) << message;
    EXPECT_TRUE(contains(result.err, message));
  }

  void expect_refused_input(const std::string& input, const std::string& recipe, int status,
                            const char* message) const {
    expect_refusal({"augment", input, "-o", folder_ / "out", "--recipe", recipe, "--overwrite"},
                   status, message);
  }

  /// The clip, with a 32-bit field of its header changed.
  std::string wav_with(std::size_t position, std::uint32_t value) const {
    std::string bytes = detail::read_file(folder_ / "clip.wav");
    for (int i = 0; i < 4; ++i) bytes[position + i] = static_cast<char>(value >> (8 * i));
    return folder_.write("lying.wav", bytes);
  }

  /// A file that takes no room on disk.
  std::string huge_file(const char* name, std::uintmax_t gib) const {
    std::filesystem::resize_file(folder_.write(name, "{"), gib << 30);
    return folder_ / name;
  }

  TempFolder folder_;
};

TEST_F(Limits, OfAudioHeaders) {
  constexpr std::size_t rate_field = 24;
  constexpr std::size_t size_field = 40;
  expect_refused_input(wav_with(rate_field, 1), "voip", 1, "the sample rate is 1 Hz");
  expect_refused_input(wav_with(rate_field, 2'000'000'000), "voip", 1, "from 1000 to 768000");
  expect_refused_input(wav_with(size_field, 2'000'000'000), "voip", 1, "truncated");
}

TEST_F(Limits, OfRecipes) {
  const std::string clip = folder_ / "clip.wav";
  expect_refused_input(clip, huge_file("r.yaml", 3), 2, "larger than the limit");
  expect_refused_input(clip, "/dev/zero", 2, "larger than the limit");
  expect_refused_input(clip, folder_.write("r.yaml", "steps: &s [*s, *s]"), 2, "nested more than");
  std::string slower = "steps:\n";
  for (int i = 0; i < 12; ++i) slower += "  - {type: speed, factor: 0.25}\n";
  expect_refused_input(clip, folder_.write("r.yaml", slower), 1, "would make the clip");
}

TEST_F(Limits, OfManifests) {
  expect_refused_input(huge_file("m.jsonl", 9), "voip", 2, "m.jsonl");
  expect_refused_input("/dev/zero", "voip", 2, "/dev/zero");
  const std::string deep = R"({"audio_filepath": "clip.wav", "x": )" + std::string(1'000'000, '[');
  expect_refused_input(folder_.write("m.jsonl", deep), "voip", 2, "m.jsonl:1");
  const std::string far = R"({"audio_filepath": "clip.wav", "offset": 0, "duration": 1e8})";
  expect_refused_input(folder_.write("m.jsonl", far), "voip", 1, "past the recording's end");
}

TEST_F(Limits, MemoryDoesNotGrowWithTheClips) {
  std::string rows;
  for (int i = 0; i < 500; ++i) {
    rows += R"({"audio_filepath": "clip.wav", "offset": 0, "duration": 1, "text": "a", "id": )" +
            std::to_string(i) + "}\n";
  }
  std::vector<std::string> arguments = badline_command(
      {"eval", folder_.write("m.jsonl", rows), "-o", folder_ / "out", "--conditions", "rt60-sweep",
       "--threads", "2", "--recognizer", R"(command:sed -u 's/"audio_filepath.*/"text":"a"}/')"});
  arguments.insert(arguments.begin(), {"prlimit", "--data=200000000"});
  const CommandResult result = Process(arguments).wait();
  EXPECT_EQ(result.status, 0) << result.err;
}

TEST_F(Limits, OfSweepsAndTranscripts) {
  const auto manifest = folder_.write("m.jsonl", R"({"audio_filepath": "clip.wav", "text": "a"})");
  const auto sweep = folder_.write("set.yaml",
                                   "conditions: [{name: g, steps: [{type: gain, gain_db: {sweep: "
                                   "{from: 0, to: 9, step: 1e-9}}}]}]");
  expect_refusal({"eval", manifest, "-o", folder_ / "out", "--render", "--conditions", sweep}, 2,
                 "set.yaml:1");
  expect_refusal({"score", huge_file("ref.txt", 9), manifest}, 2, "larger than the limit");
}

TEST_F(Limits, OfGzippedTranscripts) {
  std::string lines;
  while (lines.size() < 1 << 20) lines += "clip A ann 0 1 some words\n";
  const std::string part = detail::gzip(lines);
  std::string packed;
  for (int i = 0; i < 1100; ++i) packed += part;
  const char* const message = "larger than the limit of 1073741824 bytes for a gzipped file";
  const auto small = folder_.write("text", "clip a");
  const auto large = folder_.write("r.stm.gz", packed);
  expect_refusal({"score", small, large}, 2, message);
  expect_refusal({"stats", large}, 2, message);

  // Real text takes seconds to inflate that far, so a large file is known by its last bytes.
  const auto whole = folder_.write("r.txt.gz", part);
  std::filesystem::resize_file(whole, 400 << 20);
  std::ofstream(whole, std::ios::app) << "PPPP";  // 1.25 GiB
  expect_refusal({"score", whole, small}, 2, message);
}

}  // namespace badline::test
