#include "augment/clip_writer.hpp"

#include <algorithm>
#include <map>

#include "augment/copies.hpp"
#include "augment/output_folder.hpp"
#include "badline/random.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "corpus/recordings.hpp"
#include "corpus/stored_bytes.hpp"
#include "graph/clip_run.hpp"
#include "graph/plan.hpp"

namespace badline::detail {
namespace {

std::string size_and_middle_of(const Clip& clip) try {
  if (clip.source != AudioSource::file) return clip.path;
  const StoredBytes file = StoredBytes::open(clip.path);
  return std::to_string(file.size) + file.read(file.size / 2, 4096);
} catch (const AudioError&) {
  return "";  // It is in an archive, or whatever draws it will name the fault.
}

/// `maker_for(clip)` gives a function from the number of a copy to that copy.
template <class MakerFor>
std::vector<WrittenClip> write_each_copy(const MakerFor& maker_for, std::span<const Clip> clips,
                                         const std::filesystem::path& folder,
                                         const AugmentOptions& options) {
  std::vector<WrittenClip> written(clips.size());
  const std::vector<std::size_t> order = loading_order(clips);
  const auto write_clip = [&](std::size_t place) {
    const Clip& clip = clips[order[place]];
    WrittenClip& result = written[order[place]];
    const auto name = [&](std::size_t copy) {
      return fmt::format("{}/{}.{}", OutputFolder::audio_folder,
                         file_name_for(id_of_copy(clip, copy, options.copies)),
                         options.format == AudioFormat::flac ? "flac" : "wav");
    };
    try {
      const auto make = maker_for(clip);
      for (std::size_t copy = 0; copy < options.copies; ++copy) {
        MadeClip made = make(copy);
        save(folder / name(copy), made.audio.samples, made.audio.sample_rate, options.format);
        made.fields["audio_filepath"] = name(copy);
        result.row += made.fields.to_json() + "\n";
        result.duration_s += made.fields.at("duration").number();
      }
    } catch (const AudioError& error) {
      result = {.cause = error.what()};
      // Its other copies go too, and what an earlier run wrote when the clip could be read.
      std::error_code absent;
      for (std::size_t copy = 0; copy < options.copies; ++copy) {
        std::filesystem::remove(folder / name(copy), absent);
      }
    }
  };
  parallel_for(clips.size(), options.threads, write_clip, options.progress);
  return written;
}

}  // namespace

std::string fingerprint_of_ids(std::span<const Clip> clips) {
  std::uint64_t hash = 0;
  for (const Clip& clip : clips) hash = derive_seed(hash, clip.id);
  return fmt::format("{:016x}", hash);
}

void describe_bank_audio(std::span<const Graph> graphs, Shard shard, Value& job) {
  if (shard.count == 1) return;  // It writes every file again.
  // A bank can be hundreds of hours, so a spread of its files stands for it.
  constexpr std::size_t most_files = 2048;
  std::map<std::pair<std::string, const Clip*>, std::uint64_t> seen;
  std::uint64_t all = 0;
  for (const Graph& graph : graphs) {
    for (const auto& [name, step] : graph.recipe().plan().banks) {
      const std::span<const Clip> clips = bank_named(graph.options(), name).clips();
      const auto [hash, is_new] = seen.try_emplace({name, clips.data()});
      for (std::size_t i = 0; is_new && i < clips.size(); i += clips.size() / most_files + 1) {
        hash->second = derive_seed(hash->second, size_and_middle_of(clips[i]));
      }
      all = derive_seed(all + hash->second, name);
    }
  }
  job["recording in a bank"] = fmt::format("{:016x}", all);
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
  if (options.copies != 1) fail("copies is {}, and only `augment` makes copies", options.copies);
  const auto maker_for = [&](const Clip& clip) { return [&](std::size_t) { return make(clip); }; };
  return write_each_copy(maker_for, clips, folder, options);
}

std::vector<WrittenClip> write_clips(const Graph& graph, std::span<const Clip> clips,
                                     const std::filesystem::path& folder,
                                     const AugmentOptions& options) {
  const Copies copies(graph, options.copies, options.epoch);
  const auto maker_for = [&](const Clip& clip) {
    return [&, audio = load(clip)](std::size_t copy) {
      Output output = copies.degrade(clip, audio, copy);
      Value fields = copies.fields(clip, output, copy);
      return MadeClip{{std::move(output.audio), output.sample_rate}, std::move(fields)};
    };
  };
  return write_each_copy(maker_for, clips, folder, options);
}

}  // namespace badline::detail
