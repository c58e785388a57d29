#include "loader/prefetcher.hpp"

#include <algorithm>
#include <chrono>

#include "badline/error.hpp"
#include "badline/random.hpp"
#include "base/parallel.hpp"

namespace badline::detail {

Prefetcher::Prefetcher(std::shared_ptr<const LoaderPlan> plan, std::uint64_t epoch,
                       std::size_t first_batch)
    : plan_(std::move(plan)),
      epoch_(epoch),
      batches_(plan_->schedule.deal(
          derive_seed(derive_seed(plan_->graph.options().seed, "shuffle"), epoch))),
      window_(plan_->options.prefetch),
      wanted_batch_(first_batch),
      started_batch_(first_batch) {
  const std::size_t threads = thread_count(plan_->options.threads);
  if (window_ == 0) {
    // One clip can cost as much as ten, and the other threads need work in the meantime.
    constexpr std::size_t clips_per_thread = 8;
    const std::size_t all_batches = batches_.size() * plan_->options.world_size;
    window_ = 2 + clips_per_thread * threads * all_batches / plan_->clips.size();
  }
  try {
    while (threads_.size() < threads) threads_.emplace_back([this] { work(); });
  } catch (...) {
    stop();
    throw;
  }
}

void Prefetcher::stop() {
  std::unique_lock lock(mutex_);
  stopped_ = true;
  std::vector<std::thread> running = std::move(threads_);
  lock.unlock();
  has_room_.notify_all();
  has_batch_.notify_all();
  for (std::thread& thread : running) thread.join();
}

void Prefetcher::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    const auto over = [&] { return stopped_ || started_batch_ == batches_.size(); };
    has_room_.wait(lock, [&] { return over() || started_batch_ - wanted_batch_ < window_; });
    if (over()) return;
    const std::vector<std::size_t>& clips = batches_[started_batch_];
    Slot& slot = slots_[started_batch_];
    slot.made.resize(clips.size());
    slot.errors.resize(clips.size());
    const std::size_t row = started_clips_++;
    if (started_clips_ == clips.size()) {
      ++started_batch_;
      started_clips_ = 0;
    }

    lock.unlock();
    try {
      slot.made[row] =
          training_clip(plan_->graph, plan_->clips[clips[row]], epoch_, plan_->options.clean);
    } catch (...) {
      slot.errors[row] = std::current_exception();
    }
    lock.lock();
    if (++slot.finished < clips.size()) continue;

    lock.unlock();
    try {
      assemble(slot, clips);
    } catch (...) {
      slot.error = std::current_exception();
    }
    lock.lock();
    slot.ready = true;
    has_batch_.notify_all();
  }
}

void Prefetcher::assemble(Slot& slot, std::span<const std::size_t> clips) const {
  Batch& batch = slot.batch;
  for (const MadeClip& made : slot.made) {
    batch.width = std::max(batch.width, made.audio.samples.size());
  }
  const auto append = [&](std::vector<float>& rows, const std::vector<float>& clip) {
    rows.reserve(batch.width * clips.size());
    rows.insert(rows.end(), clip.begin(), clip.end());
    rows.resize(batch.width * batch.size());
  };
  for (std::size_t row = 0; row < clips.size(); ++row) {
    try {
      if (slot.errors[row]) std::rethrow_exception(slot.errors[row]);
    } catch (const AudioError& error) {
      if (!plan_->options.skip_bad_clips) throw;
      const Clip& clip = plan_->clips[clips[row]];
      batch.failures.push_back({clip.id, clip.path, error.what()});
      continue;
    }
    MadeClip made = std::move(slot.made[row]);
    batch.lengths.push_back(static_cast<std::int64_t>(made.audio.samples.size()));
    batch.fields.push_back(std::move(made.fields));
    append(batch.audio, made.audio.samples);
    if (plan_->options.clean) append(batch.clean, made.clean);
  }
}

std::optional<Batch> Prefetcher::next(const Progress& progress) {
  std::unique_lock lock(mutex_);
  const auto answered = [&] {
    const auto slot = slots_.find(wanted_batch_);
    return stopped_ || wanted_batch_ == batches_.size() ||
           (slot != slots_.end() && slot->second.ready);
  };
  while (!has_batch_.wait_for(lock, std::chrono::milliseconds(50), answered)) {
    const std::size_t done = wanted_batch_;
    lock.unlock();
    if (progress && !progress(done, batches_.size())) throw Cancelled();
    lock.lock();
  }
  if (stopped_) throw Cancelled();
  if (wanted_batch_ == batches_.size()) return std::nullopt;
  Slot slot = std::move(slots_.extract(wanted_batch_++).mapped());
  lock.unlock();
  has_room_.notify_all();
  if (slot.error) std::rethrow_exception(slot.error);
  return std::move(slot.batch);
}

}  // namespace badline::detail
