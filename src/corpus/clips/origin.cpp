#include "clips/origin.hpp"

#include <sys/stat.h>

#include "base/fail.hpp"
#include "base/fields.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace badline::detail {
namespace {
namespace fs = std::filesystem;

/// The same under every path and link that leads to the file.
std::string name_of_file(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return path;
  return fmt::format("file {}:{}", status.st_dev, status.st_ino);
}

/// An id of badline's own output, without what copying and rendering have added to it.
std::string first_id(std::string_view id) {
  for (std::size_t at = 0; (at = id.rfind("-copy")) != id.npos && parse_number(id.substr(at + 5));)
    id = id.substr(0, at);
  const std::size_t condition = id.find("__");
  return std::string(condition == id.npos ? id : id.substr(condition + 2));
}

/// For audio that is read from an output folder without its manifest.
std::uint64_t passes_of_folder(const fs::path& audio_folder) {
  const fs::path output = audio_folder.parent_path();
  std::error_code unknown;
  if (audio_folder.filename() != "audio" || !fs::exists(output / ".badline/job.json", unknown))
    return 0;
  if (!fs::exists(output / passes_file, unknown)) return 1;
  return static_cast<std::uint64_t>(parse_number(read_file(output / passes_file)).value_or(1));
}

}  // namespace

Origin origin_of(const Clip& clip) {
  Origin origin;
  const auto add = [](std::vector<std::string>& names, const Value* name) {
    if (name && !name->is_null() && *name != "") names.push_back(name->to_text());
  };
  const Value fields = clip.fields();
  const auto add_each = [&](std::vector<std::string>& names, const char* list, const char* key) {
    const Value* items = find_field(fields, list);
    if (!items || !items->is_list()) return;
    for (const Value& item : items->list())
      add(names, item.is_map() ? find_field(item, key) : nullptr);
  };
  if (!clip.id.empty()) origin.recordings.push_back(clip.id);
  if (!clip.path.empty()) origin.recordings.push_back(name_of_file(clip.path));
  if (!clip.speaker.empty()) origin.speakers.push_back(clip.speaker);
  add(origin.recordings, find_field(fields, "recording_id"));
  add(origin.recordings, fields.find("copy_of"));
  add_each(origin.recordings, "sources", "id");
  std::vector<std::string> files;
  add_each(files, "sources", "audio_filepath");
  for (const std::string& file : files) origin.recordings.push_back(name_of_file(file));
  for (const std::string& name : speaker_field.names) {
    add_each(origin.speakers, "turns", name.c_str());
  }

  if (const Value* trace = fields.find("trace"); trace && !trace->is_null()) {
    const Value* earlier = fields.find("earlier_traces");
    origin.passes = 1 + (earlier && earlier->is_list() ? earlier->list().size() : 0);
  } else {
    std::error_code absent;
    origin.passes = passes_of_folder(fs::canonical(clip.path, absent).parent_path());
  }
  if (origin.passes > 0 && !clip.id.empty()) origin.recordings.push_back(first_id(clip.id));
  return origin;
}

}  // namespace badline::detail
