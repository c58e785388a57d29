#include "storage/stored_bytes.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>

#include "base/cache.hpp"
#include "base/fail.hpp"

namespace badline::detail {
namespace {

constexpr std::size_t kept_scratch_bytes = std::size_t{4} << 30;

struct KeptScratch {
  StoredBytes content;

  /// The floor bounds the open files, and the ceiling keeps even a very long recording.
  std::size_t bytes() const {
    return std::clamp(content.size, kept_scratch_bytes / 128, kept_scratch_bytes / 4);
  }
};

struct ScratchMaker {
  std::unique_ptr<std::mutex> turn = std::make_unique<std::mutex>();

  static std::size_t bytes() { return 0; }
};

std::string scratch_folder() {
  const char* const folder = std::getenv("TMPDIR");
  return folder && *folder ? folder : "/tmp";
}

[[noreturn]] void fail_to_use_scratch() {
  const std::string reason = system_reason();
  fail<IoError>("cannot write decoded audio to {}: {}; set TMPDIR to another folder",
                scratch_folder(), reason);
}

}  // namespace

StoredBytes StoredBytes::open(const std::filesystem::path& path) {
  // Without O_NONBLOCK, opening a named pipe would wait for ever.
  FileDescriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) != 0) throw AudioError(system_reason());
  if (!S_ISREG(status.st_mode)) throw AudioError("not a regular file");
  return {.file = std::make_shared<FileDescriptor>(std::move(file)),
          .size = static_cast<std::size_t>(status.st_size),
          .identity = fmt::format("{}:{}:{}:{}.{}", status.st_dev, status.st_ino, status.st_size,
                                  status.st_ctim.tv_sec, status.st_ctim.tv_nsec)};
}

StoredBytes StoredBytes::scratch(const std::function<void(int)>& write) {
  std::string name = scratch_folder() + "/badline-XXXXXX";
  FileDescriptor file(::mkostemp(name.data(), O_CLOEXEC));
  if (!file) fail_to_use_scratch();
  ::unlink(name.c_str());
  write(file.get());
  const std::size_t size = ::lseek(file.get(), 0, SEEK_END);
  return {.file = std::make_shared<FileDescriptor>(std::move(file)), .size = size};
}

StoredBytes StoredBytes::part(std::size_t offset, std::size_t count) const {
  return {file, start + offset, count, fmt::format("{}+{}", identity, offset)};
}

std::size_t StoredBytes::read(std::size_t offset, void* into, std::size_t count) const {
  count = std::min(count, size - std::min(size, offset));
  std::size_t done = 0;
  while (done < count) {
    const ssize_t got = TEMP_FAILURE_RETRY(
        ::pread(file->get(), static_cast<char*>(into) + done, count - done, start + offset + done));
    if (got <= 0) break;
    done += got;
  }
  return done;
}

std::string StoredBytes::read(std::size_t offset, std::size_t count) const {
  std::string bytes(std::min(count, size), '\0');
  bytes.resize(read(offset, bytes.data(), bytes.size()));
  return bytes;
}

void append_to_scratch(int descriptor, std::string_view bytes) {
  if (!write_all(descriptor, bytes)) fail_to_use_scratch();
}

StoredBytes made_once(const std::string& key, const std::function<StoredBytes()>& make) {
  static Cache<std::string, KeptScratch> kept(kept_scratch_bytes);
  // Each process has its own turns, as the child of a fork would wait for a thread that is gone.
  static Cache<std::pair<pid_t, std::string>, ScratchMaker> makers(std::size_t{1} << 20);
  const auto maker = makers.get({::getpid(), key}, [] { return ScratchMaker(); });
  const std::lock_guard lock(*maker->turn);
  return kept.get(key, [&] { return KeptScratch{make()}; })->content;
}

}  // namespace badline::detail
