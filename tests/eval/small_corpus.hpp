#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <string>
#include <vector>

#include "badline/evaluate.hpp"
#include "base/fail.hpp"
#include "support/fixtures.hpp"
#include "support/signals.hpp"

namespace badline::test {

/// Short clips of real speech, which their lengths tell apart. Each has a text of ten words.
class SmallCorpus {
 public:
  static constexpr const char* text = "a b c d e f g h i j";

  explicit SmallCorpus(std::size_t count = 12) {
    std::string rows;
    for (std::size_t i = 0; i < count; ++i) {
      const std::string name = fmt::format("clip{:02}.wav", i);
      save(folder / name, samples(i), 16000);
      rows += Value(Value::Map{{"audio_filepath", name},
                               {"text", text},
                               {"speaker", fmt::format("s{}", i % 6)},
                               {"gender", i % 3 ? "f" : "m"}})
                  .to_json() +
              '\n';
    }
    manifest = folder.write("test.jsonl", rows);
    clips = read_clips(manifest);
  }

  static std::span<const float> samples(std::size_t clip) {
    return std::span(speech()).subspan(8000 + 500 * clip, shortest + 2 * clip);
  }
  static std::size_t clip_of(std::span<const float> audio) { return (audio.size() - shortest) / 2; }

  TempFolder folder;
  std::filesystem::path manifest;
  std::vector<Clip> clips;

 private:
  static constexpr std::size_t shortest = 3200;
};

/// Clean, and white noise at these levels.
inline std::vector<Condition> noise_conditions(const std::string& levels_db = "[20, 0]") {
  return make_conditions(Value::from_json(
      R"({"conditions": [{"name": "clean", "steps": []}, {"name": "white", "steps":
          [{"type": "colored_noise", "color": "white", "snr_db": {"sweep": )" +
      levels_db + "}}]}]}"));
}

/// Of a SmallCorpus clip it misses the first word if the clip is odd, two more below 30 dB SNR, and
/// three more below 10 dB.
class NoiseShyRecognizer : public Recognizer {
 public:
  RecognizerInfo info() const override { return settings; }

  std::string transcribe(std::span<const float> audio) override {
    ++calls;
    const std::size_t clip = SmallCorpus::clip_of(audio);
    const double snr = snr_db(SmallCorpus::samples(clip), audio);
    if (before) before(clip, snr);
    const std::size_t missed = handicap + clip % 2 + (snr < 30 ? 2 : 0) + (snr < 10 ? 3 : 0);
    return std::string(SmallCorpus::text).substr(std::min<std::size_t>(2 * missed, 19));
  }

  RecognizerInfo settings{.name = "shy", .fingerprint = "1"};
  std::size_t handicap = 0;
  std::function<void(std::size_t clip, double snr_db)> before;
  std::atomic<int> calls = 0;
};

/// A report without what varies from run to run.
inline std::string without_timing(Report report) {
  for (ConditionReport& condition : report.conditions) {
    condition.real_time_factor = 0;
    condition.latency_median_s = condition.latency_p95_s = 0;
  }
  return report.to_value().to_json(1);
}

}  // namespace badline::test
