#include "eval/run_trials.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>

#include "audio/fingerprint.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "recognizers/pool.hpp"
#include "recognizers/transcribe.hpp"

namespace badline::detail {
namespace {

struct TrialRunner {
  /// A degraded clip that has no transcript yet.
  struct Waiting {
    std::size_t trial;
    Audio audio;
  };

  std::vector<Waiting> degrade(std::size_t first, std::size_t count, int threads) {
    std::vector<std::optional<Output>> outputs(std::min(count, rows.size() - first));
    parallel_for(outputs.size(), threads, [&](std::size_t i) {
      outputs[i] = job.degrade(job.trials[first + i], rows[first + i]);
    });
    std::vector<Waiting> waiting;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      if (!outputs[i]) continue;
      Hypothesis& row = rows[first + i];
      if (const Hypothesis* saved = journal.recall(row.audio_hash)) {
        row.take_answer_of(*saved);
      } else {
        waiting.push_back({first + i, {std::move(outputs[i]->audio), outputs[i]->sample_rate}});
      }
    }
    return waiting;
  }

  void recognize(std::span<Waiting> batch, const std::stop_token& stop = {}) {
    std::vector<Audio> audios;
    for (Waiting& each : batch) audios.push_back(std::move(each.audio));
    auto results = transcribe_clips(recognizer, info, std::move(audios), stop);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      Hypothesis& row = rows[batch[i].trial];
      row.error = std::move(results[i].error);
      if (row.error) continue;
      row.pred_text = std::move(results[i].text);
      if (std::isnan(results[i].seconds)) continue;
      row.recognition_s = results[i].seconds;
      row.latency_s = results[i].latency_s;
    }
  }

  void save(std::span<const Waiting> batch) {
    std::vector<Hypothesis> answered;
    for (const Waiting& each : batch) {
      if (!rows[each.trial].error) answered.push_back(rows[each.trial]);
    }
    journal.append(std::move(answered));
  }

  void report_progress(std::size_t done) const {
    done = std::min(done, rows.size());
    if (job.options.progress && !job.options.progress(done, rows.size())) throw Cancelled();
  }

  std::size_t batches() const { return (rows.size() + info.batch_size - 1) / info.batch_size; }

  void run_on_all_threads() {
    const auto work = [&](std::size_t index) {
      std::vector<Waiting> batch = degrade(index * info.batch_size, info.batch_size, 1);
      recognize(batch);
      save(batch);
    };
    parallel_for(batches(), job.options.threads, work, [&](std::size_t done, std::size_t) {
      report_progress(done * info.batch_size);
      return true;
    });
  }

  /// There are threads enough for the calls in flight and for those that degrade meanwhile, and
  /// each takes its turn at both. This thread only reports, so that it can stop them.
  void run_with_calls_in_flight() {
    struct Turn {};
    const std::size_t threads = std::min<std::size_t>(thread_count(job.options.threads), 256);
    Pool<Turn> degrading(threads);
    Pool<Turn> calling(info.concurrency);
    std::stop_source stop;
    std::atomic<std::size_t> done = 0;
    const auto work = [&](std::size_t index) {
      if (stop.stop_requested()) return;
      auto turn = degrading.borrow();
      std::vector<Waiting> batch = degrade(index * info.batch_size, info.batch_size, 1);
      turn.reset();
      try {
        turn = calling.borrow();
        if (stop.stop_requested()) return;
        recognize(batch, stop.get_token());
        turn.reset();
        save(batch);
      } catch (...) {
        if (stop.request_stop()) throw;  // The first fault is the cause of any others.
      }
      done += info.batch_size;
    };
    std::future<void> all = std::async(std::launch::async, [&] {
      parallel_for(batches(), static_cast<int>(threads + info.concurrency), work);
    });
    try {
      while (all.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
        report_progress(std::min(done.load(), rows.size() - 1));
      }
    } catch (...) {
      stop.request_stop();
      throw;
    }
    all.get();
    report_progress(rows.size());
  }

  /// The recognizer stays on this thread, while others degrade its next clips.
  void run_with_degrading_ahead() {
    // A number that was asked for includes this thread.
    const int others = thread_count(job.options.threads) - (job.options.threads > 0);
    const int threads = std::max(others, 1);
    const std::size_t size = info.batch_size;
    // Clips of like length share a batch, which then has little padding.
    constexpr std::size_t sorted_batches = 8;
    const std::size_t stride =
        size * std::max((threads + size - 1) / size, size > 1 ? sorted_batches : 1);
    const auto start = [&](std::size_t first) {
      return std::async(others > 0 ? std::launch::async : std::launch::deferred,
                        &TrialRunner::degrade, this, std::min(first, rows.size()), stride, threads);
    };
    std::future<std::vector<Waiting>> next = start(0);
    for (std::size_t first = 0; first < rows.size(); first += stride) {
      std::vector<Waiting> waiting = next.get();
      next = start(first + stride);
      if (size > 1) {
        std::ranges::stable_sort(waiting, {},
                                 [&](const Waiting& each) { return rows[each.trial].duration_s; });
      }
      for (std::size_t i = 0; i < waiting.size(); i += size) {
        if (i > 0) report_progress(first + i);
        const auto batch = std::span(waiting).subspan(i, std::min(size, waiting.size() - i));
        recognize(batch);
        save(batch);
      }
      report_progress(first + stride);
    }
  }

  const EvalJob& job;
  Recognizer& recognizer;
  const RecognizerInfo& info;
  Journal& journal;
  std::vector<Hypothesis> rows;
};

}  // namespace

RecognizerIdentity identity_of(const RecognizerInfo& info) {
  if (info.fingerprint.empty()) return {info.name, "", info.versions};
  // The rate and the window change what the model hears.
  const std::string hearing = fmt::format("{} {}", info.sample_rate, info.max_duration_s);
  return {info.name, Fingerprint().add(info.name).add(info.fingerprint).add(hearing).hex(),
          info.versions};
}

std::vector<Hypothesis> run_trials(const EvalJob& job, Recognizer& recognizer,
                                   const RecognizerInfo& info, Journal& journal) {
  TrialRunner runner{job, recognizer, info, journal, std::vector<Hypothesis>(job.trials.size())};
  if (info.concurrency > 0) {
    runner.run_with_calls_in_flight();
  } else if (info.thread_safe) {
    runner.run_on_all_threads();
  } else {
    runner.run_with_degrading_ahead();
  }
  return std::move(runner.rows);
}

}  // namespace badline::detail
