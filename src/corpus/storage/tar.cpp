#include "storage/tar.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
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

int next_header(archive* reader, archive_entry*& entry) {
  // In any other locale names would be recoded, and a clip's id would depend on the process.
  static const locale_t bytes_as_stored = ::newlocale(LC_CTYPE_MASK, "C", nullptr);
  const locale_t callers = ::uselocale(bytes_as_stored);
  const int status = archive_read_next_header(reader, &entry);
  ::uselocale(callers);
  return status;
}

/// A symbolic link stands for the member that it leads to.
TarArchive::Members with_links(TarArchive::Members members,
                               const std::map<std::string, std::string>& links) {
  for (auto [name, target] : links) {
    for (int hops = 0; hops < 8 && links.contains(target); ++hops) target = links.at(target);
    const auto found = members.find(target);
    members[name] =
        found != members.end() ? found->second : TarArchive::Member{0, 0, name, false, true};
  }
  return members;
}

/// Reads the headers of a plain tar alone. That moves its file's position, so none may share it.
TarArchive::Members list_tar(const StoredBytes& tar) {
  constexpr std::size_t block_bytes = 512;
  const std::unique_ptr<archive, decltype(&archive_read_free)> reader(archive_read_new(),
                                                                      archive_read_free);
  archive_read_support_format_tar(reader.get());
  if (archive_read_open_fd(reader.get(), tar.file->get(), block_bytes) != ARCHIVE_OK) {
    throw AudioError("not a tar archive");
  }
  TarArchive::Members members;
  std::map<std::string, std::string> links;
  for (archive_entry* entry = nullptr;;) {
    const int status = next_header(reader.get(), entry);
    const std::size_t start = status == ARCHIVE_FATAL ? archive_filter_bytes(reader.get(), 0)
                                                      : archive_read_header_position(reader.get());
    // A whole archive ends with an empty block, which libarchive does not ask for.
    if (start + block_bytes > tar.size) throw AudioError("the archive is truncated");
    if (status == ARCHIVE_EOF) return with_links(std::move(members), links);
    const bool is_header = status == ARCHIVE_OK || status == ARCHIVE_WARN;
    const char* const name = is_header ? archive_entry_pathname(entry) : nullptr;
    if (!name) fail<AudioError>("the archive is damaged at byte {}", start);
    if (const char* target = archive_entry_hardlink(entry)) {
      const auto linked = members.find(without_leading_dots(target));
      if (linked != members.end()) members[without_leading_dots(name)] = linked->second;
    } else if (const char* relative = archive_entry_symlink(entry)) {
      const std::filesystem::path link = without_leading_dots(name);
      links[link] = (link.parent_path() / relative).lexically_normal();
    } else if (archive_entry_filetype(entry) == AE_IFREG) {
      const std::size_t offset = archive_filter_bytes(reader.get(), 0);
      const std::size_t size = archive_entry_size(entry);
      members[without_leading_dots(name)] = {offset, size, name,
                                             archive_entry_sparse_count(entry) > 0};
    }
  }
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
  const bool is_gzipped = content_.read(0, 2) == "\x1f\x8b";
  if (is_gzipped) {
    content_ = made_once(identity, [&] { return inflate_to_scratch(path); });
    content_.identity = identity;
  }
  static Cache<std::string, Listing> listings(std::size_t{256} << 20);
  listing_ = listings.get(identity, [&] {
    // Threads share the inflated copy, so it is opened afresh.
    const std::string again = fmt::format("/proc/self/fd/{}", content_.file->get());
    return Listing{list_tar(is_gzipped ? StoredBytes::open(again) : content_)};
  });
}

const TarArchive::Member& TarArchive::member(const std::string& name) const {
  const auto found = members().find(without_leading_dots(name));
  if (found == members().end()) throw AudioError("the archive holds no such file");
  return found->second;
}

StoredBytes TarArchive::open(const std::string& name) const {
  const Member& found = member(name);
  if (found.leads_out) throw AudioError("it is a link to a file outside; pack it with tar -h");
  if (found.is_sparse) throw AudioError("it is stored with holes; pack it without --sparse");
  return content_.part(found.offset, found.size);
}

}  // namespace badline::detail
