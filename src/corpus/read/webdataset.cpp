#include <algorithm>
#include <optional>

#include "audio/audio_file.hpp"
#include "base/marked_text.hpp"
#include "read/readers.hpp"
#include "storage/tar.hpp"

namespace badline::detail {
namespace {

/// The members whose names are the same up to the first dot are one sample.
std::string webdataset_key(const std::string& name) {
  return name.substr(0, name.find('.', name.rfind('/') + 1));
}

std::optional<std::string> shard_text(const TarArchive& shard, const std::string& name) {
  if (!shard.members().contains(name)) return std::nullopt;
  const StoredBytes member = shard.open(name);
  if (member.size > max_label_bytes) fail("{}: larger than {} bytes", name, max_label_bytes);
  return decode_marked_text(member.read(0, member.size), name);
}

Clip webdataset_clip(const TarArchive& shard, const std::string& path, const std::string& name,
                     const RowReader& rows) {
  Value row = Value::Map();
  // A stem with dots in it is tried before the convention's shorter key.
  for (const std::string& key : {name.substr(0, name.rfind('.')), webdataset_key(name)}) {
    const auto json = shard_text(shard, key + ".json");
    auto text = shard_text(shard, key + ".txt");
    if (!text) text = shard_text(shard, key + ".lab");
    if (json) row = Value::from_json(*json);
    if (text) row["text"] = trim(*text);
    if (json || text) break;
  }
  row["audio_filepath"] = path + "/" + name;
  // The member is the whole clip, so a time can only tell where it was cut from.
  for (auto& [key, value] : row.map()) {
    if (rows.names_start(key) || key == "channel") key.insert(0, "original_");
  }
  return rows.clip(std::move(row));
}

bool is_unpacked(const std::filesystem::path& archive, const std::string& name, std::size_t size) {
  std::error_code absent;
  return std::filesystem::file_size(archive.parent_path() / name, absent) == size;
}

std::vector<Clip> read_shard(const std::string& path, const RowReader& rows, bool among_files) {
  if (const auto cuts = shar_cuts_of(path); !cuts.empty()) return read_manifest(cuts, rows);
  std::vector<Clip> clips;
  std::string place = path;
  try {
    const TarArchive shard(path);
    for (const auto& [name, member] : shard.members()) {
      if (name[name.rfind('/') + 1] == '.' || !is_audio_file(name)) continue;
      if (among_files && is_unpacked(path, name, member.size)) continue;
      place = fmt::format("{}/{}", path, name);
      clips.push_back(webdataset_clip(shard, path, name, rows));
    }
    for (const auto& [name, member] : shard.members()) {
      if (!name.ends_with(".trans.txt")) continue;
      const std::string folder = fmt::format("{}/{}", path, name.substr(0, name.rfind('/') + 1));
      const auto start_of = [&](const Clip& clip) { return clip.path.substr(0, folder.size()); };
      const std::span inside(std::ranges::lower_bound(clips, folder, {}, start_of),
                             std::ranges::upper_bound(clips, folder, {}, start_of));
      label_librispeech(
          KeyedLines(fmt::format("{}/{}", path, name), shard_text(shard, name).value_or("")),
          inside, rows);
    }
  } catch (const Error& error) {
    fail("{}: {}", place, error.what());
  }
  return clips;
}

}  // namespace

std::vector<Clip> read_webdataset(std::span<const std::filesystem::path> shards,
                                  const RowReader& rows, bool among_files) {
  std::vector<std::vector<Clip>> parts(shards.size());
  parallel_for(shards.size(), rows.options().threads, [&](std::size_t i) {
    parts[i] = read_shard(std::filesystem::absolute(shards[i]), rows, among_files);
  });
  std::vector<Clip> clips;
  for (std::vector<Clip>& part : parts) std::ranges::move(part, std::back_inserter(clips));
  return clips;
}

}  // namespace badline::detail
