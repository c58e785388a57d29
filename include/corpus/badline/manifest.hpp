#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "badline/audio.hpp"
#include "badline/bank.hpp"
#include "badline/turns.hpp"
#include "badline/value.hpp"

namespace badline {

namespace detail {
std::optional<std::string> text_in(const std::string& row);
}

/// What a clip's `path` is.
enum class AudioSource : char {
  file,
  command,          ///< A shell command that prints the audio.
  blocked_command,  ///< The same, read without ReadOptions::allow_commands, so it never runs.
};

/// One row of a manifest, or one file of a folder. What the row means is decided on reading.
struct Clip {
  std::string id;
  std::string path;     ///< Of the audio; absolute when it comes from read_clips.
  Segment segment;      ///< Its times and its channel.
  std::string speaker;  ///< Empty when unknown.
  /// The other fields, as a JSON object that `fields()` parses when they are asked for.
  std::string row = "{}";
  /// The row's text, or else the transcript of its turns.
  std::optional<std::string> text = detail::text_in(row);
  std::vector<Turn> turns;
  std::vector<Word> words;           ///< Those that are timed.
  std::optional<double> duration_s;  ///< As the manifest states it.
  AudioSource source = AudioSource::file;

  /// Every field of the row in its order, with the speaker, text, turns and words as they are now.
  Value fields() const;
};

/// Throws AudioError, also where a clip that is a whole file states a duration far from its own.
Audio load(const Clip& clip);

struct ReadOptions {
  /// A folder to leave out when a folder is searched, such as a run's own output.
  std::filesystem::path exclude;
  /// The channel to hear, from 0. Rows that name another channel as theirs are left out.
  std::optional<int> channel;
  /// The manifest's own names for "audio", "id", "text", "speaker", "offset", "duration", "end"
  /// or "channel". An empty name says that the manifest has no such column. A number is a
  /// position, from 1. A time may have its unit, as in "start:ms" or "start:samples".
  std::map<std::string, std::string> columns;
  /// Lets loading a clip run the shell command that its manifest gives for it.
  bool allow_commands = false;
  /// The folder that relative audio paths start from, if it is not found unaided.
  std::filesystem::path audio_root;
  /// The Lhotse recordings that go with a manifest of supervisions, if not named alike.
  std::filesystem::path recordings;
  int threads = 0;  ///< 0 for all cores.
  /// Makes a clip of each channel, as ID#0, ID#1 and so on, for which it opens the audio.
  bool each_channel = false;
};

/// Lists the clips of an audio file, a folder or a manifest, and opens audio only where times
/// count samples. Each gets a distinct id. Throws UsageError, with the file and line.
std::vector<Clip> read_clips(const std::filesystem::path& input, const ReadOptions& options = {});

/// What `Bank(source, ...)` does with an audio file, a folder, a manifest or clips.
Bank open_bank(Bank*, const std::filesystem::path& source,
               std::size_t cache_bytes = Bank::default_cache_bytes);
Bank open_bank(Bank*, const std::filesystem::path& source, const ReadOptions& options,
               std::size_t cache_bytes = Bank::default_cache_bytes);
Bank open_bank(Bank*, std::vector<Clip> clips, std::size_t cache_bytes = Bank::default_cache_bytes);
/// Several such banks as one, whose ids begin with their names: "car/engine-01". A name is letters,
/// digits, '_' and '-'.
Bank named_banks(const std::map<std::string, Bank>& banks,
                 std::size_t cache_bytes = Bank::default_cache_bytes);
/// Such a bank's clips, sorted by id, and what they were read from. Empty for any other.
std::span<const Clip> clips_of(const Bank& bank);
std::span<const std::filesystem::path> paths_of(const Bank& bank);

class Graph;
struct Output;
/// What `graph(clip, epoch)` does: loads the clip, and degrades it under its id.
Output degrade(const Graph& graph, const Clip& clip, std::uint64_t epoch);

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
