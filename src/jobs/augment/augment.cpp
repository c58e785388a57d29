#include "badline/augment.hpp"

#include "audio/fingerprint.hpp"
#include "augment/clip_writer.hpp"
#include "augment/copies.hpp"
#include "augment/output_folder.hpp"
#include "augment/protect_inputs.hpp"
#include "badline/random.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "clips/key.hpp"

namespace badline {
namespace {
namespace fs = std::filesystem;
using detail::fingerprint_of_ids;
using detail::OutputFolder;

/// Which part of its recording each clip is, which its id need not say.
std::uint64_t fingerprint_of_segments(std::span<const Clip> clips) {
  std::uint64_t hash = 0;
  for (const Clip& clip : clips) {
    const auto& [offset_s, duration_s, channel] = clip.segment;
    hash = derive_seed(
        hash, fmt::format("{} {} {}", offset_s, duration_s.value_or(-1), channel.value_or(-1)));
  }
  return hash;
}

Value describe_job(const detail::CorpusJob& job, const AugmentOptions& options) {
  Value described = job.settings;
  described["input"] = fingerprint_of_ids(job.inputs);
  described["channel or segment"] = fingerprint_of_segments(job.inputs);
  described["number of copies"] = options.copies;
  described["number of recipes"] = job.graphs.size();
  for (const Graph& graph : job.graphs) {
    const GraphOptions& banks = graph.options();
    Value::Map own = {{"recipe", graph.recipe().definition()},
                      {"seed", banks.seed},
                      {"noise bank", detail::fingerprint_of_bank(banks.noise)},
                      {"speech bank", detail::fingerprint_of_bank(banks.speech)},
                      {"rirs bank", detail::fingerprint_of_bank(banks.rirs)}};
    if (!graph.recipe().fields().empty()) {
      own.emplace_back("value of a field that steps go by",
                       detail::fingerprint_of_fields(graph.recipe(), job.inputs));
    }
    const auto number = &graph - job.graphs.data() + 1;
    for (const auto& [key, value] : own)
      described[number == 1 ? key : fmt::format("{} {}", key, number)] = value;
  }
  described["format"] = static_cast<int>(options.format);
  described["choice of clean clips"] = options.clean;
  described["number of shards"] = options.shard.count;
  return described;
}

}  // namespace

AugmentSummary detail::write_corpus(const ShardWriter& write, const CorpusJob& job,
                                    const fs::path& folder, const AugmentOptions& options) {
  const std::span<const Clip> own = options.shard.of(job.outputs);
  thread_count(options.threads);  // Refuses a bad count before the folder is touched.
  AugmentSummary summary{.manifest = folder / OutputFolder::manifest_name};
  check_distinct_ids(job.outputs);
  for (const Graph& graph : job.graphs) require_fields(graph.recipe(), job.inputs);
  protect_audio(folder / OutputFolder::audio_folder, job.graphs, job.inputs);
  if (options.clean) protect_audio(folder / OutputFolder::clean_folder, job.graphs, job.inputs);
  protect_manifests(summary.manifest, job.graphs, options.input);
  if (const ManifestFormat format = options.manifest_format; format != ManifestFormat::nemo) {
    const fs::path listing = OutputFolder::listing(folder, format);
    protect_manifests(listing, job.graphs, options.input);
    check_manifest_path(listing, {.format = format});
    if (fs::is_regular_file(listing) && !OutputFolder::wrote_listing(folder, format)) {
      fail("{} is there, and badline did not write it; choose another output", listing.string());
    }
  }
  // A conversation may hold any of the inputs.
  const bool clip_for_clip = job.inputs.data() == job.outputs.data();
  FolderJob claim{
      describe_job(job, options),
      {},
      Sources(job.inputs, clip_for_clip ? own : job.inputs, job.graphs, options.threads),
      options.clean};
  for (const Clip& clip : own) {
    for (std::size_t copy = 0; copy < options.copies; ++copy)
      claim.files.push_back(file_of_copy(clip, copy, options));
  }
  OutputFolder output_folder(folder, std::move(claim), options.shard, options.overwrite);

  std::vector<WrittenClip> written = write(own);
  if (written.size() != own.size())
    fail<Error>("{} of {} clips came back", written.size(), own.size());
  std::vector<std::string> rows;
  rows.reserve(own.size());
  for (std::size_t i = 0; i < own.size(); ++i) {
    WrittenClip& clip = written[i];
    if (clip.row.empty()) summary.failures.push_back({own[i].id, own[i].path, clip.cause});
    summary.duration_s += clip.duration_s;
    rows.push_back(std::move(clip.row));
  }
  summary.shards_merged = output_folder.publish(std::move(rows), summary.failures,
                                                options.manifest_format, options.threads);
  summary.clips = (own.size() - summary.failures.size()) * options.copies;
  return summary;
}

AugmentSummary detail::augment_through(const ShardWriter& write, const Graph& graph,
                                       std::span<const Clip> clips, const fs::path& folder,
                                       const AugmentOptions& options) {
  check_copies(options.copies);
  return write_corpus(write, {clips, clips, {&graph, 1}, Value::Map{{"epoch", options.epoch}}},
                      folder, options);
}

AugmentSummary augment(const Graph& graph, std::span<const Clip> clips, const fs::path& folder,
                       const AugmentOptions& options) {
  const auto write = [&](std::span<const Clip> own) {
    return detail::write_clips(graph, own, folder, options);
  };
  return detail::augment_through(write, graph, clips, folder, options);
}

Output augment_to_file(const Graph& graph, const Clip& clip, const fs::path& file,
                       const AugmentOptions& options) {
  if (options.copies != 1 || options.clean || options.manifest_format != ManifestFormat::nemo) {
    detail::fail("{}: copies, clean clips and manifests need a folder as the output",
                 file.string());
  }
  detail::protect_audio(file, {&graph, 1}, {&clip, 1});
  std::optional<AudioFormat> format;
  if (options.format != AudioFormat::wav) {
    format = options.format;
    const char* const extension = format == AudioFormat::flac ? ".flac" : ".wav";
    if (detail::ascii_lower(file.extension().string()) != extension) {
      detail::fail("{}: in this format the name must end in {}", file.string(), extension);
    }
  }
  detail::require_fields(graph.recipe(), {&clip, 1});
  Output output = detail::degrade_clip(graph, clip, options.epoch);
  detail::make_folder(file.parent_path());
  save(file, output.audio, output.sample_rate, format);
  return output;
}

}  // namespace badline
