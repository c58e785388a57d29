#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "badline/graph.hpp"
#include "cli/command.hpp"

namespace badline::cli {

/// The options of every command that degrades a corpus.
struct JobArguments {
  std::uint64_t seed = 0;
  std::uint64_t epoch = 0;
  std::string noise;
  std::string speech;
  std::string rirs;
  int threads = 0;
  std::string shard = "0/1";

  /// `own`, followed by these.
  std::vector<Argument> after(std::vector<Argument> own);

  /// Opens the banks. Where speech is needed and --speech is not given, the input is the bank.
  GraphOptions graph_options(std::span<const Clip> input, bool needs_speech) const;
};

}  // namespace badline::cli
