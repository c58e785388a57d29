#include <algorithm>
#include <cmath>

#include "audio/audio_file.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/parallel.hpp"
#include "clips/times.hpp"
#include "read/readers.hpp"
#include "storage/gzip.hpp"
#include "storage/tar.hpp"
#include "write/writers.hpp"

namespace badline {
namespace fs = std::filesystem;

namespace detail {

void write_json_lines(const fs::path& path, std::size_t count, int threads,
                      const std::function<Value(std::size_t)>& row) {
  constexpr std::size_t batch = 1024;
  const bool packs = path.extension() == ".gz";
  AtomicFile file(path);
  std::vector<std::string> parts(32);
  for (std::size_t first = 0; first < count; first += batch * parts.size()) {
    parallel_for(parts.size(), threads, [&](std::size_t part) {
      std::string& text = parts[part];
      text.clear();
      const std::size_t start = first + part * batch;
      for (std::size_t i = start; i < std::min(start + batch, count); ++i) {
        (text += row(i).to_json()) += '\n';
      }
      if (packs && !text.empty()) text = gzip(text);
    });
    for (const std::string& text : parts) file.write(text);
  }
  if (packs && count == 0) file.write(gzip(""));
  file.commit();
}

std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

std::string printing_command(const Clip& clip) {
  if (clip.source != AudioSource::file) return clip.path;
  const auto tar = TarPath::of(clip.path);
  if (!tar) return "";
  return fmt::format("tar -xOf {} -- {}", shell_word(fs::absolute(tar->archive).string()),
                     shell_word(TarArchive(tar->archive).member(tar->member).stored_name));
}

RecordingShape RecordingShape::of(const Clip& clip, const Value& fields) {
  if (const Value* samples = fields.find(recording_samples_field)) {
    const auto whole = [](const Value& count) { return std::llround(count.number()); };
    return {static_cast<int>(whole(fields.at("sampling_rate"))),
            static_cast<std::size_t>(whole(*samples)),
            static_cast<int>(whole(fields.at(recording_channels_field)))};
  }
  AudioReader reader(clip);
  return {reader.sample_rate(), reader.locate({}).count, reader.channels()};
}

double RecordingShape::duration_s(const Clip& clip) const {
  const double offset_s = clip.segment.offset_s;
  const double rest_s = offset_s == 0 ? duration_s() : to_microsecond(duration_s() - offset_s);
  if (rest_s <= 0 || clip.segment.duration_s > rest_s + max_overshoot_s) {
    fail<AudioError>("{}: the segment from {} s runs past the recording's end at {} s", clip.path,
                     offset_s, duration_s());
  }
  return std::min(rest_s, clip.segment.duration_s.value_or(rest_s));
}

}  // namespace detail

namespace {

/// Audio below the manifest's `folder` gets a relative path, so that the two can move together.
Value nemo_row(const Clip& clip, const std::string& folder) {
  Value row = clip.fields();
  if (const Value* id = row.find("id"); !id || id->to_text() != clip.id) row["id"] = clip.id;
  if (clip.source != AudioSource::file) {
    row["audio_filepath"] = clip.path + " |";
  } else if (clip.path.starts_with(folder) && !row.find("shard_id")) {
    row["audio_filepath"] = clip.path.substr(folder.size());
  } else {
    row["audio_filepath"] =
        clip.path.starts_with('/') ? clip.path : fs::absolute(clip.path).string();
  }
  if (clip.segment.offset_s > 0 || clip.segment.duration_s) row["offset"] = clip.segment.offset_s;
  if (clip.segment.channel) row[detail::channel_field.standard()] = *clip.segment.channel;
  try {
    const double duration_s = detail::duration_of(clip);
    if (Value& stated = row["duration"]; stated != duration_s) stated = duration_s;
  } catch (const AudioError&) {
    return row;  // It is still a row of the corpus, and whatever loads it will name the fault.
  }
  return row;
}

}  // namespace

ManifestFormat manifest_format_named(std::string_view name) {
  if (name == "nemo") return ManifestFormat::nemo;
  if (name == "kaldi") return ManifestFormat::kaldi;
  if (name == "lhotse") return ManifestFormat::lhotse;
  detail::fail("the manifest format is '{}', and must be nemo, kaldi or lhotse", name);
}

void check_manifest_path(const fs::path& path, const WriteOptions& options) {
  std::error_code absent;
  const auto has = [&](const char* name) { return fs::exists(path / name, absent); };
  if (fs::equivalent(path, options.input, absent) ||
      fs::equivalent(path / "wav.scp", options.input, absent) ||
      detail::describes_folder(path, options.input)) {
    detail::fail("writing {} would overwrite the input; choose another output", path.string());
  }
  if (options.format == ManifestFormat::kaldi) {
    if ((has("wav.scp") || has("text") || has("segments")) && !has(detail::kaldi_marker)) {
      detail::fail("{} holds Kaldi files that badline did not write; choose another output",
                   path.string());
    }
    return;
  }
  const fs::path extension = (path.extension() == ".gz" ? path.stem() : path).extension();
  const bool is_nemo = options.format == ManifestFormat::nemo;
  if (extension != ".jsonl" && !(is_nemo && extension == ".json")) {
    detail::fail("cannot write {}: the name must end in .jsonl{} or .jsonl.gz", path.string(),
                 is_nemo ? ", .json" : "");
  }
  // These are read in pairs, so one may be the input's other half, and badline writes neither.
  if (detail::holds_half_of_lhotse_pair(path)) {
    detail::fail(
        "writing {} would overwrite Lhotse recordings or supervisions; choose another output",
        path.string());
  }
}

void write_manifest(std::span<const Clip> clips, const fs::path& path,
                    const WriteOptions& options) {
  check_manifest_path(path, options);
  if (options.format == ManifestFormat::kaldi) {
    return detail::write_kaldi(clips, path, options.threads);
  }
  detail::make_folder(path.parent_path());
  if (options.format == ManifestFormat::lhotse) {
    return detail::write_lhotse(clips, path, options.threads);
  }
  const std::string folder = fs::absolute(path).parent_path() / "";
  detail::write_json_lines(path, clips.size(), options.threads,
                           [&](std::size_t i) { return nemo_row(clips[i], folder); });
}

}  // namespace badline
