#include "augment/output_folder.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include "audio/fingerprint.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "clips/origin.hpp"

namespace badline::detail {
namespace {
namespace fs = std::filesystem;

constexpr const char* parts_key = "speaker or segment";

std::string read_if_there(const fs::path& path) { return fs::exists(path) ? read_file(path) : ""; }

std::set<std::string> lines_of(const fs::path& path) {
  std::set<std::string> lines;
  const std::string text = read_if_there(path);
  for (const Line& line : nonblank_lines(text)) lines.emplace(line.text);
  return lines;
}

void write_to_disk(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit_to_disk();
}

/// Version 1 stored a recipe's paths as they were written.
bool is_same_recipe(const Value& stored, const Value& definition) try {
  return Recipe(stored).definition() == definition;
} catch (const UsageError&) {
  return false;
}

/// The file that a row of a run's manifest lists. Nothing for a line that someone has put there.
std::string written_file_of(std::string_view line) try {
  const Value row = Value::from_json(line);
  return row.find("trace") || row.find("sources") ? row.at("audio_filepath").string() : "";
} catch (const UsageError&) {
  return "";
}

}  // namespace

OutputFolder::OutputFolder(fs::path folder, FolderJob job, Shard shard, bool overwrite)
    : folder_(std::move(folder)),
      state_(folder_ / ".badline"),
      job_(std::move(job)),
      shard_(shard) {
  job_.settings[parts_key] = job_.sources.parts();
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
    claim(overwrite);
    make_folder(audio);
    if (job_.clean) make_folder(folder_ / clean_folder);
    note_passes();
  } catch (const fs::filesystem_error& error) {
    fail<IoError>("cannot use {}: {}", error.path1().string(), error.code().message());
  }
}

std::string OutputFolder::audio_file(std::string_view id, AudioFormat format) {
  return fmt::format("{}/{}.{}", audio_folder, file_name_for(id),
                     format == AudioFormat::flac ? "flac" : "wav");
}

std::string OutputFolder::clean_file(const fs::path& audio_file) {
  return clean_folder / audio_file.filename();
}

std::vector<std::string> OutputFolder::own_files() const {
  std::vector<std::string> files = job_.files;
  if (job_.clean) std::ranges::transform(job_.files, std::back_inserter(files), clean_file);
  return files;
}

void OutputFolder::claim(bool overwrite) {
  const fs::path job_file = state_ / "job.json";
  const bool is_new = !fs::exists(job_file);
  const Value earlier = is_new ? job_.settings : Value::from_json(read_text(job_file));
  const std::vector<std::string> changed = differences(earlier);

  const bool alone = in_use_.emplace(state_ / "use.lock").try_lock(FileLock::Mode::exclusive);
  const bool shard_is_free =
      shard_in_use_.emplace(shard_file(shard_.index, "lock")).try_lock(FileLock::Mode::exclusive);
  if (!shard_is_free || (!alone && !changed.empty())) {
    fail("another run is writing to {}", folder_.string());
  }
  if (!changed.empty() && !overwrite) {
    fail(
        "{} holds the output of a run with a different {}; choose another folder, or pass "
        "{} to replace it",
        folder_.string(), join(changed), option("overwrite=True", "--overwrite"));
  }
  const fs::path own_list = shard_file(shard_.index, "files");
  if (!changed.empty()) {
    const std::set<std::string> written = written_files();
    refuse_others_files(written);
    remove_output(written);
  } else if (is_new || earlier.find("version") || fs::exists(own_list)) {
    // Version 1 kept no lists, so there the job's files are its own.
    refuse_others_files(lines_of(own_list));
  }
  // Where there are no locks every shard seems alone, and must leave the others' files be.
  if (!changed.empty() || shard_.count == 1) remove_leftovers();
  if (is_new || !changed.empty()) {
    Value stored = job_.settings;
    stored["version"] = 2;
    write_to_disk(job_file, stored.to_json(1) + "\n");
  }
  list_own_files();
  in_use_->lock(FileLock::Mode::shared);
}

void OutputFolder::list_own_files() const {
  write_to_disk(shard_file(shard_.index, "files"), join(own_files(), "\n") + "\n");
}

std::vector<std::string> OutputFolder::differences(const Value& earlier) {
  std::vector<std::string> changed;
  for (const auto& [key, value] : job_.settings.map()) {
    const Value* old = earlier.find(key);
    // These are newer than the folder.
    if (!old && (value == Value(false) || key == parts_key)) continue;
    if (!old || (*old != value && !is_same_recipe(*old, value))) changed.push_back(key);
  }
  std::string record;
  for (const fs::path& file : state_files(".sources")) record += read_file(file);
  Sources::Changes sources = job_.sources.check(record);
  const std::span<const Clip> inputs = job_.sources.own_inputs();
  const fs::path manifest = folder_ / manifest_name;
  const bool has_output = shard_.count == 1 && fs::exists(manifest) && !fs::is_empty(manifest);
  if (has_output && !inputs.empty() && std::ranges::none_of(inputs, stamp_of))
    sources.away = inputs[0].path;
  if (!sources.away.empty()) {
    fail("{} is not there, so the output in {} is left as it is", sources.away, folder_.string());
  }
  if (!sources.changed.empty()) changed.push_back("recording in " + sources.changed);
  return changed;
}

