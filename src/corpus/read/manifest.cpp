#include "badline/manifest.hpp"

#include <algorithm>
#include <charconv>

#include "audio/audio_file.hpp"
#include "base/fail.hpp"
#include "clips/labels.hpp"
#include "read/readers.hpp"
#include "read/timed_text.hpp"
#include "storage/tar.hpp"

namespace badline {
namespace fs = std::filesystem;

namespace detail {

std::vector<Clip> read_manifest(const fs::path& path, const RowReader& rows) {
  if (path.filename() == "wav.scp")
    return read_kaldi(path.has_parent_path() ? path.parent_path() : ".", rows);
  ManifestFile file(path, rows.options().threads);
  if (const std::string format = timed_format_of(file); !format.empty()) {
    return read_timed_clips(file, format, rows);
  }
  if (!file.is_json() && !is_kaldi_list(file)) return read_table_manifest(file, rows);
  std::vector<Clip> clips = !file.is_json() ? read_kaldi_list(file, rows)
                            : is_lhotse_row(file.first_json_row(), rows) ? read_lhotse(file, rows)
                                                                         : read_nemo(file, rows);
  resolve_paths(clips, path, rows.options());
  return clips;
}

}  // namespace detail

namespace {

std::vector<Clip> read_any_layout(const fs::path& input, const detail::RowReader& rows) {
  if (!detail::TarPath::of(input.string())) {
    std::error_code error;
    const auto status = fs::status(input, error);
    if (error) detail::fail_to_read(input, error.value());
    if (is_directory(status)) return detail::read_folder(input, rows);
  }
  if (detail::is_audio_file(input)) return {Clip{.path = fs::absolute(input)}};
  if (detail::is_tar_file(input.string())) return detail::read_webdataset({&input, 1}, rows);
  return detail::read_manifest(input, rows);
}

void choose_channel(std::vector<Clip>& clips, int channel) {
  if (channel < 0) detail::fail("the channel is {}, and must be 0 or more", channel);
  std::erase_if(clips, [&](Clip& clip) {
    if (!clip.segment.channel) clip.segment.channel = channel;
    return clip.segment.channel != channel;
  });
}

/// The labels of the mix are not true of one side, so they are set aside.
Clip side_of(const Clip& clip, int channel) {
  Clip side = clip;
  side.id += fmt::format("#{}", channel);
  side.segment.channel = channel;
  Value row = clip.fields();
  for (auto& entry : row.map()) {
    const std::string& name = entry.first;
    if (detail::text_field.rank(name) >= 0 || detail::speaker_field.rank(name) >= 0 ||
        detail::same_field_name(name, "turns") || detail::same_field_name(name, "words")) {
      entry.first.insert(0, "original_");
    }
  }
  detail::set_labels(side, std::move(row));
  return side;
}

std::vector<Clip> each_side(const std::vector<Clip>& clips, int threads) {
  std::vector<int> counts(clips.size(), 1);
  detail::parallel_for(clips.size(), threads, [&](std::size_t i) {
    if (!clips[i].segment.channel) counts[i] = detail::AudioReader(clips[i], true).channels();
  });
  std::vector<Clip> sides;
  for (std::size_t i = 0; i < clips.size(); ++i) {
    for (int channel = 0; channel < counts[i]; ++channel) {
      sides.push_back(counts[i] == 1 ? clips[i] : side_of(clips[i], channel));
    }
  }
  return sides;
}

}  // namespace

std::vector<Clip> read_clips(const fs::path& input, const ReadOptions& options) {
  const detail::RowReader rows(options);
  std::vector<Clip> clips;
  try {
    clips = read_any_layout(input, rows);
  } catch (const fs::filesystem_error& error) {
    detail::fail_to_read(error.path1(), error.code().value());
  }
  if (!clips.empty()) rows.finish(clips, input);
  detail::assign_ids(clips, input);
  if (options.channel && !rows.layout_is_exact) choose_channel(clips, *options.channel);
  if (options.each_channel) {
    clips = each_side(clips, options.threads);
    detail::assign_ids(clips, input);
  }
  if (clips.empty()) {
    detail::fail("{}: it holds no audio clips{}", input.string(),
                 options.channel ? fmt::format(" on channel {}", *options.channel) : "");
  }
  return clips;
}

Shard Shard::parse(std::string_view text) {
  const auto whole = [](std::string_view digits, std::size_t& number) {
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    return error == std::errc() && end == digits.end();
  };
  Shard shard;
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos || !whole(text.substr(0, slash), shard.index) ||
      !whole(text.substr(slash + 1), shard.count) || shard.index >= shard.count) {
    detail::fail("the shard is '{}', and must be I/N with I from 0 to N-1, such as 0/4", text);
  }
  return shard;
}

std::span<const Clip> Shard::of(std::span<const Clip> clips) const {
  constexpr std::size_t max_shards = 1'000'000;
  if (index >= count || count > max_shards) {
    detail::fail("the shard is {}/{}; I must be from 0 to N-1, and N at most {}", index, count,
                 max_shards);
  }
  const std::size_t first = clips.size() * index / count;
  return clips.subspan(first, clips.size() * (index + 1) / count - first);
}

}  // namespace badline
