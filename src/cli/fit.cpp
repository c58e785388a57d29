#include "badline/fit.hpp"

#include <memory>

#include "cli/terminal.hpp"
#include "cli/tool_arguments.hpp"
#include "fit/figures.hpp"

namespace badline::cli {
namespace {

struct FitArguments {
  std::string speech;
  std::string noise;
  std::string harvest_noise;
  FitOptions options;
  ToolArguments tool;
};

void print_fit(const Fit& result, const FitArguments& given) {
  const auto plural = [](std::size_t count) { return count == 1 ? "" : "s"; };
  fmt::print("Measured {} of talk in {} side{}, and found {} kind{} of call.\n",
             describe_duration(result.talk_s), result.sides, plural(result.sides), result.kinds,
             plural(result.kinds));
  if (const auto& check = result.check) {
    const auto cell = [](double distance) { return fmt::format("{:.2f}", distance); };
    print_table({.header = {"From the half of the calls that a second fit held out", "distance"},
                 .rows = {{"before: the clean speech", cell(check->before)},
                          {"after: that speech through the recipe", cell(check->after)},
                          {"between halves: the other calls", cell(check->between_halves)}},
                 .note = "What is left: " + detail::matching::largest_parts(check->parts) + "."});
    if (!check->helps()) {
      fmt::print("The recipe brings the speech no nearer. Fit again to more calls.\n");
    }
  } else {
    fmt::print("The recipe is not checked: it takes four calls to hold some out.\n");
  }
  if (result.harvested > 0) {
    fmt::print("Wrote {} pause{} to {}\n", result.harvested, plural(result.harvested),
               given.harvest_noise);
  } else if (!given.harvest_noise.empty()) {
    fmt::print("No pause held a second of steady noise, so no bank was written.\n");
  }
  const std::string& bank =
      given.noise.empty() && result.harvested > 0 ? given.harvest_noise : given.noise;
  fmt::print("Wrote {}{}\n", given.tool.output,
             bank.empty() ? "" : ", which needs --noise " + bank);
}

ExitStatus run_fit(const FitArguments& given) {
  const ToolArguments& tool = given.tool;
  const std::vector<Clip> calls = tool.reading.list_to_load(tool.input, "", tool.threads);
  const ReadArguments plainly{.allow_commands = tool.reading.allow_commands};
  const std::vector<Clip> speech = plainly.list_to_load(given.speech, "", tool.threads);
  FitOptions options = given.options;
  if (!given.noise.empty())
    options.noise = Bank(plainly.list_to_load(given.noise, "", tool.threads));
  options.harvest_noise = given.harvest_noise;
  options.threads = tool.threads;
  options.output = tool.output;
  const Fit result = [&] {
    ProgressBar bar;
    options.progress = bar.callback();
    return fit(calls, speech, options);
  }();
  if (!tool.printed_json(result.to_value())) print_fit(result, given);
  return report_failures(result.failures);
}

}  // namespace

Command fit_command() {
  auto given = std::make_shared<FitArguments>();
  return {
      .name = "fit",
      .summary = "Write a recipe that makes your clean speech sound like your calls",
      .examples =
          "  badline fit calls/ --speech train.jsonl -o my-calls.yaml\n"
          "  badline fit calls/ --speech train.jsonl -o my-calls.yaml --harvest-noise my-noise/",
      .arguments = each_channel_apart(given->tool.after(
          {{"CALLS", &given->tool.input, "Real calls: a file, a folder or a manifest", "", true},
           {"--speech", &given->speech, "The clean speech that the recipe is for", "CLEAN", true},
           {"-o,--output", &given->tool.output, "The recipe to write", "RECIPE.yaml", true},
           {"--overwrite", &given->options.overwrite, "Replace a recipe that is there"},
           {"--noise", &given->noise, "Recordings to add in place of generated noise", "BANK"},
           {"--harvest-noise", &given->harvest_noise, "Write a noise bank from the calls' pauses",
            "FOLDER"},
           {"--sample-rate", &given->options.sample_rate, "The recipe's sample rate", "HZ"},
           {"--draws", &given->options.draws, "Clips to degrade for each try", "N"}})),
      .run = [given] { return run_fit(*given); }};
}

}  // namespace badline::cli
