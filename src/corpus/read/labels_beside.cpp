// Audio and labels that are matched by their names.
#include <algorithm>
#include <map>

#include "audio/audio_file.hpp"
#include "base/marked_text.hpp"
#include "read/keyed_lines.hpp"
#include "read/readers.hpp"
#include "read/timed_text.hpp"

namespace badline::detail {
namespace {
namespace fs = std::filesystem;

/// In lower case, and best first.
const std::vector<std::string>& label_endings() {
  static const auto endings = [] {
    std::vector<std::string> all = {".lab", ".normalized.txt", ".txt"};
    for (const std::string& format : timed_formats()) all.push_back("." + format);
    return all;
  }();
  return endings;
}

void add_timed_labels(const fs::path& path, Value& row) {
  ManifestFile file(path);
  const std::vector<TimedText> sides = read_timed_text(file, timed_format_of(file));
  if (sides.empty()) return;
  TimedText all = sides[0];
  for (const TimedText& side : std::span(sides).subspan(1)) {
    if (side.recording != all.recording) {
      fail("{}: it is about several recordings; name it as the input", path.string());
    }
    std::ranges::copy(side.turns, std::back_inserter(all.turns));
    std::ranges::copy(side.words, std::back_inserter(all.words));
    if (all.text) all.text = "";
  }
  all.put_in_order();
  Value labels = Value::Map();
  all.label(labels);
  for (auto& [name, value] : labels.map()) {
    if (!row.find(name)) row[name] = std::move(value);
  }
}

}  // namespace

void add_text_file(std::string_view text, Value& row) {
  std::vector<std::string> lines;
  bool all_timed = true;
  for (const Line& line : nonblank_lines(text)) {
    std::string_view rest = lines.emplace_back(trim(line.text));
    all_timed &= parse_number(take_word(rest)) && parse_number(take_word(rest)) && !rest.empty();
  }
  // HTK, TIMIT and Audacity put two times before each label, each in a unit of its own.
  const char* const name = all_timed && !lines.empty() ? "timed_labels" : "text";
  if (!row.find(name)) row[name] = join(lines, all_timed ? "\n" : " ");
}

bool may_label_a_clip(std::string_view name) {
  const std::string lower = ascii_lower(name);
  return std::ranges::any_of(label_endings(),
                             [&](auto& ending) { return lower.ends_with(ending); });
}

void label_from_files_beside(std::span<const fs::path> files, std::span<Clip* const> clips,
                             const RowReader& rows) {
  std::map<std::string, const fs::path*> by_name;
  for (const fs::path& file : files) {
    by_name[fs::path(file).replace_extension().string() + ascii_lower(file.extension().string())] =
        &file;
  }
  parallel_batches(files.empty() ? 0 : clips.size(), rows.options().threads, [&](std::size_t i) {
    Clip& clip = *clips[i];
    const std::string stem = fs::path(clip.path).replace_extension();
    Value row = Value::Map{{audio_field.standard(), clip.path}};
    for (const std::string& ending : label_endings()) {
      const auto found = by_name.find(stem + ending);
      if (found == by_name.end()) continue;
      if (ending == ".lab" || ending.ends_with(".txt")) {
        add_text_file(read_marked_text(*found->second, max_label_bytes), row);
      } else {
        add_timed_labels(*found->second, row);
      }
    }
    if (row.map().size() > 1) clip = rows.clip(std::move(row));
  });
}

std::vector<Clip> read_timed_clips(ManifestFile& file, std::string_view format,
                                   const RowReader& rows) {
  const fs::path& given = rows.options().audio_root;
  const fs::path root =
      given.empty() ? fs::absolute(file.path()).parent_path() : fs::absolute(given);
  std::multimap<std::string, std::string> audio;
  for (const fs::directory_entry& entry : fs::directory_iterator(root)) {
    if (is_audio_file(entry.path())) audio.emplace(entry.path().stem(), entry.path().filename());
  }
  std::vector<Clip> clips;
  for (TimedText& timed : read_timed_text(file, format)) {
    at_line(file.path(), timed.line, [&] {
      const std::string& name = timed.recording.empty() ? timed.id : timed.recording;
      const auto [first, last] = audio.equal_range(name);
      if (first != last && std::next(first) != last) {
        fail("its audio may be {} or {}; pass {} with a folder that has one of them", first->second,
             std::next(first)->second, option("audio_root"));
      }
      const std::string found = first != last         ? first->second
                                : is_audio_file(name) ? name
                                                      : name + ".wav";
      Value row = Value::Map{{"id", timed.id}, {audio_field.standard(), (root / found).string()}};
      if (timed.side) row[channel_field.standard()] = *timed.side;
      std::erase_if(timed.turns, [](const Turn& t) { return t.speaker == "inter_segment_gap"; });
      timed.label(row);
      clips.push_back(rows.clip(std::move(row)));
    });
  }
  return clips;
}

}  // namespace badline::detail
