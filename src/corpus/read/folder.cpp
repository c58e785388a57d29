#include <algorithm>
#include <set>

#include "audio/audio_file.hpp"
#include "read/readers.hpp"
#include "storage/tar.hpp"

namespace badline::detail {
namespace {
namespace fs = std::filesystem;

std::vector<fs::directory_entry> visible_entries(const fs::path& folder) {
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder), {});
  std::erase_if(entries,
                [](const auto& e) { return e.path().filename().native().starts_with('.'); });
  std::ranges::sort(
      entries, {}, [](const auto& e) -> const auto& { return e.path().native(); });
  return entries;
}

/// The manifests that by their names describe the whole of a folder.
std::vector<fs::path> own_manifests(const fs::path& folder,
                                    std::span<const fs::directory_entry> entries,
                                    const RowReader& rows) {
  const auto has = [&](const char* name) { return fs::exists(folder / name); };
  for (const char* name : {"tarred_audio_manifest.json", "tarred_audio_manifest.jsonl"}) {
    if (has(name)) return {folder / name};
  }
  // Hugging Face's. Collections of sounds use these names for other tables too.
  for (const char* name : {"metadata.jsonl", "metadata.csv"}) {
    if (!has(name)) continue;
    const ManifestFile file(folder / name);
    if (file.is_json() ? find_field(file.first_json_row(), rows.audio_names()) != nullptr
                       : has_table_header(file, rows)) {
      return {folder / name};
    }
  }
  std::vector<fs::path> tables;
  for (const fs::directory_entry& entry : entries) {
    const std::string& path = entry.path().native();
    if ((path.ends_with(".tsv") || path.ends_with(".txt")) && is_corpus_table(path, rows)) {
      tables.emplace_back(path);
    }
  }
  return tables;
}

class FolderSearch {
 public:
  std::vector<Clip> clips;
  std::vector<fs::path> shards;
  std::vector<std::string> manifests;  ///< In the top folder.

  FolderSearch(const fs::path& top, const RowReader& rows) : rows_(rows) {
    const fs::path& exclude = rows.options().exclude;
    if (fs::exists(exclude) && !fs::equivalent(exclude, top))
      closed_.insert(fs::canonical(exclude));
    search(top, true);
  }

  /// A run's output among other audio may be wanted, or may only have been put there.
  void refuse_mixed_output() const {
    if (output_clips_ == 0 || output_clips_ >= clips.size()) return;
    fail(
        "{} is badline's output, and lies among the audio that is searched. Move it out, or list "
        "the clips that you want in a manifest",
        output_.string());
  }

 private:
  void search(const fs::path& folder, bool is_top) {
    const auto [place, is_new] = closed_.insert(fs::canonical(folder));
    if (!is_new) return;
    const std::size_t before = clips.size();
    const auto entries = visible_entries(folder);
    const std::vector<fs::path> own = own_manifests(folder, entries, rows_);
    for (const fs::path& manifest : own) {
      std::ranges::move(read_manifest(manifest, rows_), std::back_inserter(clips));
    }
    if (own.empty()) search_entries(entries, is_top);
    closed_.erase(place);
    if (!is_top && fs::exists(folder / ".badline/job.json")) {
      output_ = folder;
      output_clips_ += clips.size() - before;
    }
  }

  void search_entries(std::span<const fs::directory_entry> entries, bool is_top) {
    const std::size_t first = clips.size();
    std::vector<fs::path> transcripts;
    std::vector<fs::path> labels;
    std::vector<std::size_t> loose;
    for (const fs::directory_entry& entry : entries) {
      const std::string name = entry.path().filename();
      const std::string extension = entry.path().extension();
      std::error_code broken_link;
      if (entry.is_directory(broken_link)) {
        search(entry.path(), false);
      } else if (is_audio_file(name)) {
        loose.push_back(clips.size());
        clips.push_back({.path = entry.path()});
      } else if (is_tar_file(name)) {
        shards.push_back(entry.path());
      } else if (name.ends_with(".trans.txt")) {
        transcripts.push_back(entry.path());
      } else if (may_label_a_clip(name)) {
        if (rows_.wants_text()) labels.push_back(entry.path());
      } else if (is_top && (name.find(".json") != name.npos || name.ends_with("sv") ||
                            extension == ".parquet" || extension == ".xlsx")) {
        manifests.push_back(name);
      } else if (broken_link && extension.empty() && entry.is_symlink()) {
        fail("{}: this link leads nowhere, and may be to a folder of audio; mend or remove it",
             entry.path().string());
      }
    }
    std::vector<Clip*> own(loose.size());
    std::ranges::transform(loose, own.begin(), [&](std::size_t i) { return &clips[i]; });
    label_from_files_beside(labels, own, rows_);
    for (const fs::path& transcript : transcripts) {
      label_librispeech(KeyedLines(transcript), std::span(clips).subspan(first), rows_);
    }
  }

