#include "badline/preview.hpp"

#include <algorithm>
#include <memory>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "cli/job_arguments.hpp"
#include "clips/key.hpp"

namespace badline::cli {
namespace {

struct PreviewArguments {
  std::string input;
  std::string output;
  std::string recipe;
  std::string id;
  int draws = 4;
  JobArguments job;
};

ExitStatus run_preview(const PreviewArguments& given) {
  const std::filesystem::path page = given.output;
  require_extension(given.output, {".html", ".htm"});
  const Recipe recipe = Recipe::load(given.recipe);
  const std::vector<Clip> clips = given.job.read_input(given.input, given.output);
  const auto clip =
      given.id.empty() ? clips.begin() : std::ranges::find(clips, given.id, &Clip::id);
  if (clip == clips.end()) detail::fail("{} has no clip with the id '{}'", given.input, given.id);
  const Graph graph(recipe, given.job.graph_options(clips, {&recipe, 1}));
  detail::require_fields(recipe, clips);
  const Audio audio = load(*clip);
  const std::string html = preview(graph, audio.samples, audio.sample_rate,
                                   detail::key_of(recipe, *clip, given.job.epoch), given.draws);
  detail::make_folder(page.parent_path());
  detail::write_file(page, html);
  fmt::print("Wrote {}\n", given.output);
  return done;
}

}  // namespace

Command preview_command() {
  auto given = std::make_shared<PreviewArguments>();
  std::vector<Argument> arguments = given->job.after(
      {{"CLIP", &given->input, "An audio file, or a folder or manifest that has it", "", true},
       {"-o,--output", &given->output, "The page to write", "PAGE.html", true},
       {"--recipe", &given->recipe, "A preset or a YAML file", "NAME_OR_FILE", true},
       {"--draws", &given->draws, "How many epochs to show", "N"},
       {"--id", &given->id, "Which of several clips (default: the first)", "ID"}});
  std::erase_if(arguments, [](const Argument& each) {
    return each.names == "--shard" || each.names == "--threads";
  });
  return {
      .name = "preview",
      .summary = "See and hear several draws of a recipe on one clip, in a web page",
      .examples =
          "  badline preview clip.flac --recipe call-center -o page.html\n"
          "  badline preview train.jsonl --id clip-17 --recipe mine.yaml --draws 8 -o page.html",
      .arguments = std::move(arguments),
      .run = [given] { return run_preview(*given); }};
}

}  // namespace badline::cli
