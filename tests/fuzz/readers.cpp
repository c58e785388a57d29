#include "fuzz/readers.hpp"

#include <stdexcept>

#include "badline/badline.hpp"
#include "badline/transcripts.hpp"
#include "base/files.hpp"
#include "base/scratch_folder.hpp"
#include "recognizers/protocol.hpp"

namespace badline::test {
namespace {

std::filesystem::path as_file(std::string_view bytes, const char* name = "input") {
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

void use_manifest(std::string_view bytes) {
  const Output slowed{{0}, 16000, Trace::from_json(R"([{"type": "speed", "time_scale": 2}])")};
  for (const Clip& clip : read_clips(as_file(bytes))) {
    const std::string name = detail::file_name_for(clip.id);
    if (name.empty() || name.starts_with('.') || name.find('/') != std::string::npos) {
      throw std::logic_error("an id leaves the output folder");
    }
    degraded_fields(clip, slowed);
  }
}

void use_transcripts(std::string_view bytes) {
  // Some formats are known only by the file's name.
  const char* name = bytes.starts_with('[') ? "a.json" : bytes.starts_with('"') ? "a.csv" : "a";
  const std::filesystem::path file = as_file(bytes, name);
  score_files(file, file, {.resamples = 100, .threads = 1});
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
