#include "badline/loader.hpp"

#include <unistd.h>

#include "audio/fingerprint.hpp"
#include "audio/recordings.hpp"
#include "augment/clip_writer.hpp"
#include "badline/random.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "clips/key.hpp"
#include "loader/prefetcher.hpp"

namespace badline {
namespace {

double duration_for_batching(const Clip& clip) {
  try {
    return detail::duration_of(clip);
  } catch (const AudioError&) {
    return 0;  // Its batch reports it.
  }
}

}  // namespace

Loader::Loader(Graph graph, std::vector<Clip> clips, const LoaderOptions& options,
               const Progress& progress) {
  detail::BatchSchedule::check(options);
  const int threads = detail::thread_count(options.threads);
  detail::check_distinct_ids(clips);
  detail::require_fields(graph.recipe(), clips);
  std::vector<double> durations_s(clips.size());
  if (detail::BatchSchedule::needs_durations(options)) {
    const auto measure = [&](std::size_t i) { durations_s[i] = duration_for_batching(clips[i]); };
    detail::parallel_for(clips.size(), threads, measure, progress);
  }
  plan_ = std::make_shared<detail::LoaderPlan>(detail::LoaderPlan{
      std::move(graph), std::move(clips), options, detail::BatchSchedule(durations_s, options)});
}

std::size_t Loader::size() const { return plan_->schedule.steps(); }

BatchStream Loader::batches(std::uint64_t epoch, std::size_t first_batch) const {
  if (first_batch > size()) {
    detail::fail("cannot start at batch {}: an epoch has {}", first_batch, size());
  }
  return BatchStream(std::make_unique<detail::Prefetcher>(plan_, epoch, first_batch));
}

std::string Loader::fingerprint() const {
  const std::uint64_t seeded =
      derive_seed(plan_->schedule.fingerprint(), plan_->graph.options().seed);
  return fmt::format("{:016x}", derive_seed(seeded, detail::fingerprint_of_ids(plan_->clips)));
}

std::string Loader::audio_fingerprint() const {
  const GraphOptions& banks = plan_->graph.options();
  const int threads = plan_->options.threads;
  detail::Fingerprint all;
  all.add(detail::spot_check_of_clips(plan_->clips, threads));
  for (const Bank& bank : {banks.noise, banks.speech, banks.rirs}) {
    all.add(detail::spot_check_of_clips(clips_of(bank), threads));
  }
  if (const Recipe& recipe = plan_->graph.recipe(); !recipe.fields().empty()) {
    all.add(detail::fingerprint_of_fields(recipe, plan_->clips));
  }
  return all.hex();
}

BatchStream::BatchStream(std::unique_ptr<detail::Prefetcher> prefetcher)
    : prefetcher_(std::move(prefetcher)), process_(::getpid()) {}

BatchStream::BatchStream(BatchStream&& other) noexcept = default;

BatchStream::~BatchStream() {
  // The child of a fork has none of the threads, and would wait for them for ever.
  if (::getpid() != process_) [[maybe_unused]]
    const auto* abandoned = prefetcher_.release();
}

std::optional<Batch> BatchStream::next(const Progress& progress) {
  if (::getpid() != process_) {
    detail::fail("this epoch was begun before a fork; begin it again in this process");
  }
  return prefetcher_->next(progress);
}

void BatchStream::stop() {
  if (::getpid() == process_) prefetcher_->stop();
}

}  // namespace badline
