#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cstdio>

#include "badline/audio.hpp"
#include "badline/error.hpp"
#include "base/fail.hpp"
#include "cli/command.hpp"

namespace badline::cli {

// Each NAME_command is defined by a file in this folder.
using MakeCommand = Command();
MakeCommand profile_command, fit_command;
MakeCommand augment_command, dialogue_command, eval_command, breaking_point_command, score_command,
    compare_command, split_command, sample_command, segment_command, filter_command, stats_command,
    convert_command, presets_command, preview_command, steps_command, stream_command;

namespace {

constexpr MakeCommand* command_makers[] = {
    augment_command, stream_command,         profile_command, fit_command,     dialogue_command,
    eval_command,    breaking_point_command, score_command,   compare_command, split_command,
    sample_command,  segment_command,        filter_command,  stats_command,   convert_command,
    presets_command, preview_command,        steps_command};

struct OptionAdder {
  CLI::App& app;
  const Argument& argument;

  CLI::Option* operator()(bool* flag) const {
    return app.add_flag(argument.names, *flag, argument.help);
  }
  CLI::Option* operator()(std::string* text) const {
    return app.add_option(argument.names, *text, argument.help)->default_str(*text);
  }
  CLI::Option* operator()(std::vector<std::string>* texts) const {
    CLI::Option* option = app.add_option(argument.names, *texts, argument.help);
    return option->get_positional() ? option : option->allow_extra_args(false);
  }
  template <class Number>
  CLI::Option* operator()(Number* number) const {
    return add_number<Number>(number)->default_str(*number == 0 ? "" : fmt::format("{}", *number));
  }
  template <class Number>
  CLI::Option* operator()(std::optional<Number>* number) const {
    return add_number<Number>(number);
  }
  // CLI11 would read 010 as octal, and wrap -1 round to 2^64 - 1.
  template <class Number>
  CLI::Option* add_number(auto* target) const {
    const auto read = [target, name = argument.names](const std::string& text) {
      Number number = 0;
      const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
      *target = number;
      if (error == std::errc() && end == text.data() + text.size()) return;
      detail::fail("{} is '{}', and must be a {}number{}", name, text,
                   std::is_integral_v<Number> ? "whole " : "",
                   std::is_unsigned_v<Number> ? ", 0 or more" : "");
    };
    return app.add_option_function<std::string>(argument.names, read, argument.help);
  }
};

void add_command(CLI::App& app, const Command& command) {
  CLI::App& subcommand = *app.add_subcommand(command.name, command.summary);
  subcommand.footer("Examples:\n" + command.examples);
  for (const Argument& argument : command.arguments) {
    CLI::Option* option = std::visit(OptionAdder{subcommand, argument}, argument.target);
    option->type_name(argument.placeholder)->required(argument.required);
    if (!argument.choices.empty()) option->check(CLI::IsMember(argument.choices));
  }
}

void refuse_options_set_twice(const CLI::App& parsed, const Command& command) {
  for (const Argument& argument : command.arguments) {
    for (const std::string& other : argument.sets) {
      if (parsed.count(argument.names) == 0 || parsed.count(other) == 0) continue;
      detail::fail("{} sets {}; leave one of them out", argument.names, other);
    }
  }
}

void announce_given(const CLI::App& app, const std::vector<Command>& commands) {
  for (const Command& command : commands) {
    for (const Argument& argument : command.arguments) {
      if (!argument.on_given) continue;
      const CLI::Option* option = app.get_subcommand(command.name)->get_option(argument.names);
      std::ranges::for_each(option->results(), argument.on_given);
    }
  }
}

std::string describe_versions() {
  const Value all = versions();
  std::vector<std::string> lines;
  for (const auto& [name, value] : all.map()) lines.push_back(name + " " + value.to_text());
  return detail::join(lines, "\n");
}

int dispatch(std::vector<std::string> arguments) {
  CLI::App app("Degrade speech the same way every time, and measure what it costs a recognizer.",
               "badline");
  app.set_version_flag("--version", describe_versions);
  app.require_subcommand(0, 1);
  app.footer(
      "Examples:\n"
      "  badline augment clip.flac -o phone.wav --recipe phone-line\n"
      "  badline eval test.jsonl -o results --recognizer pocketsphinx --conditions phone-table\n"
      "  badline augment --help\n\n"
      "Exit status: 0 done; 1 some clips failed, a gate tripped or a write failed;\n"
      "2 bad usage, recipe or manifest.");
  std::vector<Command> commands;
  std::vector<std::string> names;
  for (MakeCommand* make : command_makers) names.push_back(commands.emplace_back(make()).name);
  if (!arguments.empty() && !arguments[0].starts_with('-')) {
    if (std::ranges::count(names, arguments[0]) == 0) {
      detail::fail("unknown command '{}'; {}", arguments[0], detail::suggest(arguments[0], names));
    }
    // Setting up the options of every command would take a tenth of a small job.
    std::erase_if(commands, [&](const Command& other) { return other.name != arguments[0]; });
  }
  for (const Command& command : commands) add_command(app, command);
  try {
    std::ranges::reverse(arguments);
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    if (app.exit(error) == 0) return done;
    announce_given(app, commands);
    return bad_usage;
  } catch (const UsageError&) {
    announce_given(app, commands);
    throw;
  }
  announce_given(app, commands);
  for (const Command& command : commands) {
    if (!app.got_subcommand(command.name)) continue;
    refuse_options_set_twice(*app.get_subcommand(command.name), command);
    return command.run();
  }
  fmt::print(stderr, "{}", app.help());
  return bad_usage;
}

}  // namespace

int run(std::vector<std::string> arguments) {
  detail::options_are_flags = true;
  try {
    const int status = dispatch(std::move(arguments));
    if (std::fflush(stdout) != 0)
      detail::fail<IoError>("cannot print: {}", detail::system_reason());
    return status;
  } catch (const std::bad_alloc&) {
    std::fputs("badline: out of memory\n", stderr);
    return some_failed;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "badline: %s\n", error.what());
    return dynamic_cast<const UsageError*>(&error) ? bad_usage : some_failed;
  }
}

}  // namespace badline::cli
