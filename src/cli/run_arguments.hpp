#pragma once

#include <memory>

#include "badline/evaluate.hpp"
#include "cli/job_arguments.hpp"
#include "cli/scoring_arguments.hpp"

namespace badline::cli {

/// The options of every command that runs a recognizer across conditions.
struct RunArguments {
  std::string manifest;
  std::string output;
  std::string recognizer;
  RecognizerOptions settings;
  std::uint64_t worst_clips = EvalOptions().worst_clips;
  ScoringArguments scoring;
  JobArguments job;

  /// The manifest and the output, then `own`, and then the rest of these.
  std::vector<Argument> around(const std::vector<Argument>& own);

  /// All but the banks and the progress.
  EvalOptions options() const;
  void open_banks(std::span<const Condition> conditions, EvalOptions& options) const;
  std::unique_ptr<Recognizer> make_recognizer(const EvalOptions& options) const;
};

/// Prints the failures, the tables and where the files are.
ExitStatus print_report(const Report& report, const EvalOptions& options);

}  // namespace badline::cli
