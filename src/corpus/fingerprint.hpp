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
  /// The file's bytes, and not its name. One that cannot be read adds nothing.
  Fingerprint& add_file(const std::filesystem::path& path);
  /// Every file under a folder, with its name there.
  Fingerprint& add_folder(const std::filesystem::path& folder);

  std::string hex() const;

 private:
  std::uint64_t hash_ = 0;
};

/// Of the clips' ids, speakers and audio, whatever their order and wherever the files lie.
std::string fingerprint_of_clips(std::span<const Clip> clips, int threads);

}  // namespace badline::detail
