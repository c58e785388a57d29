#include "augment/output_folder.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/fail.hpp"
#include "corpus/audio_file.hpp"

namespace badline::detail {
namespace {
namespace fs = std::filesystem;

bool lies_in(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

std::vector<std::string> differing_keys(const Value& job, const Value& earlier) {
  std::vector<std::string> keys;
  for (const auto& [key, value] : job.map()) {
    const Value* old = earlier.find(key);
    if (!old || *old != value) keys.push_back(key);
  }
  return keys;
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

OutputFolder::OutputFolder(fs::path folder, const Value& job, Shard shard, bool overwrite)
    : folder_(std::move(folder)), state_(folder_ / ".badline"), shard_(shard) {
  try {
    const fs::path audio = folder_ / audio_folder;
    // The job file is looked for last, because a shard that starts beside this one writes it first.
    if ((fs::exists(folder_ / manifest_name) || (fs::exists(audio) && !fs::is_empty(audio))) &&
        !fs::exists(state_ / "job.json")) {
      fail("{} has a {} or an {} folder that badline did not write; choose another output",
           folder_.string(), manifest_name, audio_folder);
    }
    make_folder(state_);
    FileLock turn(state_ / "turn.lock");
    turn.lock(FileLock::Mode::exclusive);
    claim(job, overwrite);
    make_folder(audio);
    // Until this run ends, the audio of its shard is not what an older manifest describes.
    fs::remove(shard_file(shard_.index, "jsonl"));
    remove_manifests();
  } catch (const fs::filesystem_error& error) {
    fail("cannot use {}: {}", error.path1().string(), error.code().message());
  }
}

void OutputFolder::claim(const Value& job, bool overwrite) {
  const fs::path job_file = state_ / "job.json";
  const bool is_new = !fs::exists(job_file);
  const std::vector<std::string> changed =
      is_new ? std::vector<std::string>()
             : differing_keys(job, Value::from_json(read_text(job_file)));

  const bool alone = in_use_.emplace(state_ / "use.lock").try_lock(FileLock::Mode::exclusive);
  const bool shard_is_free =
      shard_in_use_.emplace(shard_file(shard_.index, "lock")).try_lock(FileLock::Mode::exclusive);
  if (!shard_is_free || (!alone && !changed.empty())) {
    fail("another run is writing to {}", folder_.string());
  }
  if (!changed.empty() && !overwrite) {
    fail(
        "{} holds the output of a run with a different {}; choose another folder, or pass "
        "--overwrite to replace it",
        folder_.string(), join(changed));
  }
  // Where there are no locks every shard seems alone, and must leave the others' files be.
  if (!changed.empty() || shard_.count == 1) remove_files(changed.empty());
  if (is_new || !changed.empty()) write_file(job_file, job.to_json(1) + "\n");
  in_use_->lock(FileLock::Mode::shared);
}

void OutputFolder::remove_files(bool leftovers_only) const {
  if (!leftovers_only) remove_manifests();
  for (const fs::path& folder : {folder_, state_, folder_ / audio_folder}) {
    if (!fs::exists(folder)) continue;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const fs::path& path = entry.path();
      const bool is_output = folder == state_ ? path.extension() == ".jsonl"
                                              : folder != folder_ && is_audio_file(path);
      if (AtomicFile::is_leftover(path) || (is_output && !leftovers_only)) fs::remove(path);
    }
  }
}

std::size_t OutputFolder::publish(std::span<const std::string> rows, ManifestFormat also) {
  const bool whole = shard_.count == 1;
  if (whole) remove_files(true);  // What workers that were killed during this run left.
  AtomicFile file(whole ? folder_ / manifest_name : shard_file(shard_.index, "jsonl"));
  std::string pending;
  for (const std::string& row : rows) {
    pending += row;
    if (pending.size() > 1 << 20) file.write(std::exchange(pending, {}));
  }
  file.write(pending);
  file.commit();
  FileLock turn(state_ / "turn.lock");
  turn.lock(FileLock::Mode::exclusive);
  const std::size_t merged = whole ? 1 : merge_shards();
  if (also != ManifestFormat::nemo && merged == shard_.count) write_listing(also);
  return merged;
}

fs::path OutputFolder::listing(const fs::path& folder, ManifestFormat format) {
  return folder / (format == ManifestFormat::kaldi ? "kaldi" : "cuts.jsonl.gz");
}

bool OutputFolder::wrote_listing(const fs::path& folder, ManifestFormat format) {
  return fs::exists(listing(folder / ".badline", format));
}

void OutputFolder::write_listing(ManifestFormat format) const {
  if (fs::is_empty(folder_ / manifest_name)) return;
  write_file(listing(state_, format), "");
  write_manifest(read_clips(folder_ / manifest_name), listing(folder_, format), {.format = format});
}

void OutputFolder::remove_manifests() const {
  fs::remove(folder_ / manifest_name);
  for (const ManifestFormat format : {ManifestFormat::kaldi, ManifestFormat::lhotse}) {
    if (!wrote_listing(folder_, format)) continue;
    const fs::path path = listing(folder_, format);
    fs::remove(format == ManifestFormat::kaldi ? path / "wav.scp" : path);
    fs::remove(listing(state_, format));
  }
}

std::size_t OutputFolder::merge_shards() const {
  AtomicFile manifest(folder_ / manifest_name);
  std::size_t merged = 0;
  for (std::size_t index = 0; index < shard_.count; ++index) {
    if (!fs::exists(shard_file(index, "jsonl"))) continue;
    manifest.write(read_file(shard_file(index, "jsonl")));
    ++merged;
  }
  manifest.commit();
  return merged;
}

fs::path OutputFolder::shard_file(std::size_t index, const char* extension) const {
  return state_ / fmt::format("shard-{}.{}", index, extension);
}

}  // namespace badline::detail
