#include <algorithm>
#include <set>

#include "base/fail.hpp"
#include "corpus/audio_file.hpp"
#include "corpus/readers.hpp"

namespace badline::detail {
namespace {
namespace fs = std::filesystem;

/// `closed` holds the real paths not to enter: the excluded folder, and the folders being searched,
/// to which a link may lead back.
void search_folder(const fs::path& folder, std::set<fs::path>& closed, std::vector<Clip>& clips) {
  const auto [place, is_new] = closed.insert(fs::canonical(folder));
  if (!is_new) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().filename().string().starts_with('.')) continue;
    if (std::error_code broken_link; entry.is_directory(broken_link)) {
      search_folder(entry.path(), closed, clips);
    } else if (is_audio_file(entry.path())) {
      clips.push_back({.path = entry.path().string()});
    }
  }
  closed.erase(place);
}

}  // namespace

std::vector<Clip> read_folder(const fs::path& folder, const ReadOptions& options) {
  std::vector<Clip> clips;
  try {
    std::set<fs::path> closed;
    if (fs::exists(options.exclude) && !fs::equivalent(options.exclude, folder)) {
      closed.insert(fs::canonical(options.exclude));
    }
    search_folder(fs::absolute(folder), closed, clips);
  } catch (const fs::filesystem_error& error) {
    fail("{}: {}", error.path1().string(), error.code().message());
  }
  std::ranges::sort(clips, {}, &Clip::path);
  return clips;
}

}  // namespace badline::detail
