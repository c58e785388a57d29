#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "badline/normalize.hpp"
#include "cli/command.hpp"

namespace badline::cli {

/// The options of every command that scores transcripts.
struct ScoringArguments {
  NormalizerOptions rules;
  bool no_normalize = false;
  std::string replacements;
  std::string keywords;
  std::vector<std::string> by;
  std::uint64_t resamples = 1000;

  /// `own`, followed by these.
  std::vector<Argument> after(std::vector<Argument> own);
  /// The same with only those that decide what counts as an error.
  std::vector<Argument> normalizing_after(std::vector<Argument> own);

  Normalizer normalizer() const;
  /// The fields of --by, which may be repeated or joined by commas.
  std::vector<std::string> fields() const;
};

}  // namespace badline::cli
