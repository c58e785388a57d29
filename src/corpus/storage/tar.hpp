#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "storage/stored_bytes.hpp"

namespace badline::detail {

/// Going by the name: .tar, .tar.gz or .tgz.
bool is_tar_file(std::string_view path);

/// A path such as /data/shard.tar/clips/a.wav, in its two parts.
struct TarPath {
  std::string archive;
  std::string member;

  /// Nothing unless a file that is an archive stands where the path has a folder.
  static std::optional<TarPath> of(std::string_view path);
};

/// The files in a tar archive, each read in place. Faults throw AudioError with the cause alone.
class TarArchive {
 public:
  struct Member {
    std::size_t offset;
    std::size_t size;
    std::string stored_name;  ///< Which may start with "./".
    bool is_sparse;
    bool leads_out = false;  ///< A link to what the archive does not hold.
  };
  using Members = std::map<std::string, Member>;

  /// Lists are cached, so opening an archive for each of its members is cheap.
  explicit TarArchive(const std::filesystem::path& path);

  const Members& members() const { return listing_->members; }
  const Member& member(const std::string& name) const;
  StoredBytes open(const std::string& name) const;

 private:
  struct Listing {
    Members members;

    std::size_t bytes() const { return members.size() * 256; }
  };

  StoredBytes content_;
  std::shared_ptr<const Listing> listing_;
};

}  // namespace badline::detail
