#include "corpus/fingerprint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <memory>
#include <vector>

#include "badline/random.hpp"
#include "base/parallel.hpp"

namespace badline::detail {

Fingerprint& Fingerprint::add(std::string_view text) {
  hash_ = derive_seed(hash_, text);
  return *this;
}

Fingerprint& Fingerprint::add_samples(std::span<const float> samples, int sample_rate) {
  hash_ = derive_seed(hash_, sample_rate);
  return add({reinterpret_cast<const char*>(samples.data()), samples.size_bytes()});
}

Fingerprint& Fingerprint::add_file(const std::filesystem::path& path) {
  std::error_code unknown;
  if (!std::filesystem::is_regular_file(path, unknown)) return *this;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  if (!file) return *this;
  char block[1 << 16];
  while (const std::size_t count = std::fread(block, 1, sizeof block, file.get())) {
    add({block, count});
  }
  return *this;
}

Fingerprint& Fingerprint::add_folder(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files(std::filesystem::recursive_directory_iterator(folder),
                                           {});
  std::ranges::sort(files);
  for (const auto& file : files) add(file.lexically_relative(folder).string()).add_file(file);
  return *this;
}

std::string Fingerprint::hex() const { return fmt::format("{:016x}", hash_); }

std::string fingerprint_of_clips(std::span<const Clip> clips, int threads) {
  // Many clips can be parts of one long file, which is read once.
  std::map<std::string_view, std::string> files;
  std::vector<std::pair<const std::string_view, std::string>*> unread;
  std::map<std::string_view, const Clip*> by_id;
  for (const Clip& clip : clips) {
    by_id[clip.id] = &clip;
    if (const auto [file, is_new] = files.try_emplace(clip.path); is_new) unread.push_back(&*file);
  }
  parallel_for(unread.size(), threads, [&](std::size_t i) {
    unread[i]->second = Fingerprint().add_file(unread[i]->first).hex();
  });
  Fingerprint all;
  for (const auto& [id, clip] : by_id) {
    all.add(id).add(clip->speaker).add(files[clip->path]);
    const auto& [offset_s, duration_s, channel] = clip->segment;
    all.add(fmt::format("{} {} {}", offset_s, duration_s.value_or(-1), channel.value_or(-1)));
    if (clip->source != AudioSource::file) all.add(clip->path);
  }
  return all.hex();
}

}  // namespace badline::detail
