#include <algorithm>
#include <set>

#include "audio/audio_file.hpp"
#include "read/readers.hpp"
#include "storage/tar.hpp"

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
    if (file.is_json() ? find_field(file.first_json_row(), rows.audio_names()) != nullptr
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
    if (const fs::path manifest = own_manifest(folder, rows_); !manifest.empty()) {
      std::ranges::move(read_manifest(manifest, rows_), std::back_inserter(clips));
    } else {
      search_entries(folder, is_top);
    }
    closed_.erase(place);
    if (!is_top && fs::exists(folder / ".badline/job.json")) {
      output_ = folder;
      output_clips_ += clips.size() - before;
    }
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
  if (own_manifest(parent, rows) == parent / file.filename()) return true;
  if (below != ".") return false;
  const FolderSearch found(parent, rows);
  return found.clips.empty() && found.shards.empty();
} catch (const fs::filesystem_error& error) {
  fail_to_read(error.path1(), error.code().value());
}

std::vector<Clip> read_folder(const fs::path& folder, const RowReader& rows) {
  if (const fs::path manifest = layout_manifest(folder, rows.options()); !manifest.empty()) {
    return read_manifest(manifest, rows);
  }
  FolderSearch found(fs::absolute(folder), rows);
  found.refuse_mixed_output();
  // An archive beside loose audio is taken for the download that the audio came from.
  if (!found.clips.empty()) return std::move(found.clips);
  if (!found.shards.empty()) return read_webdataset(found.shards, rows);
  if (found.manifests.empty()) return {};
  return read_manifest(lone_manifest(folder, std::move(found.manifests)), rows);
}

}  // namespace badline::detail
