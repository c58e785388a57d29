#include "corpus/tar.hpp"

#include <algorithm>
#include <charconv>

#include "base/cache.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "corpus/gzip.hpp"

namespace badline::detail {
namespace {

constexpr std::size_t tar_block_bytes = 512;

std::string up_to_nul(std::string_view field) {
  return std::string(field.substr(0, field.find('\0')));
}

std::size_t leading_number(std::string_view digits, int base) {
  digits = trim(digits);
  std::size_t number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
  return number;
}

struct TarHeader {
  std::string_view block;

  bool is_valid() const {
    std::size_t sum = 0;
    for (std::size_t i = 0; i < block.size(); ++i) {
      sum += i >= 148 && i < 156 ? ' ' : static_cast<unsigned char>(block[i]);
    }
    return block.size() == tar_block_bytes && sum == leading_number(block.substr(148, 8), 8);
  }

  char kind() const { return block[156]; }

  std::string name() const {
    const bool has_prefix = up_to_nul(block.substr(257, 6)) == "ustar" && block[345] != '\0';
    return (has_prefix ? up_to_nul(block.substr(345, 155)) + "/" : "") +
           up_to_nul(block.substr(0, 100));
  }

  std::size_t size() const {
    if (block[124] != '\x80') return leading_number(block.substr(124, 12), 8);
    std::size_t binary = 0;
    for (const unsigned char byte : block.substr(128, 8)) binary = binary << 8 | byte;
    return binary;
  }
};

/// Reads records of the form "LENGTH KEY=VALUE\n", which override the next header's fields.
void read_pax_records(std::string_view records, std::map<std::string, std::string>& fields) {
  while (const std::size_t length = leading_number(records, 10)) {
    const std::string_view record = records.substr(0, length - 1);
    const std::size_t space = record.find(' ');
    const std::size_t equals = record.find('=');
    if (length > records.size() || space >= equals || equals == std::string_view::npos) return;
    fields[std::string(record.substr(space + 1, equals - space - 1))] = record.substr(equals + 1);
    records.remove_prefix(length);
  }
}

std::string without_leading_dots(std::string name) {
  while (name.starts_with("./") || name.starts_with('/')) name.erase(0, name.find('/') + 1);
  return name;
}

TarArchive::Members list_tar(const StoredBytes& tar) {
  constexpr std::size_t max_extension_bytes = 1 << 16;
  TarArchive::Members members;
  std::map<std::string, std::string> extended;
  for (std::size_t offset = 0;;) {
    const std::string block = tar.read(offset, tar_block_bytes);
    if (block.empty()) throw AudioError("the archive is truncated");
    if (block.find_first_not_of('\0') == std::string::npos) return members;
    const TarHeader header{block};
    if (!header.is_valid()) fail<AudioError>("not a tar archive, or damaged at byte {}", offset);
    offset += tar_block_bytes;
    const std::size_t size =
        extended.contains("size") ? leading_number(extended["size"], 10) : header.size();
    if (size > tar.size - offset) throw AudioError("the archive is truncated");

    const auto extension = [&] { return tar.read(offset, std::min(size, max_extension_bytes)); };
    if (header.kind() == 'x') {
      read_pax_records(extension(), extended);
    } else if (header.kind() == 'L' || header.kind() == 'K') {
      extended[header.kind() == 'L' ? "path" : "linkpath"] = up_to_nul(extension());
    } else {
      extended.try_emplace("path", header.name());
      extended.try_emplace("linkpath", up_to_nul(header.block.substr(157, 100)));
      const std::string name = without_leading_dots(extended["path"]);
      const auto linked = members.find(without_leading_dots(extended["linkpath"]));
      if (header.kind() == '1' && linked != members.end()) members[name] = linked->second;
      if (header.kind() == '0' || header.kind() == '\0')
        members[name] = {offset, size, extended["path"]};
      extended.clear();
    }
    offset += (size + tar_block_bytes - 1) / tar_block_bytes * tar_block_bytes;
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
  return content_.part(member(name).offset, member(name).size);
}

}  // namespace badline::detail
