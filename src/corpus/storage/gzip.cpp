#include "storage/gzip.hpp"

#include <zlib.h>

#include <array>
#include <fstream>
#include <new>

#include "base/fail.hpp"
#include "base/files.hpp"

namespace badline::detail {
namespace {

/// What a gzip file ends with: the unzipped size of its last part, modulo 4 GiB.
std::size_t size_in_trailer(const std::filesystem::path& path) {
  std::array<unsigned char, 4> bytes{};
  std::ifstream(path).seekg(-4, std::ios::end).read(reinterpret_cast<char*>(bytes.data()), 4);
  return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | std::size_t{bytes[3]} << 24;
}

}  // namespace

InflatingReader::InflatingReader(const std::filesystem::path& path)
    : path_(path.string()), file_(gzopen(path.c_str(), "rbe")) {
  if (!file_) fail_to_read(path_);
  gzbuffer(file_, 1 << 16);
}

InflatingReader::~InflatingReader() { gzclose(file_); }

bool InflatingReader::append_to(std::string& bytes, std::size_t count) {
  const std::size_t size = bytes.size();
  bytes.resize(size + count);
  bytes.resize(size + gzfread(bytes.data() + size, 1, count, file_));
  int status = Z_OK;
  gzerror(file_, &status);
  if (status == Z_ERRNO) fail_to_read(path_);
  if (status != Z_OK) fail("{}: the gzip data is damaged or truncated", path_);
  return bytes.size() > size;
}

bool InflatingReader::is_gzipped() const { return gzdirect(file_) == 0; }

void check_unzipped_size(const std::filesystem::path& path, std::size_t max_bytes) {
  constexpr std::size_t best_ratio = 1032;
  std::error_code unknown;
  const std::uintmax_t packed = std::filesystem::file_size(path, unknown);
  if (unknown || packed <= max_bytes / best_ratio) return;
  InflatingReader reader(path);
  if (!reader.is_gzipped()) return;
  // Only a large file is slow to inflate. One that was cut off ends in any bytes at all.
  if (packed > max_bytes / 16 && size_in_trailer(path) > max_bytes) {
    fail("{}: cut off, or larger than the limit of {} bytes for a gzipped file; unzip it first",
         path.string(), max_bytes);
  }
  std::size_t size = packed > max_bytes ? packed : 0;
  for (std::string block; size <= max_bytes && reader.append_to(block, 1 << 18); block.clear()) {
    size += block.size();
  }
  if (size <= max_bytes) return;
  fail("{}: larger than the limit of {} bytes for a gzipped file; unzip it first", path.string(),
       max_bytes);
}

std::string gzip(std::string_view bytes) {
  constexpr int window_with_gzip_header = 15 + 16;
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, window_with_gzip_header, 8,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

}  // namespace badline::detail
