#include <algorithm>
#include <set>

#include "corpus/audio_file.hpp"
#include "corpus/layouts/readers.hpp"
#include "corpus/tar.hpp"

namespace badline::detail {
namespace {
namespace fs = std::filesystem;

/// The manifest that by its name describes the whole of a folder, or an empty path.
fs::path own_manifest(const fs::path& folder, const RowReader& rows) {
  const auto has = [&](const char* name) { return fs::exists(folder / name); };
  for (const char* name : {"tarred_audio_manifest.json", "tarred_audio_manifest.jsonl"}) {
    if (has(name)) return folder / name;
  }
  // Hugging Face's. Collections of sounds use these names for other tables too.
  for (const char* name : {"metadata.jsonl", "metadata.csv"}) {
    if (!has(name)) continue;
    const ManifestFile file(folder / name);
    const auto names_audio = [&](const auto& entry) { return rows.names_audio(entry.first); };
    if (file.is_json() ? std::ranges::any_of(file.first_json_row().map(), names_audio)
                       : has_table_header(file, rows)) {
      return folder / name;
    }
  }
  return {};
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

 private:
  void search(const fs::path& folder, bool is_top) {
    const auto [place, is_new] = closed_.insert(fs::canonical(folder));
    if (!is_new) return;
    if (const fs::path manifest = own_manifest(folder, rows_); !manifest.empty()) {
      std::ranges::move(read_manifest(manifest, rows_), std::back_inserter(clips));
    } else {
      search_entries(folder, is_top);
    }
    closed_.erase(place);
  }

  void search_entries(const fs::path& folder, bool is_top) {
    std::vector<fs::directory_entry> entries(fs::directory_iterator(folder), {});
    std::ranges::sort(
        entries, {}, [](const auto& e) -> const auto& { return e.path().native(); });
    const std::size_t first = clips.size();
    std::vector<fs::path> transcripts;
    for (const fs::directory_entry& entry : entries) {
      const std::string name = entry.path().filename();
      if (name.starts_with('.')) continue;
      if (std::error_code broken_link; entry.is_directory(broken_link)) {
        search(entry.path(), false);
      } else if (is_audio_file(name)) {
        clips.push_back({.path = entry.path()});
      } else if (is_tar_file(name)) {
        shards.push_back(entry.path());
      } else if (name.ends_with(".trans.txt")) {
        transcripts.push_back(entry.path());
      } else if (is_top && (name.find(".json") != name.npos || name.ends_with("sv"))) {
        manifests.push_back(name);
      }
    }
    for (const fs::path& transcript : transcripts) {
      label_librispeech(transcript, std::span(clips).subspan(first), rows_);
    }
  }

  const RowReader& rows_;
  /// The real paths not to enter: the excluded folder, and the folders being searched, to which a
  /// link may lead back.
  std::set<fs::path> closed_;
};

/// A folder with no audio stands for its one manifest. Lhotse's recordings only serve the others.
fs::path lone_manifest(const fs::path& folder, std::vector<std::string> names) {
  for (const char* kind : {"cuts", "supervisions"}) {
    const auto differs = [&](const std::string& name) { return name.find(kind) == name.npos; };
    if (!std::ranges::all_of(names, differs)) std::erase_if(names, differs);
  }
  if (names.size() == 1) return folder / names[0];
  names.resize(std::min<std::size_t>(names.size(), 20));
  fail("{}: it holds several manifests; name one of: {}", folder.string(), join(names));
}

}  // namespace

std::vector<Clip> read_folder(const fs::path& folder, const RowReader& rows) {
  const auto has = [&](const char* name) { return fs::exists(folder / name); };
  if (has("wav.scp")) return read_kaldi(folder, rows);
  if (has("clips") && has("validated.tsv")) return read_manifest(folder / "validated.tsv", rows);
  if (has(".badline/job.json") && has("manifest.jsonl")) {
    std::error_code absent;
    const bool is_being_written = fs::equivalent(folder, rows.options().exclude, absent);
    if (!is_being_written) return read_manifest(folder / "manifest.jsonl", rows);
  }
  FolderSearch found(fs::absolute(folder), rows);
  // An archive beside loose audio is taken for the download that the audio came from.
  if (!found.clips.empty()) return std::move(found.clips);
  if (!found.shards.empty()) return read_webdataset(found.shards, rows);
  if (found.manifests.empty()) return {};
  return read_manifest(lone_manifest(folder, std::move(found.manifests)), rows);
}

}  // namespace badline::detail
