#include "augment/protect_inputs.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/fail.hpp"

namespace badline::detail {
namespace {
namespace fs = std::filesystem;

bool lies_in(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

std::vector<Bank> banks_of(std::span<const Graph> graphs) {
  std::vector<Bank> banks;
  for (const Graph& graph : graphs) {
    banks.insert(banks.end(),
                 {graph.options().noise, graph.options().speech, graph.options().rirs});
  }
  return banks;
}

}  // namespace

void refuse_to_overwrite(const fs::path& target, std::span<const Clip> clips) {
  std::error_code error;
  const fs::path real_target = fs::canonical(target, error);
  if (error) return;  // What does not exist holds no input.
  const bool is_folder = fs::is_directory(real_target);
  std::unordered_set<std::string> folders_seen;
  for (const Clip& clip : clips) {
    if (clip.source != AudioSource::file) continue;
    const fs::path path = fs::absolute(clip.path);
    // Resolving a path costs a call for each part of it, so that is done once for each folder.
    const bool folder_decides = is_folder || path.filename() != real_target.filename();
    const bool is_link = fs::is_symlink(path, error);
    if (!is_link && folder_decides && !folders_seen.insert(path.parent_path()).second) continue;
    if (lies_in(fs::weakly_canonical(path, error), real_target) ||
        lies_in(fs::weakly_canonical(path.parent_path(), error), real_target)) {
      fail("writing {} could overwrite the input {}; choose another output", target.string(),
           clip.path);
    }
  }
}

void protect_audio(const fs::path& target, std::span<const Graph> graphs,
                   std::span<const Clip> clips) {
  refuse_to_overwrite(target, clips);
  for (const Bank& bank : banks_of(graphs)) refuse_to_overwrite(target, clips_of(bank));
}

void protect_manifests(const fs::path& target, std::span<const Graph> graphs,
                       const fs::path& input) {
  const auto protect = [&](const fs::path& source) {
    if (!source.empty()) refuse_to_overwrite(target, {{Clip{.path = source}}});
  };
  protect(input);
  for (const Bank& bank : banks_of(graphs)) std::ranges::for_each(paths_of(bank), protect);
}

}  // namespace badline::detail
