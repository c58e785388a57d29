#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "badline/manifest.hpp"
#include "base/parallel.hpp"

namespace badline::detail {

/// `parallel_for`, for work of a microsecond or so, which threads take many indices at a time.
template <class Work>
void parallel_batches(std::size_t count, int threads, const Work& work) {
  constexpr std::size_t batch = 1024;
  parallel_for((count + batch - 1) / batch, threads, [&](std::size_t index) {
    for (std::size_t i = index * batch; i < std::min((index + 1) * batch, count); ++i) work(i);
  });
}

/// For a loop that is at `index`. The text of sorted clips lies all over memory, and waiting for it
/// costs as much as parsing it.
[[gnu::always_inline]] inline void prefetch_clip_ahead(std::span<const Clip> clips,
                                                       std::size_t index) {
  constexpr std::size_t ahead = 4;
  constexpr std::size_t cache_line = 64;
  constexpr std::size_t most_bytes = 1024;
  if (index + ahead >= clips.size()) return;
  const Clip& clip = clips[index + ahead];
  for (const std::string* text : {&clip.row, &clip.path, &clip.id, &clip.speaker}) {
    for (std::size_t at = 0; at < std::min(text->size(), most_bytes); at += cache_line) {
      __builtin_prefetch(text->data() + at);
    }
  }
}

}  // namespace badline::detail
