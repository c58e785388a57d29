#include "badline/evaluate.hpp"

#include <algorithm>
#include <future>

#include "audio/fingerprint.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "eval/score_and_save.hpp"
#include "recognizers/transcribe.hpp"

namespace badline {
namespace {

RecognizerIdentity identity_of(const RecognizerInfo& info) {
  if (info.fingerprint.empty()) return {info.name, ""};
  // The rate and the window change what the model hears.
  const std::string hearing = fmt::format("{} {}", info.sample_rate, info.max_duration_s);
  return {info.name, detail::Fingerprint().add(info.name).add(info.fingerprint).add(hearing).hex()};
}

/// Takes a job's trials through degrading and recognition.
struct TrialRunner {
  /// Degraded clips that have no transcript yet.
  struct Batch {
    std::vector<std::size_t> trials;
    std::vector<Audio> audios;
  };

  Batch degrade(std::size_t first, std::size_t count, int threads) {
    std::vector<std::optional<Output>> outputs(std::min(count, rows.size() - first));
    detail::parallel_for(outputs.size(), threads, [&](std::size_t i) {
      outputs[i] = job.degrade(job.trials[first + i], rows[first + i]);
    });
    Batch batch;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      if (!outputs[i]) continue;
      if (const detail::Hypothesis* saved = journal.recall(rows[first + i].audio_hash)) {
        rows[first + i].pred_text = saved->pred_text;
        rows[first + i].recognition_s = saved->recognition_s;
        continue;
      }
      batch.trials.push_back(first + i);
      batch.audios.push_back({std::move(outputs[i]->audio), outputs[i]->sample_rate});
    }
    return batch;
  }

  void recognize(Batch& batch, std::size_t first, std::size_t count) {
    count = std::min(count, batch.trials.size() - first);
    const auto audios = std::make_move_iterator(batch.audios.begin() + first);
    auto results = detail::transcribe_clips(recognizer, info, {audios, audios + count});
    for (std::size_t i = 0; i < count; ++i) {
      detail::Hypothesis& row = rows[batch.trials[first + i]];
      row.error = std::move(results[i].error);
      row.recognition_s = results[i].seconds;
      if (row.error) continue;
      row.pred_text = std::move(results[i].text);
      journal.append(row);
    }
  }

  void report_progress(std::size_t done) const {
    if (job.options.progress && !job.options.progress(done, rows.size())) throw Cancelled();
  }

  void run_on_all_threads() {
    const std::size_t size = info.batch_size;
    const auto work = [&](std::size_t index) {
      Batch batch = degrade(index * size, size, 1);
      recognize(batch, 0, size);
    };
    detail::parallel_for((rows.size() + size - 1) / size, job.options.threads, work,
                         [&](std::size_t done, std::size_t /*total*/) {
                           report_progress(std::min(done * size, rows.size()));
                           return true;
                         });
  }

  /// The recognizer stays on this thread, while others degrade its next clips.
  void run_with_degrading_ahead() {
    // A number that was asked for includes this thread.
    const int others = detail::thread_count(job.options.threads) - (job.options.threads > 0);
    const int threads = std::max(others, 1);
    const std::size_t size = info.batch_size;
    const std::size_t stride = (threads + size - 1) / size * size;
    const auto start = [&](std::size_t first) {
      return std::async(others > 0 ? std::launch::async : std::launch::deferred,
                        &TrialRunner::degrade, this, std::min(first, rows.size()), stride, threads);
    };
    std::future<Batch> next = start(0);
    for (std::size_t first = 0; first < rows.size(); first += stride) {
      Batch batch = next.get();
      next = start(first + stride);
      for (std::size_t i = 0; i < batch.trials.size(); i += size) {
        if (i > 0) report_progress(batch.trials[i]);
        recognize(batch, i, size);
      }
      report_progress(std::min(first + stride, rows.size()));
    }
  }

  const detail::EvalJob& job;
  Recognizer& recognizer;
  const RecognizerInfo& info;
  detail::Journal& journal;
  std::vector<detail::Hypothesis>& rows;
};

}  // namespace

Report evaluate(std::span<const Clip> clips, Recognizer& recognizer,
                std::span<const Condition> conditions, const EvalOptions& options) {
  const detail::EvalJob job(clips, conditions, options);
  const RecognizerInfo info = detail::checked_info(recognizer);
  const RecognizerIdentity identity = identity_of(info);
  detail::Journal journal(job, identity);
  std::vector<detail::Hypothesis> rows(job.trials.size());
  TrialRunner runner{job, recognizer, info, journal, rows};
  info.thread_safe ? runner.run_on_all_threads() : runner.run_with_degrading_ahead();
  return score_and_save(job, identity, rows, journal);
}

Report evaluate(const std::filesystem::path& manifest, Recognizer& recognizer,
                const std::string& conditions, EvalOptions options) {
  options.input = manifest;
  return evaluate(read_clips(manifest, {.threads = options.threads}), recognizer,
                  load_conditions(conditions), options);
}

}  // namespace badline
