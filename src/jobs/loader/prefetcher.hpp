#pragma once

#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <thread>

#include "augment/clip_writer.hpp"
#include "badline/loader.hpp"
#include "loader/schedule.hpp"

namespace badline::detail {

struct LoaderPlan {
  Graph graph;
  std::vector<Clip> clips;
  LoaderOptions options;
  BatchSchedule schedule;
};

/// Threads take one clip at a time, in order, so that all of them work on the batch that is wanted
/// next. The one that finishes a batch's last clip pads it.
class Prefetcher {
 public:
  Prefetcher(std::shared_ptr<const LoaderPlan> plan, std::uint64_t epoch, std::size_t first_batch);
  ~Prefetcher() { stop(); }

  std::optional<Batch> next(const Progress& progress);
  void stop();

 private:
  struct Slot {
    std::vector<MadeClip> made;
    std::vector<std::exception_ptr> errors;
    std::size_t finished = 0;
    bool ready = false;
    Batch batch;
    std::exception_ptr error;
  };

  void work();
  void assemble(Slot& slot, std::span<const std::size_t> clips) const;

  const std::shared_ptr<const LoaderPlan> plan_;
  const std::uint64_t epoch_;
  const std::vector<std::vector<std::size_t>> batches_;
  std::size_t window_;

  std::mutex mutex_;
  std::condition_variable has_room_;
  std::condition_variable has_batch_;
  std::map<std::size_t, Slot> slots_;
  std::size_t wanted_batch_;
  std::size_t started_batch_;
  std::size_t started_clips_ = 0;  ///< Of `started_batch_`.
  bool stopped_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace badline::detail
