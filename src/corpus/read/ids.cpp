#include <algorithm>
#include <numeric>

#include "audio/column_option.hpp"
#include "badline/random.hpp"
#include "base/fail.hpp"
#include "read/readers.hpp"

namespace badline::detail {
namespace {

/// A clip's name with `parents` folders above it. The extension is the last resort.
std::string name_from_path(const Clip& clip, std::string_view path, std::size_t parents,
                           bool with_extension) {
  std::size_t start = path.rfind('/') + 1;
  const std::size_t dot = path.rfind('.');
  if (!with_extension && dot != std::string_view::npos && dot > start) path = path.substr(0, dot);
  for (; parents > 0 && start > 1; --parents) start = path.rfind('/', start - 2) + 1;
  std::string name(path.substr(start));
  if (clip.segment.offset_s > 0) name += fmt::format("@{}", clip.segment.offset_s);
  if (clip.segment.channel) name += fmt::format("#{}", *clip.segment.channel);
  return name;
}

/// Calls `visit` on each set of `indices` whose clips share an id, in their order.
template <class Visit>
void for_each_shared_id(const std::vector<Clip>& clips, std::span<const std::size_t> indices,
                        const Visit& visit) {
  // Sorting hashes is several times as fast as sorting the ids, which lie all over memory.
  std::vector<std::pair<std::uint64_t, std::size_t>> hashed;
  hashed.reserve(indices.size());
  for (const std::size_t i : indices) hashed.emplace_back(derive_seed(0, clips[i].id), i);
  std::ranges::sort(hashed);
  for (std::size_t first = 0, last = 0; first < hashed.size(); first = last) {
    while (last < hashed.size() && hashed[last].first == hashed[first].first) ++last;
    if (last - first == 1) continue;
    std::map<std::string, std::vector<std::size_t>> by_id;
    for (std::size_t i = first; i < last; ++i) {
      by_id[clips[hashed[i].second].id].push_back(hashed[i].second);
    }
    for (auto& [id, group] : by_id) {
      if (group.size() > 1) visit(std::span(group));
    }
  }
}

/// The length of the folder whose name, and all above it, are no part of any id: the input's own
/// if it holds all the audio, or else the deepest that does.
std::size_t root_length(const std::vector<Clip>& clips, const std::filesystem::path& origin) {
  namespace fs = std::filesystem;
  std::string shared = fs::path(clips[0].path).lexically_normal();
  for (const Clip& clip : clips) {
    if (clip.path.starts_with(shared)) continue;
    const std::string path = fs::path(clip.path).lexically_normal();
    shared.erase(std::ranges::mismatch(shared, path).in1, shared.end());
  }
  const fs::path input = fs::absolute(origin);
  const std::string folder =
      ((fs::is_directory(input) ? input : input.parent_path()) / "").lexically_normal();
  return shared.starts_with(folder) ? folder.size() : shared.rfind('/') + 1;
}

/// Gives clips of one stem the fewest parent folders that tell their files apart.
void tell_apart(std::vector<Clip>& clips, std::span<std::size_t> group, std::size_t root) {
  std::vector<std::string> paths;
  std::size_t deepest = 0;
  for (const std::size_t index : group) {
    paths.push_back(
        std::filesystem::path(clips[index].path).lexically_normal().string().substr(root));
    deepest = std::max<std::size_t>(deepest, std::ranges::count(paths.back(), '/'));
  }
  for (const bool with_extension : {false, true}) {
    for (std::size_t parents = 0; parents <= deepest; ++parents) {
      std::vector<std::string> names;
      for (std::size_t i = 0; i < group.size(); ++i) {
        names.push_back(name_from_path(clips[group[i]], paths[i], parents, with_extension));
      }
      std::vector<std::string_view> sorted(names.begin(), names.end());
      std::ranges::sort(sorted);
      if (std::ranges::adjacent_find(sorted) != sorted.end()) continue;
      for (std::size_t i = 0; i < group.size(); ++i) clips[group[i]].id = std::move(names[i]);
      return;
    }
  }
}

}  // namespace

void assign_ids(std::vector<Clip>& clips, const std::filesystem::path& origin) {
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < clips.size(); ++i) {
    if (!clips[i].id.empty()) continue;
    clips[i].id = name_from_path(clips[i], clips[i].path, 0, false);
    if (clips[i].id.empty()) {
      fail("{}: the audio of clip {} is '{:.200}', which names no file", origin.string(), i + 1,
           clips[i].path);
    }
    indices.push_back(i);
  }
  std::optional<std::size_t> root;
  for_each_shared_id(clips, indices, [&](std::span<std::size_t> group) {
    if (!root) root = root_length(clips, origin);
    tell_apart(clips, group, *root);
  });

  indices.resize(clips.size());
  std::iota(indices.begin(), indices.end(), 0);
  for_each_shared_id(clips, indices, [&](std::span<std::size_t> group) {
    fail(
        "{}: clips {} and {} both have the id '{}'; name the column that tells them apart with "
        "{}, or pass {} to name them by their files",
        origin.string(), group[0] + 1, group[1] + 1, clips[group[0]].id,
        column_option("id", "NAME"), column_option("id"));
  });
}

}  // namespace badline::detail
