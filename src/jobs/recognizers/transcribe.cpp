#include "recognizers/transcribe.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "badline/pauses.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "dsp/levels.hpp"
#include "normalize/unicode.hpp"

namespace badline {
namespace detail {
namespace {

using AudioWindows = std::span<const std::span<const float>>;

void transcribe_windows(Recognizer& recognizer, AudioWindows windows,
                        std::span<Transcription> results) {
  const auto start = std::chrono::steady_clock::now();
  std::vector<std::string> texts;
  try {
    texts = recognizer.transcribe_batch(windows);
    if (texts.size() != windows.size()) {
      fail<RecognizerError>("it returned {} transcripts for {} clips", texts.size(),
                            windows.size());
    }
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& error) {
    if (windows.size() == 1) {
      results[0].error = valid_utf8(error.what());
      return;
    }
    for (std::size_t i = 0; i < windows.size(); ++i) {
      transcribe_windows(recognizer, windows.subspan(i, 1), results.subspan(i, 1));
    }
    return;
  }
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  double samples = 0;
  for (const auto window : windows) samples += window.size();
  for (std::size_t i = 0; i < windows.size(); ++i) {
    results[i] = {.text = valid_utf8(trim(texts[i])),
                  .seconds = took.count() * windows[i].size() / samples};
  }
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
  return info;
}

std::vector<Transcription> transcribe_clips(Recognizer& recognizer, const RecognizerInfo& info,
                                            std::vector<Audio> clips) {
  std::vector<std::span<const float>> windows;
  std::vector<std::size_t> owners;
  for (std::size_t clip = 0; clip < clips.size(); ++clip) {
    std::vector<float>& samples = clips[clip].samples;
    if (clips[clip].sample_rate != info.sample_rate) {
      samples = badline::resample(samples, clips[clip].sample_rate, info.sample_rate);
    }
    fit_full_scale(samples);
    const double limit_s = info.max_duration_s > 0 ? info.max_duration_s : HUGE_VAL;
    for (const SampleRange piece : cut_at_pauses(samples, info.sample_rate, limit_s)) {
      windows.emplace_back(samples.data() + piece.start, piece.size());
      owners.push_back(clip);
    }
  }
  std::vector<Transcription> pieces(windows.size());
  for (std::size_t first = 0; first < windows.size(); first += info.batch_size) {
    const std::size_t count = std::min(info.batch_size, windows.size() - first);
    transcribe_windows(recognizer, AudioWindows(windows).subspan(first, count),
                       std::span(pieces).subspan(first, count));
  }
  std::vector<Transcription> results(clips.size());
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    Transcription& whole = results[owners[i]];
    if (!whole.error) whole.error = pieces[i].error;
    if (!whole.text.empty() && !pieces[i].text.empty()) whole.text += ' ';
    whole.text += pieces[i].text;
    whole.seconds += pieces[i].seconds;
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
