#include "badline/augment.hpp"

#include <algorithm>

#include "augment/output_folder.hpp"
#include "badline/random.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"

namespace badline {
namespace {
namespace fs = std::filesystem;
using detail::OutputFolder;

std::string fingerprint_of_ids(std::span<const Clip> clips) {
  std::uint64_t hash = 0;
  for (const Clip& clip : clips) hash = derive_seed(hash, clip.id);
  return fmt::format("{:016x}", hash);
}

Value describe_job(const Graph& graph, std::span<const Clip> clips, const AugmentOptions& options) {
  const GraphOptions& banks = graph.options();
  return Value::Map{{"input", fingerprint_of_ids(clips)},
                    {"recipe", graph.recipe().definition()},
                    {"seed", banks.seed},
                    {"epoch", options.epoch},
                    {"noise bank", fingerprint_of_ids(banks.noise.clips())},
                    {"speech bank", fingerprint_of_ids(banks.speech.clips())},
                    {"rirs bank", fingerprint_of_ids(banks.rirs.clips())},
                    {"format", static_cast<int>(options.format)},
                    {"number of shards", options.shard.count}};
}

void protect_audio(const fs::path& target, const Graph& graph, std::span<const Clip> clips) {
  detail::refuse_to_overwrite(target, clips);
  for (const Bank& bank : {graph.options().noise, graph.options().speech, graph.options().rirs}) {
    detail::refuse_to_overwrite(target, bank.clips());
  }
}

void protect_manifests(const fs::path& target, const Graph& graph, const fs::path& input) {
  const GraphOptions& banks = graph.options();
  for (const fs::path& source :
       {input, banks.noise.source(), banks.speech.source(), banks.rirs.source()}) {
    if (!source.empty()) detail::refuse_to_overwrite(target, {{Clip{.path = source}}});
  }
}

void check_distinct_ids(std::span<const Clip> clips) {
  std::vector<std::string_view> ids;
  ids.reserve(clips.size());
  for (const Clip& clip : clips) ids.emplace_back(clip.id);
  std::ranges::sort(ids);
  const auto repeated = std::ranges::adjacent_find(ids);
  if (repeated != ids.end()) detail::fail("two clips have the id '{}'", *repeated);
}

Output degrade_clip(const Graph& graph, const Clip& clip, std::uint64_t epoch) {
  Output output = graph(clip, epoch);
  if (output.audio.empty()) detail::fail<AudioError>("{}: it holds no audio", clip.path);
  return output;
}

}  // namespace

AugmentSummary augment(const Graph& graph, std::span<const Clip> clips, const fs::path& folder,
                       const AugmentOptions& options) {
  const std::span<const Clip> own = options.shard.of(clips);
  const int threads = detail::thread_count(options.threads);
  AugmentSummary summary{.manifest = folder / OutputFolder::manifest_name};
  check_distinct_ids(clips);
  protect_audio(folder / OutputFolder::audio_folder, graph, clips);
  protect_manifests(summary.manifest, graph, options.input);
  OutputFolder output_folder(folder, describe_job(graph, clips, options), options.shard,
                             options.overwrite);

  std::vector<std::string> rows(own.size());
  std::vector<std::string> causes(own.size());
  std::vector<double> durations_s(own.size());
  const auto write_clip = [&](std::size_t i) {
    const std::string name =
        fmt::format("{}/{}.{}", OutputFolder::audio_folder, detail::file_name_for(own[i].id),
                    options.format == AudioFormat::flac ? "flac" : "wav");
    try {
      const Output output = degrade_clip(graph, own[i], options.epoch);
      save(folder / name, output.audio, output.sample_rate, options.format);
      Value fields = degraded_fields(own[i], output);
      fields["audio_filepath"] = name;
      rows[i] = fields.to_json() + "\n";
      durations_s[i] = fields.at("duration").number();
    } catch (const AudioError& error) {
      causes[i] = error.what();
      std::error_code absent;
      fs::remove(folder / name, absent);  // From an earlier run, when the clip could be read.
    }
  };
  detail::parallel_for(own.size(), threads, write_clip, options.progress);

  summary.shards_merged = output_folder.publish(rows);
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (rows[i].empty()) summary.failures.push_back({own[i].id, own[i].path, causes[i]});
    summary.duration_s += durations_s[i];
  }
  summary.clips = own.size() - summary.failures.size();
  return summary;
}

Output augment_to_file(const Graph& graph, const Clip& clip, const fs::path& file,
                       const AugmentOptions& options) {
  protect_audio(file, graph, {&clip, 1});
  std::optional<AudioFormat> format;
  if (options.format != AudioFormat::wav) {
    format = options.format;
    const char* const extension = format == AudioFormat::flac ? ".flac" : ".wav";
    if (detail::ascii_lower(file.extension().string()) != extension) {
      detail::fail("{}: in this format the name must end in {}", file.string(), extension);
    }
  }
  Output output = degrade_clip(graph, clip, options.epoch);
  detail::make_folder(file.parent_path());
  save(file, output.audio, output.sample_rate, format);
  return output;
}

}  // namespace badline
