#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace badline::detail {

/// Owns an open file. A negative descriptor is none.
class FileDescriptor {
 public:
  explicit FileDescriptor(int descriptor = -1) : descriptor_(descriptor) {}
  FileDescriptor(FileDescriptor&& other) noexcept;
  FileDescriptor& operator=(FileDescriptor&& other) noexcept;
  ~FileDescriptor();

  int get() const { return descriptor_; }
  explicit operator bool() const { return descriptor_ >= 0; }

 private:
  int descriptor_;
};

inline constexpr std::size_t max_text_file_bytes = std::size_t{8} << 30;

/// A file's bytes. Throws as `fail_to_read` does, and UsageError if it is longer than `max_bytes`.
std::string read_file(const std::filesystem::path& path,
                      std::size_t max_bytes = max_text_file_bytes);

/// `bytes` without a byte-order mark. Throws UsageError, naming `path` and the line, unless they
/// are UTF-8. They may be a part of the file that starts at `first_line`.
std::string decode_text(std::string bytes, const std::filesystem::path& path,
                        std::size_t first_line = 1);

inline std::string read_text(const std::filesystem::path& path,
                             std::size_t max_bytes = max_text_file_bytes) {
  return decode_text(read_file(path, max_bytes), path);
}

/// Returns false on a failure, which `errno` explains.
bool write_all(int descriptor, std::string_view bytes);

/// A file that takes its name only once it is whole. Failures throw IoError.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  int descriptor() const { return file_.get(); }
  void write(std::string_view bytes);
  void commit();
  /// The same, and returns once the file and its name are on the disk.
  void commit_to_disk();

  /// Whether this names the leftover of a writer that was killed.
  static bool is_leftover(const std::filesystem::path& path);

 private:
  std::filesystem::path path_;
  std::filesystem::path partial_;
  FileDescriptor file_;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Waits until the names in a folder are on the disk, or with `everything`, all that has been
/// written to its file system. That is one wait, where syncing each file would be thousands.
void sync_folder(const std::filesystem::path& folder, bool everything = false);

/// Makes a folder and its parents. Throws IoError with the cause.
void make_folder(const std::filesystem::path& folder);

/// An advisory lock on a file, which ends with this object or with the process.
class FileLock {
 public:
  enum class Mode { shared, exclusive };

  explicit FileLock(const std::filesystem::path& path);
  void lock(Mode mode);
  bool try_lock(Mode mode);

 private:
  bool acquire(Mode mode, int flags);

  FileDescriptor file_;
};

/// A name for a file, without extension, that stays in its folder and that no other id gets.
std::string file_name_for(std::string_view id);

}  // namespace badline::detail
