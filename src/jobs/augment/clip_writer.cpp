#include "augment/clip_writer.hpp"

#include <algorithm>

#include "audio/recordings.hpp"
#include "augment/copies.hpp"
#include "augment/output_folder.hpp"
#include "badline/pairs.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "clips/key.hpp"

namespace badline::detail {
namespace {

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
    const auto name = [&](std::size_t copy) { return file_of_copy(clip, copy, options); };
    try {
      const auto make = maker_for(clip);
      for (std::size_t copy = 0; copy < options.copies; ++copy) {
        MadeClip made = make(copy);
        save(folder / name(copy), made.audio.samples, made.audio.sample_rate, options.format);
        made.fields["audio_filepath"] = name(copy);
        if (options.clean) {
          const std::string file = OutputFolder::clean_file(name(copy));
          save(folder / file, made.clean, made.audio.sample_rate, options.format);
          made.fields[clean_field] = file;
        }
        result.row += made.fields.to_json() + "\n";
        result.duration_s += made.fields.at("duration").number();
      }
    } catch (const AudioError& error) {
      result = {.cause = error.what()};
    }
  };
  parallel_for(clips.size(), options.threads, write_clip, options.progress);
  return written;
}

MadeClip with_labels(const Graph& graph, const Clip& clip, const Audio& input, Output output,
                     bool clean) {
  MadeClip made{.fields = degraded_fields(clip, output)};
  if (clean) {
    made.clean =
        aligned_clean(graph, input.samples, input.sample_rate, output.trace, output.audio.size());
  }
  made.audio = {std::move(output.audio), output.sample_rate};
  return made;
}

}  // namespace

std::string file_of_copy(const Clip& clip, std::size_t copy, const AugmentOptions& options) {
  return OutputFolder::audio_file(id_of_copy(clip, copy, options.copies), options.format);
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
  return degrade_clip(graph, clip, load(clip), epoch);
}

Output degrade_clip(const Graph& graph, const Clip& clip, const Audio& audio, std::uint64_t epoch,
                    std::size_t copy, std::size_t copies) {
  ClipKey key = key_of(graph.recipe(), clip, epoch * copies + copy);
  key.training_epoch = epoch;
  Output output = graph(audio.samples, audio.sample_rate, key);
  if (output.audio.empty()) fail<AudioError>("{}: it holds no audio", clip.path);
  return output;
}

MadeClip training_clip(const Graph& graph, const Clip& clip, std::uint64_t epoch, bool clean) try {
  const Audio input = load(clip);
  MadeClip made = with_labels(graph, clip, input, degrade_clip(graph, clip, input, epoch), clean);
  made.fields["id"] = clip.id;
  // No new file is written, so the path and the offset still say where the clean audio lies.
  if (Value* offset = made.fields.find("offset")) *offset = clip.segment.offset_s;
  return made;
} catch (const AudioError& error) {
  fail<AudioError>("clip '{}': {}", clip.id, error.what());
}

std::vector<WrittenClip> write_made_clips(const std::function<MadeClip(const Clip&)>& make,
                                          std::span<const Clip> clips,
                                          const std::filesystem::path& folder,
                                          const AugmentOptions& options) {
  if (options.copies != 1) fail("copies is {}, and only `augment` makes copies", options.copies);
  if (options.clean) fail("only `augment` writes clean clips");
  const auto maker_for = [&](const Clip& clip) { return [&](std::size_t) { return make(clip); }; };
  return write_each_copy(maker_for, clips, folder, options);
}

std::vector<WrittenClip> write_clips(const Graph& graph, std::span<const Clip> clips,
                                     const std::filesystem::path& folder,
                                     const AugmentOptions& options) {
  const std::size_t copies = options.copies;
  const std::vector<Graph> graphs = graphs_of_copies(graph, copies);
  const auto maker_for = [&](const Clip& clip) {
    return [&, audio = load(clip)](std::size_t copy) {
      // Copies differ by epoch and not by id, so that a clip is still kept out of its own babble.
      Output output = degrade_clip(graphs[copy], clip, audio, options.epoch, copy, copies);
      MadeClip made = with_labels(graph, clip, audio, std::move(output), options.clean);
      if (copies > 1) {
        made.fields["id"] = id_of_copy(clip, copy, copies);
        made.fields["copy_of"] = clip.id;
      }
      return made;
    };
  };
  return write_each_copy(maker_for, clips, folder, options);
}

}  // namespace badline::detail
