#include "augment/clip_writer.hpp"

#include <algorithm>

#include "augment/output_folder.hpp"
#include "badline/random.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"

namespace badline::detail {

std::string fingerprint_of_ids(std::span<const Clip> clips) {
  std::uint64_t hash = 0;
  for (const Clip& clip : clips) hash = derive_seed(hash, clip.id);
  return fmt::format("{:016x}", hash);
}

void check_distinct_ids(std::span<const Clip> clips) {
  std::vector<std::string_view> ids;
  ids.reserve(clips.size());
  for (const Clip& clip : clips) ids.emplace_back(clip.id);
  std::ranges::sort(ids);
  const auto repeated = std::ranges::adjacent_find(ids);
  if (repeated != ids.end()) fail("two clips have the id '{}'", *repeated);
}

Output degrade_clip(const Graph& graph, const Clip& clip, std::uint64_t epoch) {
  Output output = graph(clip, epoch);
  if (output.audio.empty()) fail<AudioError>("{}: it holds no audio", clip.path);
  return output;
}

std::vector<WrittenClip> write_made_clips(const std::function<MadeClip(const Clip&)>& make,
                                          std::span<const Clip> clips,
                                          const std::filesystem::path& folder,
                                          const AugmentOptions& options) {
  std::vector<WrittenClip> written(clips.size());
  const auto write_clip = [&](std::size_t i) {
    const std::string name =
        fmt::format("{}/{}.{}", OutputFolder::audio_folder, file_name_for(clips[i].id),
                    options.format == AudioFormat::flac ? "flac" : "wav");
    try {
      MadeClip made = make(clips[i]);
      save(folder / name, made.audio.samples, made.audio.sample_rate, options.format);
      Value& fields = made.fields;
      fields["audio_filepath"] = name;
      written[i] = {.row = fields.to_json() + "\n", .duration_s = fields.at("duration").number()};
    } catch (const AudioError& error) {
      written[i].cause = error.what();
      std::error_code absent;
      std::filesystem::remove(folder / name,
                              absent);  // From an earlier run, when the clip could be read.
    }
  };
  parallel_for(clips.size(), options.threads, write_clip, options.progress);
  return written;
}

std::vector<WrittenClip> write_clips(const Graph& graph, std::span<const Clip> clips,
                                     const std::filesystem::path& folder,
                                     const AugmentOptions& options) {
  const auto degrade = [&](const Clip& clip) {
    Output output = degrade_clip(graph, clip, options.epoch);
    Value fields = degraded_fields(clip, output);
    return MadeClip{{std::move(output.audio), output.sample_rate}, std::move(fields)};
  };
  return write_made_clips(degrade, clips, folder, options);
}

}  // namespace badline::detail
