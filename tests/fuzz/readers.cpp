#include "fuzz/readers.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "audio/containers.hpp"
#include "audio/wave_chunks.hpp"
#include "badline/badline.hpp"
#include "badline/transcripts.hpp"
#include "base/files.hpp"
#include "base/scratch_folder.hpp"
#include "recognizers/protocol.hpp"

namespace badline::test {
namespace {

std::filesystem::path as_file(std::string_view bytes, const std::string& name = "input") {
  static const detail::ScratchFolder folder;
  detail::write_file(folder.path() / name, bytes);
  return folder.path() / name;
}

void use_recipe(std::string_view bytes) {
  const std::string file = as_file(bytes);
  if (bytes.find("conditions") != std::string_view::npos) {
    load_conditions(file);
    return;
  }
  const Recipe recipe = Recipe::load(file);
  try {
    const Recipe again(Value::from_json(recipe.definition().to_json()));
  } catch (const Error& error) {
    throw std::logic_error(std::string("a recipe's definition is refused: ") + error.what());
  }
}

void use_manifest(std::string_view bytes, const std::string& file = "input") {
  const Output slowed{{0}, 16000, Trace::from_json(R"([{"type": "speed", "time_scale": 2}])")};
  for (const Clip& clip : read_clips(as_file(bytes, file))) {
    const std::string name = detail::file_name_for(clip.id);
    if (name.empty() || name.starts_with('.') || name.find('/') != std::string::npos) {
      throw std::logic_error("an id leaves the output folder");
    }
    degraded_fields(clip, slowed);
  }
}

void score_against_a_copy(std::string_view bytes, const std::string& name) {
  score_files(as_file(bytes, name), as_file(bytes, "copy-" + name),
              {.resamples = 100, .threads = 1});
}

void use_transcripts(std::string_view bytes) {
  // Some formats are known only by the file's name.
  const char* name = bytes.starts_with('[') ? "a.json" : bytes.starts_with('"') ? "a.csv" : "a";
  score_against_a_copy(bytes, name);
}

/// The first line is the file's extension.
std::string take_file_name(std::string_view& bytes) {
  const std::string_view extension = bytes.substr(0, bytes.find('\n'));
  bytes.remove_prefix(std::min(bytes.size(), extension.size() + 1));
  const bool is_plain = extension.size() < 9 && std::ranges::all_of(extension, [](char c) {
                          return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
                        });
  return "a." + std::string(is_plain ? extension : "wav");
}

void use_timed_text(std::string_view bytes) {
  const std::string name = take_file_name(bytes);
  use_manifest(bytes, name);
  if (name != "a.rttm") score_against_a_copy(bytes, name);
}

/// What badline itself reads of audio files, before any library does.
void use_containers(std::string_view bytes) {
  const auto file = detail::StoredBytes::open(as_file(bytes));
  if (const auto wave = detail::WaveData::of(file)) wave->mended(file);
  detail::decoder_for(detail::without_closing_tags(file));
}

/// A reference and, on the second line, a hypothesis.
void use_text(std::string_view bytes) {
  static const std::array rules = {
      Normalizer({.whisper_english = true}),
      Normalizer(
          {.language = "en", .spell_numbers = true, .merge_compounds = true, .keywords = {"a b"}}),
      Normalizer({.language = "fr", .replacements = {{"(x)", "y"}}, .spell_numbers = true})};
  const std::string_view said = bytes.substr(0, bytes.find('\n'));
  for (const Normalizer& each : rules) score(said, bytes.substr(said.size()), each);
}

}  // namespace

bool feed_reader(std::string_view reader, std::string_view bytes) {
  try {
    if (reader == "recipe") {
      use_recipe(bytes);
    } else if (reader == "manifest") {
      use_manifest(bytes);
    } else if (reader == "transcripts") {
      use_transcripts(bytes);
    } else if (reader == "timed") {
      use_timed_text(bytes);
    } else if (reader == "containers") {
      use_containers(bytes);
    } else if (reader == "text") {
      use_text(bytes);
    } else if (reader == "protocol") {
      const auto answer = detail::parse_answer(bytes, 1);
      if (!answer) return false;
      detail::transcript_in(*answer);
    } else {
      throw std::logic_error("there is no such reader");
    }
  } catch (const Error&) {
    return false;
  }
  return true;
}

}  // namespace badline::test
