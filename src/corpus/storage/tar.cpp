#include "storage/tar.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <clocale>

#include "base/cache.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "storage/gzip.hpp"

namespace badline::detail {
namespace {

std::string without_leading_dots(std::string name) {
  while (name.starts_with("./") || name.starts_with('/')) name.erase(0, name.find('/') + 1);
  return name;
}

/// libarchive's walk over the headers of a plain tar, which skips the members' data.
class TarHeaders {
 public:
  explicit TarHeaders(const StoredBytes& tar) : tar_(tar) {
    archive_read_support_format_tar(reader_.get());
    opened_ = archive_read_open2(reader_.get(), this, nullptr, read, skip, nullptr);
  }

  /// Null at the end.
  archive_entry* next() {
    // In any other locale names would be recoded, and a clip's id would depend on the process.
    static const locale_t bytes_as_stored = ::newlocale(LC_CTYPE_MASK, "C", nullptr);
    const locale_t callers = ::uselocale(bytes_as_stored);
    archive_entry* entry = nullptr;
    const int status =
        opened_ == ARCHIVE_OK ? archive_read_next_header(reader_.get(), &entry) : opened_;
    ::uselocale(callers);
    const bool is_header = status == ARCHIVE_OK || status == ARCHIVE_WARN;
    const std::size_t start = archive_read_header_position(reader_.get());
    // libarchive does not miss the empty block that ends a whole archive.
    if (start == tar_.size || (is_header && archive_entry_sparse_count(entry) == 0 &&
                               std::cmp_greater(archive_entry_size(entry), tar_.size - offset()))) {
      throw AudioError("the archive is truncated");
    }
    if (status == ARCHIVE_EOF) return nullptr;
    if (!is_header) fail<AudioError>("not a tar archive, or damaged at byte {}", start);
    return entry;
  }

  /// Where the data of the latest entry starts.
  std::size_t offset() const { return archive_filter_bytes(reader_.get(), 0); }

 private:
  static la_ssize_t read(archive*, void* headers, const void** block) {
    auto& self = *static_cast<TarHeaders*>(headers);
    *block = self.block_.data();
    const std::size_t count =
        self.tar_.read(self.position_, self.block_.data(), self.block_.size());
    return skip(nullptr, headers, static_cast<la_int64_t>(count));
  }

  static la_int64_t skip(archive*, void* headers, la_int64_t count) {
    static_cast<TarHeaders*>(headers)->position_ += count;
    return count;
  }

  const StoredBytes& tar_;
  std::size_t position_ = 0;
  std::array<char, 512> block_{};
  std::unique_ptr<archive, decltype(&archive_read_free)> reader_{archive_read_new(),
                                                                 archive_read_free};
  int opened_;
};

TarArchive::Members list_tar(const StoredBytes& tar) {
  TarArchive::Members members;
  TarHeaders headers(tar);
  while (archive_entry* entry = headers.next()) {
    const char* const name = archive_entry_pathname(entry);
    if (!name) throw AudioError("a member of the archive has no name");
    if (const char* target = archive_entry_hardlink(entry)) {
      const auto linked = members.find(without_leading_dots(target));
      if (linked != members.end()) members[without_leading_dots(name)] = linked->second;
    } else if (archive_entry_filetype(entry) == AE_IFREG) {
      const std::size_t size = archive_entry_size(entry);
      const bool is_sparse = archive_entry_sparse_count(entry) > 0;
      members[without_leading_dots(name)] = {headers.offset(), size, name, is_sparse};
    }
  }
  return members;
}

StoredBytes inflate_to_scratch(const std::filesystem::path& path) {
  return StoredBytes::scratch([&](int descriptor) {
    try {
      InflatingReader reader(path);
      for (std::string block; reader.append_to(block, 1 << 20); block.clear()) {
        append_to_scratch(descriptor, block);
      }
    } catch (const UsageError&) {
      throw AudioError("the gzip data is damaged or truncated");
    }
  });
}

}  // namespace

bool is_tar_file(std::string_view path) {
  const std::string end = ascii_lower(path.substr(path.size() - std::min(path.size(), 7UL)));
  return end.ends_with(".tar") || end.ends_with(".tar.gz") || end.ends_with(".tgz");
}

std::optional<TarPath> TarPath::of(std::string_view path) {
  for (std::size_t slash = 0; (slash = path.find('/', slash + 1)) != std::string_view::npos;) {
    const std::string_view archive = path.substr(0, slash);
    std::error_code absent;
    if (is_tar_file(archive) && std::filesystem::is_regular_file(archive, absent)) {
      return TarPath{std::string(archive), std::string(path.substr(slash + 1))};
    }
  }
  return std::nullopt;
}

TarArchive::TarArchive(const std::filesystem::path& path) : content_(StoredBytes::open(path)) {
  const std::string identity = content_.identity;
  if (content_.read(0, 2) == "\x1f\x8b") {
    content_ = made_once(identity, [&] { return inflate_to_scratch(path); });
    content_.identity = identity;
  }
  static Cache<std::string, Listing> listings(std::size_t{256} << 20);
  listing_ = listings.get(identity, [&] { return Listing{list_tar(content_)}; });
}

const TarArchive::Member& TarArchive::member(const std::string& name) const {
  const auto found = members().find(without_leading_dots(name));
  if (found == members().end()) throw AudioError("the archive holds no such file");
  return found->second;
}

StoredBytes TarArchive::open(const std::string& name) const {
  const Member& found = member(name);
  if (found.is_sparse) throw AudioError("it is stored with holes; pack it without --sparse");
  return content_.part(found.offset, found.size);
}

}  // namespace badline::detail
