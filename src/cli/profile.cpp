#include "badline/profile.hpp"

#include <memory>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "cli/terminal.hpp"
#include "cli/tool_arguments.hpp"

namespace badline::cli {
namespace {

struct ProfileArguments {
  std::vector<std::string> inputs;
  std::vector<std::string> labels;
  ToolArguments tool;
};

ExitStatus run_profile(const ProfileArguments& given) {
  const std::string& page = given.tool.output;
  if (!page.empty()) require_extension(page, {".html", ".htm"});
  if (!given.labels.empty() && given.labels.size() != given.inputs.size()) {
    detail::fail("--label is given {} times for {} inputs; give one for each", given.labels.size(),
                 given.inputs.size());
  }
  std::vector<std::vector<Clip>> corpora;
  for (const std::string& input : given.inputs) {
    corpora.push_back(given.tool.reading.list_to_load(input, "", given.tool.threads));
  }
  ProfileReport report{.labels = given.labels};
  std::vector<ClipFailure> failures;
  for (const std::vector<Clip>& clips : corpora) {
    ProgressBar bar;
    const Profile& made = report.profiles.emplace_back(
        profile(clips, {.threads = given.tool.threads, .progress = bar.callback()}));
    failures.insert(failures.end(), made.failures.begin(), made.failures.end());
  }
  if (!page.empty()) {
    detail::make_folder(std::filesystem::path(page).parent_path());
    detail::write_file(page, report.page());
  }
  if (given.tool.json) {
    given.tool.printed_json(report.to_value());
  } else {
    fmt::print("{}", report.text());
    if (!page.empty()) fmt::print("Wrote {}\n", page);
  }
  return report_failures(failures);
}

}  // namespace

Command profile_command() {
  auto given = std::make_shared<ProfileArguments>();
  return {
      .name = "profile",
      .summary = "Measure what a corpus sounds like, and how far others are from it",
      .examples =
          "  badline profile calls/\n"
          "  badline profile calls/ matched/ --label calls --label matched -o match.html",
      .arguments = each_channel_apart(given->tool.after(
          {{"INPUT", &given->inputs, "Audio files, folders or manifests, each a corpus", "", true},
           {"-o,--output", &given->tool.output, "A page to write", "PAGE.html"},
           {"--label", &given->labels, "A name for each input, in order. No path is shown",
            "TEXT"}})),
      .run = [given] { return run_profile(*given); }};
}

}  // namespace badline::cli
