#include <algorithm>

#include "base/marked_text.hpp"
#include "read/readers.hpp"

namespace badline::detail {
namespace {
namespace fs = std::filesystem;

/// The folder with a tarred set's audio_N.tar files: the manifest's own, or the one above it.
fs::path nemo_shard_folder(const ManifestFile& file, const ReadOptions& options) {
  const Value first = file.first_json_row();
  if (!first.find("shard_id")) return {};
  const fs::path beside = fs::absolute(file.path()).parent_path();
  for (const fs::path& folder : {options.audio_root, beside, beside / ".."}) {
    std::error_code absent;
    const fs::path shard = folder / fmt::format("audio_{}.tar", first.at("shard_id").to_text());
    if (!folder.empty() && fs::exists(shard, absent)) return fs::canonical(folder);
  }
  return {};
}

/// A file is stored once, and its further segments are listed as NAME-sub1.wav and so on.
std::string nemo_member_name(std::string name) {
  const std::size_t mark = name.rfind("-sub");
  if (mark == std::string::npos) return name;
  const std::size_t end = std::min(name.find_first_not_of("0123456789", mark + 4), name.size());
  const bool ends_stem = end == name.size() || end == name.rfind('.');
  return end > mark + 4 && ends_stem ? name.erase(mark, end - mark) : name;
}

}  // namespace

void add_text_of_filepath(Value& row, const fs::path& manifest) {
  const Value* named = row.find("text_filepath");
  if (!named || named->is_null() || row.find("text")) return;
  const std::string text =
      read_marked_text(manifest.parent_path() / named->string(), max_label_bytes);
  std::vector<std::string> lines;
  for (const Line& line : nonblank_lines(text)) lines.emplace_back(trim(line.text));
  row["text"] = join(lines, " ");
}

std::vector<Clip> read_nemo(ManifestFile& file, const RowReader& rows) {
  const std::string shards = nemo_shard_folder(file, rows.options());
  return file.map_json_rows<Clip>([&](Value& row, std::vector<Clip>& clips) {
    if (is_skipped_row(row)) return;
    add_text_of_filepath(row, file.path());
    const auto shard = shards.empty() ? std::nullopt : label_of(row.find("shard_id"));
    const bool is_cut = shard && find_field(row, "offset");
    Clip& clip = clips.emplace_back(rows.clip(std::move(row)));
    if (!shard || clip.source != AudioSource::file || clip.path.find('/') != std::string::npos) {
      return;
    }
    clip.path = fmt::format("{}/audio_{}.tar/{}", shards, *shard,
                            is_cut ? nemo_member_name(clip.path) : clip.path);
  });
}

}  // namespace badline::detail