  const RowReader& rows_;
  /// The real paths not to enter: the excluded folder, and the folders being searched, to which a
  /// link may lead back.
  std::set<fs::path> closed_;
  fs::path output_;
  std::size_t output_clips_ = 0;
};

/// A folder with no audio stands for its one manifest. Lhotse's recordings serve the supervisions
/// of the same name, and both serve the cuts.
fs::path lone_manifest(const fs::path& folder, std::vector<std::string> names) {
  const auto stem = [](const std::string& name) { return name.substr(0, name.rfind(".json")); };
  std::set<std::string> stems;
  for (const std::string& name : names) stems.insert(stem(name));
  std::erase_if(names, [&](const std::string& name) {
    const auto serves = [&](std::string_view kind, std::string_view other) {
      const std::size_t place = stem(name).rfind(kind);
      return place != name.npos && stems.contains(stem(name).replace(place, kind.size(), other));
    };
    return serves("recordings", "supervisions") || serves("recordings", "cuts") ||
           serves("supervisions", "cuts");
  });
  if (names.size() == 1) return folder / names[0];
  names.resize(std::min<std::size_t>(names.size(), 20));
  fail("{}: it holds several manifests; name one of: {}", folder.string(), join(names));
}

/// The file that a Kaldi, Common Voice or badline folder is read from, or an empty path.
fs::path layout_manifest(const fs::path& folder, const ReadOptions& options) {
  const auto has = [&](const char* name) { return fs::exists(folder / name); };
  if (has("wav.scp")) return folder / "wav.scp";
  if (has("clips") && has("validated.tsv")) return folder / "validated.tsv";
  std::error_code absent;
  const bool is_finished_output = has(".badline/job.json") && has("manifest.jsonl") &&
                                  !fs::equivalent(folder, options.exclude, absent);
  return is_finished_output ? folder / "manifest.jsonl" : fs::path();
}

}  // namespace

bool describes_folder(const fs::path& file, const fs::path& folder) try {
  if (!fs::is_regular_file(file) || !fs::is_directory(folder)) return false;
  const fs::path parent = fs::canonical(fs::absolute(file).parent_path());
  const fs::path below = parent.lexically_relative(fs::canonical(folder));
  if (*below.begin() == "..") return false;
  if (const fs::path manifest = layout_manifest(folder, {}); !manifest.empty()) {
    return fs::equivalent(file, manifest);
  }
  const RowReader rows({});
  const std::vector<fs::path> own = own_manifests(parent, visible_entries(parent), rows);
  if (std::ranges::count(own, parent / file.filename()) > 0) return true;
  if (below != ".") return false;
  const FolderSearch found(parent, rows);
  const auto is_its_archive = [&](const fs::path& shard) {
    return shar_cuts_of(shard) == parent / file.filename();
  };
  return (found.clips.empty() && found.shards.empty()) ||
         std::ranges::any_of(found.shards, is_its_archive);
} catch (const fs::filesystem_error& error) {
  fail_to_read(error.path1(), error.code().value());
}

std::vector<Clip> read_folder(const fs::path& folder, const RowReader& rows) {
  if (const fs::path manifest = layout_manifest(folder, rows.options()); !manifest.empty()) {
    return read_manifest(manifest, rows);
  }
  FolderSearch found(fs::absolute(folder), rows);
  found.refuse_mixed_output();
  std::ranges::move(read_webdataset(found.shards, rows, !found.clips.empty()),
                    std::back_inserter(found.clips));
  if (!found.clips.empty() || found.manifests.empty()) return std::move(found.clips);
  return read_manifest(lone_manifest(folder, std::move(found.manifests)), rows);
}

}  // namespace badline::detail
