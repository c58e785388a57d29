#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "base/fields.hpp"
#include "base/files.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "write/writers.hpp"

namespace badline::detail {
namespace {
namespace fs = std::filesystem;

/// Kaldi's keys end at white space, so that is written as %20 and the like.
std::string kaldi_key(std::string_view name) {
  std::string key;
  for (const char letter : name) {
    const bool blank = static_cast<unsigned char>(letter) <= ' ';
    key += blank ? fmt::format("%{:02X}", letter) : std::string(1, letter);
  }
  return key;
}

std::string kaldi_label(std::optional<std::string> label) {
  std::string text = std::move(label).value_or("");
  std::ranges::replace_if(
      text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return text;
}

/// Kaldi has one channel to a recording, so ffmpeg picks or mixes those of any other file.
std::string wav_scp_entry(const Clip& clip, int channels) {
  const std::string path = clip.source == AudioSource::file ? fs::absolute(clip.path).string() : "";
  const std::string command = printing_command(clip);
  std::string entry = command.empty() ? path : command + " |";
  if (channels > 1) {
    const std::string mono = clip.segment.channel
                                 ? fmt::format("-af 'pan=mono|c0=c{}'", *clip.segment.channel)
                                 : "-ac 1";
    entry =
        fmt::format("{} {} -f wav pipe:1 |",
                    command.empty() ? "ffmpeg -nostdin -v error -i " + shell_word("file:" + path)
                                    : entry + " ffmpeg -v error -i pipe:0",
                    mono);
  }
  if (entry.find_first_of("\r\n") != std::string::npos || trim(path).ends_with('|')) {
    fail("the audio path of '{}' cannot be written in wav.scp: {:.200}", clip.id, clip.path);
  }
  return entry;
}

/// Kaldi's files, each sorted by its keys' bytes.
class KaldiTables {
 public:
  void add(const char* file, const std::string& key, std::string value) {
    if (!files_[file].emplace(key, std::move(value)).second) {
      fail("two ids are both written as '{}' in Kaldi's {}", key, file);
    }
  }

  void add_clip(const Clip& clip, const std::string& recording, double duration_s) {
    const Value fields = clip.fields();
    const std::string id = kaldi_key(clip.id);
    const std::string speaker = clip.speaker.empty() ? id : kaldi_key(clip.speaker);
    const double start_s = clip.segment.offset_s;
    add("segments", id, fmt::format("{} {:.6f} {:.6f}", recording, start_s, start_s + duration_s));
    add("text", id, kaldi_label(clip.text));
    add("utt2spk", id, speaker);
    add("utt2dur", id, fmt::format("{:.6f}", duration_s));
    if (const std::string language = kaldi_label(label_of(find_field(fields, "language")));
        !language.empty()) {
      add("utt2lang", id, language);
    }
    const std::string gender = ascii_lower(kaldi_label(label_of(find_field(fields, "gender"))));
    if (gender == "m" || gender == "f" || gender.starts_with("male") ||
        gender.starts_with("female")) {
      files_["spk2gender"].emplace(speaker, gender.substr(0, 1));
    }
  }

  void write(const fs::path& folder) {
    Table& utterances = files_["spk2utt"];
    for (const auto& [id, speaker] : files_["utt2spk"]) {
      std::string& list = utterances[speaker];
      list += list.empty() ? id : " " + id;
    }
    // Kaldi wants these for all or for none.
    if (files_["spk2gender"].size() < utterances.size()) files_["spk2gender"].clear();
    if (files_["utt2lang"].size() < files_["utt2spk"].size()) files_["utt2lang"].clear();

    make_folder(folder);
    write_file(folder / kaldi_marker, "");
    files_.try_emplace("reco2dur");  // So that an earlier one is removed.
    // Without wav.scp, a folder that was left half written is no corpus.
    std::error_code absent;
    fs::remove(folder / "wav.scp", absent);
    for (const auto& [name, table] : files_) {
      std::string text;
      for (const auto& [key, value] : table)
        text.append(key).append(value.empty() ? "" : " ").append(value).append("\n");
      if (text.empty()) fs::remove(folder / name, absent);
      if (!text.empty()) write_file(folder / name, text);
    }
  }

 private:
  using Table = std::map<std::string, std::string>;
  std::map<std::string, Table> files_;  ///< wav.scp comes last.
};

}  // namespace

void write_kaldi(std::span<const Clip> clips, const fs::path& folder, int threads) {
  const std::vector<RecordingGroup> recordings = group_by_recording(clips, true, threads);
  std::vector<RecordingShape> shapes(recordings.size());
  parallel_for(recordings.size(), threads, [&](std::size_t r) {
    const Clip& first = clips[recordings[r].clips[0]];
    // A command's audio is left to whatever reads the folder, if that command may not run here.
    if (first.source != AudioSource::blocked_command)
      shapes[r] = RecordingShape::of(first, first.fields());
  });
  const bool all_measured = std::ranges::count(shapes, 0, &RecordingShape::sample_rate) == 0;
  KaldiTables tables;
  for (std::size_t r = 0; r < recordings.size(); ++r) {
    const std::string name = kaldi_key(recordings[r].name);
    const Clip& first = clips[recordings[r].clips[0]];
    tables.add(
        "wav.scp", name,
        wav_scp_entry(first, first.segment.channel && !all_measured ? 2 : shapes[r].channels));
    if (all_measured) tables.add("reco2dur", name, fmt::format("{:.6f}", shapes[r].duration_s()));
    for (const std::size_t i : recordings[r].clips) {
      tables.add_clip(
          clips[i], name,
          shapes[r].sample_rate ? shapes[r].duration_s(clips[i]) : duration_of(clips[i]));
    }
  }
  tables.write(folder);
}

}  // namespace badline::detail
