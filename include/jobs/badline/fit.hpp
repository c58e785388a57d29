// A recipe that makes clean speech sound like a set of real calls.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "badline/bank.hpp"
#include "badline/profile.hpp"
#include "badline/recipe.hpp"

namespace badline {

struct FitOptions {
  int sample_rate = 16000;  ///< The recipe's.
  /// A YAML file to write the recipe to. One that is there may hold edits, so it takes `overwrite`.
  std::filesystem::path output;
  bool overwrite = false;
  /// Recordings for the recipe to add in place of generated noise.
  Bank noise;
  /// A new or empty folder for the calls' pauses, which are the bank if `noise` is not given.
  std::filesystem::path harvest_noise;
  /// How many clips of the speech each try degrades. Fewer is quicker and rougher.
  int draws = 40;
  int threads = 0;  ///< 0 for all cores.
  Progress progress;
};

/// Distances from half of the calls, which a second fit to the other half did not see.
struct FitCheck {
  double before = 0;                         ///< Of the clean speech.
  double after = 0;                          ///< Of that speech through the second fit's recipe.
  double between_halves = 0;                 ///< Of the other half.
  std::vector<ProfileDistance::Part> parts;  ///< Of `after`.

  bool helps() const { return after < before; }
};

struct Fit {
  std::string yaml;               ///< With comments, and nothing that identifies a call.
  std::optional<FitCheck> check;  ///< None with under four calls.
  std::size_t kinds = 0;
  std::size_t sides = 0;  ///< With speech, among those sampled.
  double talk_s = 0;
  std::size_t harvested = 0;  ///< Files of noise.
  std::vector<ClipFailure> failures;

  Recipe recipe() const { return Recipe::from_yaml(yaml); }
  /// All but the recipe, and with failures only counted.
  Value to_value() const;
};

/// Reads a bounded sample of each corpus, which depends on the clips' ids alone. Throws AudioError
/// if either has no speech.
Fit fit(std::span<const Clip> calls, std::span<const Clip> speech, const FitOptions& options = {});

}  // namespace badline
