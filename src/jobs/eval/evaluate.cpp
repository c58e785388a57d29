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
class TrialRunner {
 public:
  TrialRunner(const detail::EvalJob& job, Recognizer& recognizer, const RecognizerInfo& info,
              detail::Journal& journal)
      : job_(job),
        recognizer_(recognizer),
        info_(info),
        journal_(journal),
        rows_(job.trials.size()) {}

  std::vector<detail::Hypothesis> run() {
    info_.thread_safe ? run_on_all_threads() : run_with_degrading_ahead();
    return std::move(rows_);
  }

 private:
  /// Degraded clips that have no transcript yet.
  struct Batch {
    std::vector<std::size_t> trials;
    std::vector<Audio> audios;
  };

  Batch degrade(std::size_t first, std::size_t count, int threads) {
    std::vector<std::optional<Output>> outputs(std::min(count, rows_.size() - first));
    detail::parallel_for(outputs.size(), threads, [&](std::size_t i) {
      outputs[i] = job_.degrade(job_.trials[first + i], rows_[first + i]);
    });
    Batch batch;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      if (!outputs[i]) continue;
      if (const detail::Hypothesis* saved = journal_.recall(rows_[first + i].audio_hash)) {
        rows_[first + i].pred_text = saved->pred_text;
        rows_[first + i].recognition_s = saved->recognition_s;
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
    auto results = detail::transcribe_clips(recognizer_, info_, {audios, audios + count});
    for (std::size_t i = 0; i < count; ++i) {
      detail::Hypothesis& row = rows_[batch.trials[first + i]];
      row.error = std::move(results[i].error);
      row.recognition_s = results[i].seconds;
      if (row.error) continue;
      row.pred_text = std::move(results[i].text);
      journal_.append(row);
    }
  }

  void report_progress(std::size_t done) const {
    if (job_.options.progress && !job_.options.progress(done, rows_.size())) throw Cancelled();
  }

  void run_on_all_threads() {
    const std::size_t size = info_.batch_size;
    const auto work = [&](std::size_t index) {
      Batch batch = degrade(index * size, size, 1);
      recognize(batch, 0, size);
    };
    detail::parallel_for((rows_.size() + size - 1) / size, job_.options.threads, work,
                         [&](std::size_t done, std::size_t /*total*/) {
                           report_progress(std::min(done * size, rows_.size()));
                           return true;
                         });
  }

  /// The recognizer stays on this thread, while others degrade its next clips.
  void run_with_degrading_ahead() {
    const int others = detail::thread_count(job_.options.threads) - 1;
    const int threads = std::max(others, 1);
    const std::size_t size = info_.batch_size;
    const std::size_t stride = (threads + size - 1) / size * size;
    const auto start = [&](std::size_t first) {
      return std::async(others > 0 ? std::launch::async : std::launch::deferred,
                        &TrialRunner::degrade, this, std::min(first, rows_.size()), stride,
                        threads);
    };
    std::future<Batch> next = start(0);
    for (std::size_t first = 0; first < rows_.size(); first += stride) {
      Batch batch = next.get();
      next = start(first + stride);
      for (std::size_t i = 0; i < batch.trials.size(); i += size) {
        if (i > 0) report_progress(batch.trials[i]);
        recognize(batch, i, size);
      }
      report_progress(std::min(first + stride, rows_.size()));
    }
  }

  const detail::EvalJob& job_;
  Recognizer& recognizer_;
  const RecognizerInfo& info_;
  detail::Journal& journal_;
  std::vector<detail::Hypothesis> rows_;
};

}  // namespace

Report evaluate(std::span<const Clip> clips, Recognizer& recognizer,
                std::span<const Condition> conditions, const EvalOptions& options) {
  const detail::EvalJob job(clips, conditions, options);
  const RecognizerInfo info = detail::checked_info(recognizer);
  const RecognizerIdentity identity = identity_of(info);
  detail::Journal journal(job, identity);
  return score_and_save(job, identity, TrialRunner(job, recognizer, info, journal).run(), journal);
}

Report evaluate(const std::filesystem::path& manifest, Recognizer& recognizer,
                const std::string& conditions, EvalOptions options) {
  options.input = manifest;
  return evaluate(read_clips(manifest, {.threads = options.threads}), recognizer,
                  load_conditions(conditions), options);
}

}  // namespace badline
