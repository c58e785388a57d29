#include "badline/manifest.hpp"

#include <charconv>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "corpus/audio_file.hpp"
#include "corpus/readers.hpp"

namespace badline {
namespace {

std::vector<Clip> read_any_layout(const std::filesystem::path& input, const ReadOptions& options) {
  std::error_code error;
  const auto status = std::filesystem::status(input, error);
  if (error) detail::fail("{}: {}", input.string(), error.message());
  if (is_directory(status)) return detail::read_folder(input, options);
  if (detail::is_audio_file(input)) return {Clip{.path = std::filesystem::absolute(input)}};
  const std::string text = detail::read_text(input);
  const std::string_view content = detail::trim(text);
  if (content.empty() || content.starts_with('{') || content.starts_with('[')) {
    return detail::read_json_lines(input, text);
  }
  return detail::read_table_manifest(input, text);
}

}  // namespace

Audio load(const Clip& clip) { return load(clip.path, clip.segment); }

std::vector<Clip> read_clips(const std::filesystem::path& input, const ReadOptions& options) {
  std::vector<Clip> clips = read_any_layout(input, options);
  if (clips.empty()) detail::fail("{}: it holds no audio clips", input.string());
  detail::assign_ids(clips, input);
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
