#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

struct gzFile_s;

namespace badline::detail {

/// Reads a file in order, inflating it if it is gzipped. Faults throw UsageError.
class InflatingReader {
 public:
  explicit InflatingReader(const std::filesystem::path& path);
  InflatingReader(const InflatingReader&) = delete;
  InflatingReader& operator=(const InflatingReader&) = delete;
  ~InflatingReader();

  /// Adds up to `count` bytes to `bytes`. Returns false at the end.
  bool append_to(std::string& bytes, std::size_t count);
  bool is_gzipped() const;

 private:
  std::string path_;
  gzFile_s* file_;
};

/// Throws UsageError if the file is gzipped and holds more than `max_bytes`. Nothing is kept, so
/// this is much quicker than reading that far.
void check_unzipped_size(const std::filesystem::path& path, std::size_t max_bytes);

/// A gzip stream. Several of them, end to end, are one valid file.
std::string gzip(std::string_view bytes);

}  // namespace badline::detail
