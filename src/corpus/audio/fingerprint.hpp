// Every cache and resume tells one input from another by what is here.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "badline/manifest.hpp"

namespace badline::detail {

/// A hash of whatever is added, in order.
class Fingerprint {
 public:
  Fingerprint& add(std::string_view text);
  Fingerprint& add_samples(std::span<const float> samples, int sample_rate);
  /// The bytes of a file or of an archive's member, and not its name. One that cannot be read adds
  /// nothing.
  Fingerprint& add_file(const std::filesystem::path& path);
  /// Every file under a folder, with its name there. Links are followed.
  Fingerprint& add_folder(const std::filesystem::path& folder);
  /// Each clip's speaker, and which part of its recording it is.
  Fingerprint& add_parts(std::span<const Clip> clips);

  std::uint64_t value() const { return hash_; }
  std::string hex() const;

 private:
  std::uint64_t hash_ = 0;
};

/// Of all the bytes that each clip's audio comes from: its file, or its command and the files that
/// the command names.
std::vector<std::uint64_t> contents_of(std::span<const Clip* const> clips, int threads);
/// Changes whenever those may have, and when they are copied. It reads none of them. 0 if the
/// clip's file is not there.
std::uint64_t stamp_of(const Clip& clip);

/// Of the clips' ids alone, in their order.
std::string fingerprint_of_ids(std::span<const Clip> clips);

/// The same of a bank on disk. One in memory has no files to check later, so its samples count too.
std::string fingerprint_of_bank(const Bank& bank);

/// Of the clips' ids, speakers and audio, whatever their order and wherever the files lie.
std::string fingerprint_of_clips(std::span<const Clip> clips, int threads);

/// As that, for a corpus too large to read: of the clips in their order, the size of every file,
/// and at most 64 MiB from across them. A copy of the corpus has the same.
std::string spot_check_of_clips(std::span<const Clip> clips, int threads);

/// Of the clips' rows and their files' stamps.
std::string stamp_of_clips(std::span<const Clip> clips);

}  // namespace badline::detail
