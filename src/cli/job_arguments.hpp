#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "badline/graph.hpp"
#include "badline/manifest.hpp"
#include "cli/command.hpp"

namespace badline::cli {

Argument manifest_format_argument(std::string& format);

/// The words of an option that may be repeated or joined by commas.
std::vector<std::string> comma_separated(const std::vector<std::string>& lists,
                                         const char* option = "--by");

/// Throws UsageError unless -o ends in one of these, which also keeps a slip of the hand from
/// replacing an input.
void require_extension(const std::string& output, const std::vector<std::string>& extensions);

/// The same arguments, with the help of a command that never mixes channels.
std::vector<Argument> each_channel_apart(std::vector<Argument> arguments);

/// The options of every command that reads a corpus.
struct ReadArguments {
  std::string channel;
  std::vector<std::string> columns;
  std::string audio_root;
  std::string recordings;
  bool allow_commands = false;

  /// `own`, followed by these.
  std::vector<Argument> after(std::vector<Argument> own);

  /// Lists the clips, leaving out those under the folder `output`.
  std::vector<Clip> list(const std::string& input, const std::string& output, int threads) const;
  /// The same for a job that loads every clip, which is refused at once if that needs a flag.
  std::vector<Clip> list_to_load(const std::string& input, const std::string& output,
                                 int threads) const;
};

/// The options of every command that degrades a corpus.
struct JobArguments {
  std::uint64_t seed = 0;
  std::uint64_t epoch = 0;
  std::vector<std::string> noise;
  std::vector<std::string> speech;
  std::vector<std::string> rirs;
  int threads = 0;
  std::string shard = "0/1";
  ReadArguments reading;

  /// `own`, followed by these.
  std::vector<Argument> after(std::vector<Argument> own);

  /// The input's clips, without those under the folder `output`.
  std::vector<Clip> read_input(const std::string& input, const std::string& output) const {
    return reading.list_to_load(input, output, threads);
  }

  /// Opens the banks, and refuses one that no recipe reads. Where speech is needed and --speech is
  /// not given, the input is the bank.
  GraphOptions graph_options(std::span<const Clip> input, std::span<const Recipe> recipes) const;
};

}  // namespace badline::cli
