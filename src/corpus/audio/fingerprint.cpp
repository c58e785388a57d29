#include "audio/fingerprint.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <unordered_map>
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

std::string describe_segment(const Clip& clip) {
  const auto& [offset_s, duration_s, channel] = clip.segment;
  return fmt::format("{} {} {}", offset_s, duration_s.value_or(-1), channel.value_or(-1));
}

/// Of the file or the archive that holds it; 0 if there is none.
std::uintmax_t stored_size(const std::string& path) {
  const auto member = TarPath::of(path);
  std::error_code absent;
  const std::uintmax_t size = std::filesystem::file_size(member ? member->archive : path, absent);
  return absent ? 0 : size;
}

/// Adds the whole file if it is within `budget` bytes, and otherwise parts from across it.
void add_spots(Fingerprint& fingerprint, const std::string& path, std::size_t budget) try {
  constexpr std::size_t spots = 4;
  const StoredBytes bytes = open_file_or_member(path);
  const std::size_t stride = bytes.size / spots + 1;
  for (std::size_t at = 0; at < bytes.size; at += stride) {
    fingerprint.add(bytes.read(at, std::min(stride, budget / spots)));
  }
} catch (const AudioError&) {
  fingerprint.add("unreadable");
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
  namespace fs = std::filesystem;
  std::vector<fs::path> files;
  std::vector<fs::path> above{fs::canonical(folder)};
  constexpr auto options = fs::directory_options::follow_directory_symlink |
                           fs::directory_options::skip_permission_denied;
  for (fs::recursive_directory_iterator walk(folder, options), end; walk != end; ++walk) {
    files.push_back(*walk);
    if (std::error_code unknown; !walk->is_directory(unknown)) continue;
    // A link back to a folder that is being walked would never end.
    above.resize(walk.depth() + 1);
    above.push_back(fs::canonical(*walk));
    if (std::ranges::count(above, above.back()) > 1) walk.disable_recursion_pending();
  }
  std::ranges::sort(files);
  for (const auto& file : files) add(file.lexically_relative(folder).string()).add_file(file);
  return *this;
}

std::string Fingerprint::hex() const { return fmt::format("{:016x}", hash_); }

Fingerprint& Fingerprint::add_parts(std::span<const Clip> clips) {
  for (const Clip& clip : clips) add(clip.speaker).add(describe_segment(clip));
  return *this;
}

std::vector<std::uint64_t> contents_of(std::span<const Clip* const> clips, int threads) {
  // Many clips can be parts of one long file, which is read once.
  std::unordered_map<std::string_view, std::size_t> first;
  for (std::size_t i = 0; i < clips.size(); ++i) first.try_emplace(clips[i]->path, i);
  std::vector<std::uint64_t> contents(clips.size());
  parallel_for(clips.size(), threads, [&](std::size_t i) {
    if (first.at(clips[i]->path) != i) return;
    Fingerprint content;
    if (clips[i]->source != AudioSource::file) content.add(clips[i]->path);
    for (const std::string& file : files_behind(*clips[i])) content.add_file(file);
    contents[i] = content.value();
  });
  for (std::size_t i = 0; i < clips.size(); ++i) contents[i] = contents[first.at(clips[i]->path)];
  return contents;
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

std::string fingerprint_of_bank(const Bank& bank) {
  if (clips_of(bank).size() == bank.size()) return fingerprint_of_ids(clips_of(bank));
  Fingerprint all;
  for (std::size_t i = 0; i < bank.size(); ++i) {
    const auto [first, frames, sample_rate, channels] = bank.source()->extent(i);
    all.add(bank.id(i)).add_samples(bank.source()->read(i, first, frames, {}), sample_rate);
  }
  return all.hex();
}

std::string fingerprint_of_clips(std::span<const Clip> clips, int threads) {
  std::vector<const Clip*> by_id;
  for (const Clip& clip : clips) by_id.push_back(&clip);
  std::ranges::sort(by_id, {}, &Clip::id);
  const std::vector<std::uint64_t> contents = contents_of(by_id, threads);
  Fingerprint all;
  for (std::size_t i = 0; i < by_id.size(); ++i) {
    const Clip& clip = *by_id[i];
    all.add(clip.id).add(clip.speaker).add(fmt::format("{:016x}", contents[i]));
    all.add(describe_segment(clip));
  }
  return all.hex();
}

std::string spot_check_of_clips(std::span<const Clip> clips, int threads) {
  constexpr std::size_t most_bytes = std::size_t{64} << 20;
  constexpr std::size_t most_files = 1024;
  const std::size_t stride = clips.size() / most_files + 1;
  std::vector<Fingerprint> each(clips.size());
  parallel_for(clips.size(), threads, [&](std::size_t i) {
    const Clip& clip = clips[i];
    each[i].add(clip.id).add(clip.speaker).add(describe_segment(clip));
    const std::vector<std::string> files = files_behind(clip);
    for (const std::string& file : files) {
      const std::uintmax_t size = stored_size(file);
      if (size == 0) continue;
      each[i].add(std::to_string(size));
      const std::size_t read_clips = (clips.size() + stride - 1) / stride;
      if (i % stride == 0) add_spots(each[i], file, most_bytes / read_clips / files.size());
    }
  });
  Fingerprint all;
  for (const Fingerprint& clip : each) all.add(clip.hex());
  return all.hex();
}

std::string stamp_of_clips(std::span<const Clip> clips) {
  Fingerprint all;
  for (const Clip& clip : clips) {
    all.add(clip.id).add(clip.speaker).add(describe_segment(clip)).add(clip.fields().to_json());
    all.add(std::to_string(stamp_of(clip)));
  }
  return all.hex();
}

}  // namespace badline::detail
