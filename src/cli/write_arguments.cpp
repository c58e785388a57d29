#include "cli/write_arguments.hpp"

#include <fmt/core.h>

#include "audio/audio_writer.hpp"

namespace badline::cli {

std::vector<Argument> WriteArguments::after(std::vector<Argument> own) {
  own.insert(own.end(),
             {{.names = "--format",
               .target = &format,
               .help = "16-bit WAV or FLAC, or float, mu-law or A-law WAV",
               .choices = {"wav", "flac", "float", "ulaw", "alaw"}},
              manifest_format_argument(manifest_format),
              {"--overwrite", &overwrite, "Replace the output of a run with other settings"}});
  return own;
}

AugmentOptions WriteArguments::options(const JobArguments& job, const std::string& input,
                                       Progress progress) const {
  return {.epoch = job.epoch,
          .threads = job.threads,
          .shard = Shard::parse(job.shard),
          .format = detail::audio_format_named(format),
          .overwrite = overwrite,
          .input = input,
          .progress = std::move(progress),
          .manifest_format = manifest_format_named(manifest_format)};
}

ExitStatus report_written(const AugmentSummary& summary, std::string_view things, Shard shard,
                          const ProgressBar& bar) {
  const ExitStatus status = report_failures(summary.failures);
  fmt::print("Wrote {} {} ({}) in {}: {}\n", summary.clips, things,
             describe_duration(summary.duration_s), describe_duration(bar.elapsed_s()),
             summary.manifest.string());
  if (shard.count > 1) {
    fmt::print("It holds {} of {} shards.\n", summary.shards_merged, shard.count);
  }
  if (status != done) fmt::print(stderr, "{} failed, and are left out.\n", summary.failures.size());
  return status;
}

}  // namespace badline::cli
