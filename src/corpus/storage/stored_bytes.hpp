#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/files.hpp"

namespace badline::detail {

/// A stretch of an open file. It has no position, so threads may share it.
struct StoredBytes {
  std::shared_ptr<const FileDescriptor> file;
  std::size_t start = 0;
  std::size_t size = 0;
  /// Differs between files, and changes when one is rewritten. Empty for scratch files.
  std::string identity;

  /// Throws AudioError with the cause alone.
  static StoredBytes open(const std::filesystem::path& path);
  /// What `write` puts into a nameless file in the temporary folder.
  static StoredBytes scratch(const std::function<void(int descriptor)>& write);

  StoredBytes part(std::size_t offset, std::size_t count) const;
  /// Both give less than was asked for at the end, or where the file cannot be read.
  std::size_t read(std::size_t offset, void* into, std::size_t count) const;
  std::string read(std::size_t offset, std::size_t count) const;
};

/// Throws Error, as a full temporary folder is no fault of one clip.
void append_to_scratch(int descriptor, std::string_view bytes);

/// Keeps the most recent scratch files, so that what is slow to make is made once for all threads.
StoredBytes made_once(const std::string& key, const std::function<StoredBytes()>& make);

}  // namespace badline::detail
