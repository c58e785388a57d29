#include "audio/fingerprint.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <vector>

#include "audio/open_audio.hpp"
#include "badline/random.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "storage/tar.hpp"

namespace badline::detail {

namespace {

std::vector<std::string> files_behind(const Clip& clip) {
  if (clip.source == AudioSource::file) return {clip.path};
  std::vector<std::string> words(1);
  for (const char letter : clip.path) {
    if (std::string_view(" \t|<>'\"=;").find(letter) == std::string_view::npos) {
      words.back() += letter;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

}  // namespace

Fingerprint& Fingerprint::add(std::string_view text) {
  hash_ = derive_seed(hash_, text);
  return *this;
}

Fingerprint& Fingerprint::add_samples(std::span<const float> samples, int sample_rate) {
  hash_ = derive_seed(hash_, sample_rate);
  return add({reinterpret_cast<const char*>(samples.data()), samples.size_bytes()});
}

Fingerprint& Fingerprint::add_file(const std::filesystem::path& path) try {
  const StoredBytes bytes = open_file_or_member(path);
  char block[1 << 16];
  for (std::size_t at = 0; at < bytes.size; at += sizeof block) {
    add({block, bytes.read(at, block, sizeof block)});
  }
  return *this;
} catch (const AudioError&) {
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

std::uint64_t content_of(const Clip& clip) {
  Fingerprint content;
  if (clip.source != AudioSource::file) content.add(clip.path);
  for (const std::string& file : files_behind(clip)) content.add_file(file);
  return content.value();
}

std::uint64_t stamp_of(const Clip& clip) {
  Fingerprint stamp;
  if (clip.source != AudioSource::file) stamp.add(clip.path);
  for (const std::string& file : files_behind(clip)) {
    const auto member = TarPath::of(file);
    struct stat status {};
    if (::stat((member ? member->archive : file).c_str(), &status) != 0) continue;
    stamp.add(fmt::format("{} {} {} {}.{}", file, status.st_ino, status.st_size,
                          status.st_ctim.tv_sec, status.st_ctim.tv_nsec));
  }
  return stamp.value();
}

std::string fingerprint_of_ids(std::span<const Clip> clips) {
  Fingerprint all;
  for (const Clip& clip : clips) all.add(clip.id);
  return all.hex();
}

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
