#include "base/files.hpp"

#include <fcntl.h>
#include <simdjson.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <utility>

#include "badline/random.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"

namespace badline::detail {
namespace fs = std::filesystem;

namespace {

void check_synced(int result, const fs::path& path) {
  const bool is_unsupported = errno == EINVAL || errno == ENOSYS || errno == ENOTSUP;
  if (result != 0 && !is_unsupported) fail_to_write(path);
}

}  // namespace

FileDescriptor::FileDescriptor(FileDescriptor&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)) {}

FileDescriptor& FileDescriptor::operator=(FileDescriptor&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

FileDescriptor::~FileDescriptor() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::string read_file(const fs::path& path, std::size_t max_bytes) {
  const FileDescriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) != 0) fail_to_read(path);
  const auto check_size = [&](std::size_t size) {
    if (size > max_bytes) fail("{}: larger than the limit of {} bytes", path.string(), max_bytes);
  };
  check_size(status.st_size);
  std::string bytes;
  bytes.reserve(status.st_size);
  char block[1 << 16];
  while (const ssize_t count = TEMP_FAILURE_RETRY(::read(file.get(), block, sizeof block))) {
    if (count < 0) fail_to_read(path);
    bytes.append(block, count);
    check_size(bytes.size());
  }
  return bytes;
}

std::string decode_text(std::string bytes, const fs::path& path, std::size_t first_line) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  const auto is_text = [](std::string_view part) {
    return simdjson::validate_utf8(part) && part.find('\0') == std::string_view::npos;
  };
  if (is_text(bytes)) return bytes;
  for (const Line& line : nonblank_lines(bytes)) {
    if (is_text(line.text)) continue;
    fail("{}:{}: not UTF-8 text; save the file with the encoding UTF-8", path.string(),
         first_line + line.number - 1);
  }
  return bytes;
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(descriptor, bytes.data(), bytes.size()));
    if (count < 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

AtomicFile::AtomicFile(fs::path path) : path_(std::move(path)) {
  // Renaming over a device or a pipe, such as /dev/null, would destroy it.
  if (std::error_code unknown; fs::is_other(path_, unknown)) {
    fail("cannot write {}: it is not a regular file", path_.string());
  }
  static std::atomic<unsigned> serial;
  do {
    partial_ = path_.parent_path() / fmt::format(".badline-{}-{}.part", ::getpid(), serial++);
    file_ = FileDescriptor(::open(partial_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  } while (!file_ && errno == EEXIST);
  if (!file_) fail_to_write(path_);
}

AtomicFile::~AtomicFile() {
  if (!partial_.empty()) ::unlink(partial_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  if (write_all(file_.get(), bytes)) return;
  fail_to_write(path_);
}

void AtomicFile::commit() {
  // A power cut must not leave an empty file in place of a whole one.
  if (::access(path_.c_str(), F_OK) == 0) check_synced(::fdatasync(file_.get()), path_);
  // Network file systems report a full disk only when a descriptor is closed.
  if (::close(::dup(file_.get())) != 0 || ::rename(partial_.c_str(), path_.c_str()) != 0) {
    fail_to_write(path_);
  }
  partial_.clear();
}

void AtomicFile::commit_to_disk() {
  check_synced(::fsync(file_.get()), path_);
  commit();
  sync_folder(fs::absolute(path_).parent_path());
}

bool AtomicFile::is_leftover(const fs::path& path) {
  return path.filename().string().starts_with(".badline-") && path.extension() == ".part";
}

void write_file(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

void sync_folder(const fs::path& folder, bool everything) {
  const FileDescriptor file(::open(folder.c_str(), O_RDONLY | O_CLOEXEC));
  if (file) check_synced(everything ? ::syncfs(file.get()) : ::fsync(file.get()), folder);
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  if (error) fail<IoError>("cannot make the folder {}: {}", folder.string(), error.message());
}

FileLock::FileLock(const fs::path& path)
    : file_(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (!file_) fail_to_write(path);
}

void FileLock::lock(Mode mode) { acquire(mode, 0); }

bool FileLock::try_lock(Mode mode) { return acquire(mode, LOCK_NB); }

bool FileLock::acquire(Mode mode, int flags) {
  const int operation = flags | (mode == Mode::shared ? LOCK_SH : LOCK_EX);
  // Some cluster file systems have no locks, which is no reason to refuse the work.
  return TEMP_FAILURE_RETRY(::flock(file_.get(), operation)) == 0 || errno != EWOULDBLOCK;
}

std::string file_name_for(std::string_view id) {
  constexpr std::string_view reserved = "%~/\\:*?\"<>|\x7f";
  std::string name;
  for (const char letter : id) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool hides_or_reads_as_option = name.empty() && (letter == '.' || letter == '-');
    if (byte < ' ' || hides_or_reads_as_option || reserved.find(letter) != std::string_view::npos) {
      name += fmt::format("%{:02X}", byte);
    } else {
      name += letter;
    }
  }
  std::size_t kept = 200;  // File systems allow 255 bytes.
  if (name.size() <= kept) return name;
  while (kept > 0 && (name[kept] & 0xC0) == 0x80) --kept;
  return fmt::format("{}~{:016x}{:016x}", name.substr(0, kept), derive_seed(0, id),
                     derive_seed(1, id));
}

}  // namespace badline::detail
