// What a corpus sounds like, measured with no transcripts and no clean copy.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "badline/manifest.hpp"
#include "badline/progress.hpp"
#include "badline/value.hpp"

namespace badline {

/// One thing that is measured.
struct MarkType {
  std::string name;
  std::string meaning;
  double weight = 0;      ///< In a distance.
  double resolution = 1;  ///< A distance counts in standard deviations, or in this if it is more.
};

std::span<const MarkType> mark_types();

enum class Companding { not_shown, mu, a };

/// About ten seconds of one side of a call, without its hold silence.
struct MarkedStretch {
  std::vector<double> marks;  ///< In the order of `mark_types()`. NaN if it cannot be measured.
  Companding companding = Companding::not_shown;
  std::size_t side = 0;
  /// Those of one call, or of one speaker if all are known, have the same, and are never parted.
  std::size_t group = 0;
};

struct Profile {
  std::size_t clips = 0;
  std::size_t sides = 0;  ///< Channels of recordings, or speakers where rows name them.
  std::size_t sides_without_speech = 0;
  double duration_s = 0;                    ///< Of all sides.
  double talk_s = 0;                        ///< The same without hold silence.
  std::map<int, std::size_t> sample_rates;  ///< How many sides have each.
  std::map<int, std::size_t> channels;      ///< How many sides come from a file with so many.
  std::vector<MarkedStretch> stretches;
  std::vector<ClipFailure> failures;

  /// A mark's values, where it could be measured. Throws UsageError at an unknown name.
  std::vector<double> values(std::string_view mark) const;
  /// NaN if there are none.
  double median(std::string_view mark) const;
  /// Counts and quantiles, with no id, speaker or path.
  Value to_value() const;
};

struct ProfileOptions {
  int threads = 0;  ///< 0 for all cores.
  Progress progress;
};

/// Measures every clip, and each channel apart unless the clip picks one. Those that cannot be
/// read are listed in `failures`.
Profile profile(std::span<const Clip> clips, const ProfileOptions& options = {});

struct ProfileDistance {
  struct Part {
    std::string mark;
    double distance = 0;  ///< Wasserstein's, in the reference's standard deviations.
    double share = 0;     ///< Of the total.
  };
  double total = 0;         ///< The parts' weighted mean. NaN if either side has no speech.
  std::vector<Part> parts;  ///< The largest share first.
};

ProfileDistance profile_distance(const Profile& reference, const Profile& other);
/// What chance alone gives: the mean distance between random halves. NaN under four groups.
double distance_between_halves(const Profile& profile);

/// Profiles side by side, with each one's distance from the first.
struct ProfileReport {
  std::vector<Profile> profiles;
  std::vector<std::string> labels;  ///< One for each, or none for "input 1" and so on.

  Value to_value() const;
  std::string text() const;
  /// A page that needs no other file, and holds no audio.
  std::string page() const;
};

}  // namespace badline
