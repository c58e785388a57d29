#pragma once

#include <cstddef>
#include <functional>

namespace badline {

/// Told how many of a job's items are done, always on the thread that started the job.
/// Returning false stops the job, which then throws Cancelled.
using Progress = std::function<bool(std::size_t done, std::size_t total)>;

}  // namespace badline
