#include <algorithm>

#include "read/readers.hpp"
#include "storage/tar.hpp"

namespace badline::detail {
namespace {
namespace fs = std::filesystem;

bool has_relative_path(const Clip& clip) {
  return clip.source == AudioSource::file && !clip.path.starts_with('/');
}

bool audio_exists(const std::string& path) {
  std::error_code absent;
  return fs::exists(path, absent) || TarPath::of(path);
}

/// Takes Windows's separators for what they are, unless a file really has such a name.
std::string path_under(const std::string& root, const std::string& relative) {
  std::string path;
  path.reserve(root.size() + relative.size());
  path.append(root).append(relative, relative.starts_with("./") ? 2 : 0);
  if (relative.find('\\') != std::string::npos && !audio_exists(path)) {
    std::replace(path.begin() + std::ssize(root), path.end(), '\\', '/');
  }
  return path;
}

/// The first few in alphabetical order, so that the order of the rows does not matter.
std::vector<std::string> some_relative_paths(std::span<const Clip> clips) {
  constexpr std::size_t wanted = 32;
  std::vector<std::string> paths;
  for (const Clip& clip : clips) {
    if (!has_relative_path(clip) || (paths.size() == wanted && clip.path >= paths.back())) continue;
    const auto place = std::ranges::lower_bound(paths, clip.path);
    if (place == paths.end() || *place != clip.path) paths.insert(place, clip.path);
    if (paths.size() > wanted) paths.pop_back();
  }
  return paths;
}

std::string find_audio_root(std::span<const Clip> clips, const fs::path& manifest,
                            const fs::path& layout_folder) {
  const std::vector<std::string> some = some_relative_paths(clips);
  const fs::path beside = fs::absolute(manifest).parent_path();
  const auto holds_some = [&](const fs::path& root) {
    return std::ranges::any_of(
        some, [&](const std::string& path) { return audio_exists(path_under(root / "", path)); });
  };
  const fs::path own = (layout_folder.empty() ? beside : beside / layout_folder) / "";
  std::error_code absent;
  if (some.empty() || holds_some(own) || fs::exists(beside / ".badline", absent)) return own;
  if (holds_some(beside)) return beside / "";
  std::string working = fs::current_path() / "";
  if (!holds_some(working)) return own;
  for (const Clip& clip : clips) {
    if (!has_relative_path(clip) || (audio_exists(path_under(working, clip.path)) &&
                                     !audio_exists(path_under(own, clip.path)))) {
      continue;
    }
    fail(
        "{}: some of its audio is in the working folder, but '{:.200}' is not, or is beside the "
        "manifest too. Pass {} with the folder that its paths start from",
        manifest.string(), clip.path, option("audio_root"));
  }
  return working;
}

}  // namespace

void resolve_paths(std::span<Clip> clips, const fs::path& manifest, const ReadOptions& options,
                   const fs::path& layout_folder) {
  const std::string root = options.audio_root.empty()
                               ? find_audio_root(clips, manifest, layout_folder)
                               : (fs::absolute(options.audio_root) / "").string();
  parallel_batches(clips.size(), options.threads, [&](std::size_t i) {
    if (has_relative_path(clips[i])) clips[i].path = path_under(root, clips[i].path);
  });
}

}  // namespace badline::detail