std::set<std::string> OutputFolder::written_files() const {
  std::set<std::string> files;
  for (const fs::path& list : state_files(".files")) files.merge(lines_of(list));
  if (Value::from_json(read_text(state_ / "job.json")).find("version")) return files;
  const std::string rows = read_if_there(folder_ / manifest_name);
  for (const Line& line : nonblank_lines(rows)) files.insert(written_file_of(line.text));
  return files;
}

void OutputFolder::refuse_others_files(const std::set<std::string>& written) const {
  for (const std::string& file : own_files()) {
    if (written.contains(file) || !fs::exists(fs::symlink_status(folder_ / file))) continue;
    fail(
        "{} is there, and no run that badline has a record of wrote it; move it, or choose another "
        "output",
        (folder_ / file).string());
  }
}

void OutputFolder::remove_output(const std::set<std::string>& written) const {
  // One list takes the manifest's place, so that a kill from here on leaves nothing unaccounted
  // for.
  write_to_disk(state_ / "replaced.files", join({written.begin(), written.end()}, "\n"));
  const auto remove_all = [&](const char* extension) {
    for (const fs::path& file : state_files(extension)) fs::remove(file);
  };
  fs::remove(folder_ / manifest_name);
  remove_listings();
  remove_all(".jsonl");
  sync_folder(folder_, true);
  for (const std::string& file : written) {
    const fs::path parent = fs::path(file).parent_path();
    if (parent == audio_folder || parent == clean_folder) fs::remove(folder_ / file);
  }
  for (const char* extension : {".sources", ".files"}) remove_all(extension);
  fs::remove(folder_ / passes_file);
}

void OutputFolder::remove_leftovers() const {
  for (const fs::path& folder : {folder_, state_, folder_ / audio_folder, folder_ / clean_folder}) {
    if (!fs::exists(folder)) continue;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      if (AtomicFile::is_leftover(entry.path())) fs::remove(entry.path());
    }
  }
}

void OutputFolder::note_passes() const {
  const std::span<const Clip> inputs = job_.sources.own_inputs();
  const std::uint64_t earlier = inputs.empty() ? 0 : origin_of(inputs[0]).passes;
  if (earlier > 0) write_file(folder_ / passes_file, std::to_string(earlier + 1));
}

std::string OutputFolder::settle_rows(std::vector<std::string> rows) {
  std::string made;
  for (std::string& row : rows) made += std::exchange(row, {});
  const std::vector<Line> lines = nonblank_lines(made);
  for (const Line& line : lines) job_.sources.note_drawn(Value::from_json(line.text));
  if (lines.size() == job_.files.size()) return made;

  const std::string earlier = read_if_there(own_rows());
  std::map<std::string, std::string_view> row_of;
  for (const Line& line : nonblank_lines(earlier)) row_of[written_file_of(line.text)] = line.text;
  for (const Line& line : lines) row_of[written_file_of(line.text)] = line.text;
  std::string settled;
  std::erase_if(job_.files, [&](const std::string& file) {
    std::error_code absent;
    const auto row = row_of.find(file);
    if (row != row_of.end() && fs::exists(folder_ / file, absent)) {
      (settled += row->second) += '\n';
      return false;
    }
    fs::remove(folder_ / file, absent);  // A copy that was written before its clip failed.
    if (job_.clean) fs::remove(folder_ / clean_file(file), absent);
    return true;
  });
  list_own_files();  // What someone puts under a failed clip's name is theirs.
  return settled;
}

std::size_t OutputFolder::publish(std::vector<std::string> rows,
                                  std::span<const ClipFailure> failures, ManifestFormat also,
                                  int threads) {
  const bool whole = shard_.count == 1;
  if (whole) remove_leftovers();  // What workers that were killed during this run left.
  AtomicFile file(own_rows());
  file.write(settle_rows(std::move(rows)));
  const fs::path record = shard_file(shard_.index, "sources");
  write_file(record, job_.sources.record(read_if_there(record), failures));
  sync_folder(folder_ / audio_folder, true);
  if (job_.clean) sync_folder(folder_ / clean_folder, true);
  FileLock turn(state_ / "turn.lock");
  turn.lock(FileLock::Mode::exclusive);
  remove_listings();
  file.commit_to_disk();
  const std::size_t merged = whole ? 1 : merge_shards();
  if (also != ManifestFormat::nemo && merged == shard_.count) write_listing(also, threads);
  return merged;
}

std::vector<fs::path> OutputFolder::state_files(const char* extension) const {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(state_)) {
    if (entry.path().extension() == extension) files.push_back(entry.path());
  }
  return files;
}

fs::path OutputFolder::listing(const fs::path& folder, ManifestFormat format) {
  return folder / (format == ManifestFormat::kaldi ? "kaldi" : "cuts.jsonl.gz");
}

bool OutputFolder::wrote_listing(const fs::path& folder, ManifestFormat format) {
  return fs::exists(listing(folder / ".badline", format));
}

void OutputFolder::write_listing(ManifestFormat format, int threads) const {
  if (fs::is_empty(folder_ / manifest_name)) return;
  write_file(listing(state_, format), "");
  write_manifest(read_clips(folder_ / manifest_name, {.threads = threads}),
                 listing(folder_, format), {.format = format, .threads = threads});
}

void OutputFolder::remove_listings() const {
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
  manifest.commit_to_disk();
  return merged;
}

fs::path OutputFolder::own_rows() const {
  return shard_.count == 1 ? folder_ / manifest_name : shard_file(shard_.index, "jsonl");
}

fs::path OutputFolder::shard_file(std::size_t index, const char* extension) const {
  return state_ / fmt::format("shard-{}.{}", index, extension);
}

}  // namespace badline::detail
