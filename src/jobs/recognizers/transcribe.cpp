#include "recognizers/transcribe.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "badline/pauses.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "dsp/levels.hpp"
#include "normalize/unicode.hpp"
#include "recognizers/remote.hpp"

namespace badline {
namespace detail {
namespace {

struct AudioWindow {
  std::span<const float> samples;
  int sample_rate;
  std::size_t clip;
  Transcription result;
};

void call_recognizer(Recognizer& recognizer, std::span<AudioWindow> windows,
                     const std::stop_token& stop) {
  if (auto* const remote = dynamic_cast<RemoteRecognizer*>(&recognizer)) {
    for (AudioWindow& window : windows) {
      const auto [text, latency_s] = remote->ask(window.samples, window.sample_rate, stop);
      window.result = {.text = text, .seconds = latency_s, .latency_s = latency_s};
    }
    return;
  }
  std::vector<std::span<const float>> audios;
  double samples = 0;
  for (const AudioWindow& window : windows) samples += audios.emplace_back(window.samples).size();
  const auto start = std::chrono::steady_clock::now();
  const std::vector<std::string> texts = recognizer.transcribe_batch(audios);
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  if (texts.size() != windows.size()) {
    fail<RecognizerError>("it returned {} transcripts for {} clips", texts.size(), windows.size());
  }
  for (std::size_t i = 0; i < windows.size(); ++i) {
    windows[i].result = {.text = texts[i],
                         .seconds = took.count() * audios[i].size() / samples,
                         .latency_s = took.count()};
  }
}

void transcribe_windows(Recognizer& recognizer, std::span<AudioWindow> windows,
                        const std::stop_token& stop) try {
  call_recognizer(recognizer, windows, stop);
} catch (const Cancelled&) {
  throw;
} catch (const RecognizerRefusal&) {
  throw;
} catch (const std::exception& error) {
  if (windows.size() == 1) {
    windows[0].result.error = valid_utf8(error.what());
    return;
  }
  for (AudioWindow& window : windows) transcribe_windows(recognizer, {&window, 1}, stop);
}

}  // namespace

RecognizerInfo checked_info(const Recognizer& recognizer) {
  RecognizerInfo info = recognizer.info();
  if (info.sample_rate < min_sample_rate || info.sample_rate > max_sample_rate) {
    fail("the recognizer's sample_rate is {}; give {} to {}", info.sample_rate, min_sample_rate,
         max_sample_rate);
  }
  if (info.max_duration_s != 0 &&
      !(info.max_duration_s >= 1 && std::isfinite(info.max_duration_s))) {
    fail("the recognizer's max_duration_s is {}; give 1 or more, or 0 for no limit",
         info.max_duration_s);
  }
  if (info.batch_size == 0) fail("the recognizer's batch_size is 0; give 1 or more");
  if (info.concurrency > (info.thread_safe ? max_concurrency : 0)) {
    fail("the recognizer's concurrency is {}; it must be thread_safe, and ask for at most {}",
         info.concurrency, max_concurrency);
  }
  return info;
}

std::vector<Transcription> transcribe_clips(Recognizer& recognizer, const RecognizerInfo& info,
                                            std::vector<Audio> clips, const std::stop_token& stop) {
  const auto* const remote = dynamic_cast<const RemoteRecognizer*>(&recognizer);
  std::vector<AudioWindow> windows;
  for (std::size_t clip = 0; clip < clips.size(); ++clip) {
    auto& [samples, own_rate] = clips[clip];
    const int rate = remote ? remote->rate_for(own_rate) : info.sample_rate;
    if (own_rate != rate) samples = badline::resample(samples, own_rate, rate);
    fit_full_scale(samples);
    double limit_s = info.max_duration_s > 0 ? info.max_duration_s : HUGE_VAL;
    if (remote) limit_s = std::min(limit_s, static_cast<double>(remote->max_samples()) / rate);
    for (const SampleRange piece : cut_at_pauses(samples, rate, limit_s)) {
      windows.push_back({std::span(samples).subspan(piece.start, piece.size()), rate, clip});
    }
  }
  for (std::size_t first = 0; first < windows.size(); first += info.batch_size) {
    const std::size_t count = std::min(info.batch_size, windows.size() - first);
    transcribe_windows(recognizer, std::span(windows).subspan(first, count), stop);
  }
  std::vector<Transcription> results(clips.size());
  for (const AudioWindow& window : windows) {
    Transcription& whole = results[window.clip];
    const std::string text = valid_utf8(trim(window.result.text));
    if (!whole.error) whole.error = window.result.error;
    if (!whole.text.empty() && !text.empty()) whole.text += ' ';
    whole.text += text;
    whole.seconds += window.result.seconds;
    whole.latency_s += window.result.latency_s;
  }
  return results;
}

}  // namespace detail

std::vector<std::string> Recognizer::transcribe_batch(
    std::span<const std::span<const float>> audios) {
  std::vector<std::string> texts;
  for (const std::span<const float> audio : audios) texts.push_back(transcribe(audio));
  return texts;
}

std::string transcribe(Recognizer& recognizer, std::span<const float> audio, int sample_rate) {
  std::vector<Audio> clip(1);
  clip[0] = {{audio.begin(), audio.end()}, sample_rate};
  const detail::Transcription result =
      detail::transcribe_clips(recognizer, detail::checked_info(recognizer), std::move(clip))[0];
  if (result.error) throw RecognizerError(*result.error);
  return result.text;
}

}  // namespace badline
