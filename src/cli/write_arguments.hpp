#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "badline/augment.hpp"
#include "cli/job_arguments.hpp"
#include "cli/terminal.hpp"

namespace badline::cli {

/// The options of the commands that write audio with a manifest.
struct WriteArguments {
  std::string format = "wav";
  std::string manifest_format = "nemo";
  bool overwrite = false;

  /// `own`, followed by these.
  std::vector<Argument> after(std::vector<Argument> own);

  AugmentOptions options(const JobArguments& job, const std::string& input,
                         Progress progress) const;
};

/// Prints what was written, as so many `things`, and what failed.
ExitStatus report_written(const AugmentSummary& summary, std::string_view things, Shard shard,
                          const ProgressBar& bar);

}  // namespace badline::cli
