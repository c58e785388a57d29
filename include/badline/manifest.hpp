#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "badline/audio.hpp"
#include "badline/value.hpp"

namespace badline {

namespace detail {
struct RowColumns;
}

/// What a clip's `path` is.
enum class AudioSource : char {
  file,
  command,          ///< A shell command that prints the audio.
  blocked_command,  ///< The same, read without ReadOptions::allow_commands, so it never runs.
};

/// One row of a manifest, or one file of a folder.
struct Clip {
  std::string id;
  std::string path;  ///< Of the audio; absolute when it comes from read_clips.
  Segment segment;
  std::string speaker;  ///< Empty when unknown.
  /// The row's fields: set it to a JSON object, and read it through `fields()`. It is kept as text,
  /// and for a table without the names, because a manifest can hold millions.
  std::string row = "{}";
  std::optional<double> duration_s;  ///< As the manifest states it.
  AudioSource source = AudioSource::file;
  std::shared_ptr<const detail::RowColumns> columns;  ///< The names, for a table's row.

  /// Every field of the row, with `text`, `duration` and `offset` under those names.
  Value fields() const;
};

Audio load(const Clip& clip);

struct ReadOptions {
  /// A folder to leave out when a folder is searched, such as a run's own output.
  std::filesystem::path exclude;
  /// The channel to hear, from 0. Rows that name another channel as theirs are left out.
  std::optional<int> channel;
  /// The manifest's own names for "audio", "id", "text", "speaker", "offset", "duration", "end"
  /// or "channel". An empty name says that the manifest has no such column.
  std::map<std::string, std::string> columns;
  /// Lets loading a clip run the shell command that its manifest gives for it.
  bool allow_commands = false;
  /// The folder that relative audio paths start from, if it is not found unaided.
  std::filesystem::path audio_root;
  /// The Lhotse recordings that go with a manifest of supervisions, if not named alike.
  std::filesystem::path recordings;
};

/// Lists the clips of an audio file, a folder or a manifest, without opening any audio. Each gets
/// a distinct id. Throws UsageError, with the file and line.
std::vector<Clip> read_clips(const std::filesystem::path& input, const ReadOptions& options = {});

/// One of `count` consecutive, nearly equal parts of a job.
struct Shard {
  std::size_t index = 0;
  std::size_t count = 1;

  /// From "I/N", where I counts from 0.
  static Shard parse(std::string_view text);
  std::span<const Clip> of(std::span<const Clip> clips) const;
};

/// A clip that a run could not finish.
struct ClipFailure {
  std::string id;
  std::string path;
  std::string cause;
};

}  // namespace badline
