#include <algorithm>
#include <optional>

#include "audio/audio_file.hpp"
#include "read/readers.hpp"
#include "storage/tar.hpp"

namespace badline::detail {
namespace {

constexpr std::size_t max_label_bytes = std::size_t{64} << 20;

/// The members whose names are the same up to the first dot are one sample.
std::string webdataset_key(const std::string& name) {
  return name.substr(0, name.find('.', name.rfind('/') + 1));
}

std::optional<std::string> shard_text(const TarArchive& shard, const std::string& name) {
  if (!shard.members().contains(name)) return std::nullopt;
  const StoredBytes member = shard.open(name);
  if (member.size > max_label_bytes) fail("{}: larger than {} bytes", name, max_label_bytes);
  return decode_text(member.read(0, member.size), name);
}

Clip webdataset_clip(const TarArchive& shard, const std::string& path, const std::string& name,
                     const RowReader& rows) {
  Value row = Value::Map();
  // A stem with dots in it is tried before the convention's shorter key.
  for (const std::string& key : {name.substr(0, name.rfind('.')), webdataset_key(name)}) {
    const auto json = shard_text(shard, key + ".json");
    const auto text = shard_text(shard, key + ".txt");
    if (json) row = Value::from_json(*json);
    if (text) row["text"] = trim(*text);
    if (json || text) break;
  }
  row["audio_filepath"] = path + "/" + name;
  // The member is the whole clip, so a time can only tell where it was cut from.
  for (auto& [key, value] : row.map()) {
    if (rows.names_start(key)) key.insert(0, "original_");
  }
  return rows.clip(std::move(row));
}

std::vector<Clip> read_shard(const std::string& path, const RowReader& rows) {
  std::vector<Clip> clips;
  std::string place = path;
  try {
    const TarArchive shard(path);
    for (const auto& [name, member] : shard.members()) {
      if (name[name.rfind('/') + 1] == '.' || !is_audio_file(name)) continue;
      place = fmt::format("{}/{}", path, name);
      clips.push_back(webdataset_clip(shard, path, name, rows));
    }
  } catch (const Error& error) {
    fail("{}: {}", place, error.what());
  }
  return clips;
}

}  // namespace

std::vector<Clip> read_webdataset(std::span<const std::filesystem::path> shards,
                                  const RowReader& rows) {
  std::vector<std::vector<Clip>> parts(shards.size());
  parallel_for(shards.size(), rows.options().threads, [&](std::size_t i) {
    parts[i] = read_shard(std::filesystem::absolute(shards[i]), rows);
  });
  std::vector<Clip> clips;
  for (std::vector<Clip>& part : parts) std::ranges::move(part, std::back_inserter(clips));
  return clips;
}

}  // namespace badline::detail
