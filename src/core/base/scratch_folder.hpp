#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "base/fail.hpp"

namespace badline::detail {

/// A private temporary folder, removed with this object.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = absolute(std::filesystem::temp_directory_path()) / "badline-XXXXXX";
    if (!::mkdtemp(name.data())) fail<IoError>("cannot make {}: {}", name, system_reason());
    path_ = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace badline::detail
