#include "cli/job_arguments.hpp"

#include <algorithm>
#include <set>

#include "banks/bank.hpp"
#include "base/fail.hpp"
#include "base/table.hpp"
#include "base/text.hpp"
#include "cli/terminal.hpp"
#include "graph/bank_needs.hpp"
#include "graph/plan.hpp"

namespace badline::cli {
namespace {

void refuse_blocked_commands(std::span<const Clip> clips, const std::string& input) {
  for (const Clip& clip : clips) {
    if (clip.source != AudioSource::blocked_command) continue;
    detail::fail(
        "{}: the audio of '{}' comes from a shell command ({:.200}). If you trust this manifest, "
        "pass --allow-commands",
        input, clip.id, printable(clip.path));
  }
}

int channel_numbered(const std::string& text) {
  const double number = detail::parse_number(text).value_or(-1);
  if (number < 0 || number > 1023 || number != static_cast<int>(number)) {
    detail::fail(
        "--channel is '{}', and must be a whole number: 0 is the first channel. Or pass each",
        text);
  }
  return static_cast<int>(number);
}

struct NamedSource {
  std::string name;
  std::string path;
};

/// NAME=PATH, unless the whole is a path that is there.
NamedSource split_bank_name(const char* kind, const std::string& given) {
  const std::size_t sign = given.find('=');
  if (sign == std::string::npos || !detail::is_bank_name(given.substr(0, sign))) return {"", given};
  NamedSource named{given.substr(0, sign), given.substr(sign + 1)};
  std::error_code unknown;
  if (named.path.empty()) detail::fail("--{} {} has a name and no path", kind, given);
  if (!std::filesystem::exists(given, unknown)) return named;
  if (!std::filesystem::exists(named.path, unknown)) return {"", given};
  detail::fail("--{0} {1} could be a path, or a name and a path; write ./{1} or {2}=./{3}", kind,
               given, named.name, named.path);
}

}  // namespace

Argument manifest_format_argument(std::string& format) {
  return {.names = "--manifest-format",
          .target = &format,
          .help = "The layout to write",
          .choices = {"nemo", "kaldi", "lhotse"}};
}

std::vector<std::string> comma_separated(const std::vector<std::string>& lists,
                                         const char* option) {
  std::vector<std::string> names;
  for (const std::string& list : lists) {
    detail::read_table(list, ',', option, [&](const detail::TableRow& row) {
      names.insert(names.end(), row.cells.begin(), row.cells.end());
      return true;
    });
  }
  return names;
}

void require_extension(const std::string& output, const std::vector<std::string>& extensions) {
  const std::string own = detail::ascii_lower(std::filesystem::path(output).extension().string());
  if (std::ranges::count(extensions, own) == 0) {
    detail::fail("-o is '{}', and must end in {}", output, extensions[0]);
  }
}

std::vector<Argument> each_channel_apart(std::vector<Argument> arguments) {
  std::ranges::find(arguments, "--channel", &Argument::names)->help =
      "Hear one channel, from 0 (default: each apart)";
  return arguments;
}

std::vector<Argument> ReadArguments::after(std::vector<Argument> own) {
  own.insert(
      own.end(),
      {{"--channel", &channel, "Hear one channel, from 0, or each as a clip (default: their mix)",
        "N|each"},
       {"--column", &columns,
        "The input's name or position for a field, such as text=Utterance or text=2", "FIELD=NAME"},
       {"--audio-root", &audio_root, "Where the input's relative audio paths start", "FOLDER"},
       {"--recordings", &recordings, "The recordings for Lhotse supervisions", "FILE"},
       {"--allow-commands", &allow_commands, "Run the shell commands that manifests hold"}});
  return own;
}

std::vector<Clip> ReadArguments::list(const std::string& input, const std::string& output,
                                      int threads) const {
  ReadOptions options{.exclude = output,
                      .allow_commands = allow_commands,
                      .audio_root = audio_root,
                      .recordings = recordings,
                      .threads = threads};
  options.each_channel = channel == "each";
  if (!channel.empty() && !options.each_channel) options.channel = channel_numbered(channel);
  for (const std::string& column : columns) {
    const std::size_t equals = column.find('=');
    if (equals == std::string::npos) {
      detail::fail("--column is '{}', and must be FIELD=NAME, such as text=Utterance", column);
    }
    options.columns[column.substr(0, equals)] = column.substr(equals + 1);
  }
  return read_clips(input, options);
}

std::vector<Clip> ReadArguments::list_to_load(const std::string& input, const std::string& output,
                                              int threads) const {
  std::vector<Clip> clips = list(input, output, threads);
  refuse_blocked_commands(clips, input);
  return clips;
}

std::vector<Argument> JobArguments::after(std::vector<Argument> own) {
  own.insert(own.end(),
             {{"--seed", &seed, "Seeds every draw, with each clip's id (default 0)", "N"},
              {"--epoch", &epoch, "Gives the same clips other draws (default 0)", "N"},
              {"--noise", &noise,
               "Noise recordings: a file, a folder or a manifest. Repeat it with names for several",
               "[NAME=]BANK"},
              {"--speech", &speech, "Speech for babble (default: the whole input)", "[NAME=]BANK"},
              {"--rirs", &rirs, "Measured responses of rooms or devices", "[NAME=]BANK"},
              {"--threads", &threads, "Threads to work on (default: all cores)", "N"},
              {"--shard", &shard, "Do only part I of N, counting from 0", "I/N"}});
  return reading.after(std::move(own));
}

GraphOptions JobArguments::graph_options(std::span<const Clip> input,
                                         std::span<const Recipe> recipes) const {
  const auto is_needed = [&](const char* name) {
    return std::ranges::any_of(recipes, [&](const Recipe& each) { return each.needs_bank(name); });
  };
  const auto open = [&](const char* kind, const std::vector<std::string>& given) {
    std::map<std::string, Bank> banks;
    for (const std::string& each : given) {
      if (each.empty()) continue;
      const NamedSource source = split_bank_name(kind, each);
      if (!is_needed(kind)) detail::fail("--{0} has no effect: no step reads the {0} bank", kind);
      if (source.name.empty() && given.size() > 1) {
        detail::fail("--{0} is given more than once, so each needs a name: --{0} NAME={1}", kind,
                     each);
      }
      if (banks.contains(source.name)) detail::fail("--{} names '{}' twice", kind, source.name);
      if (std::ranges::none_of(recipes, [&](const Recipe& recipe) {
            return recipe.needs_bank(kind, source.name);
          })) {
        std::set<std::string> read;
        for (const Recipe& recipe : recipes) {
          if (!recipe.needs_bank(kind)) continue;
          const auto& names = recipe.plan().banks.at(kind);
          read.insert(names.begin(), names.end());
        }
        detail::fail("--{} {} has no effect: steps read only the banks named {}{}", kind, each,
                     detail::join({read.begin(), read.end()}),
                     source.name.empty() ? fmt::format(". Write --{} NAME={}", kind, each) : "");
      }
      const ReadOptions options{.allow_commands = reading.allow_commands, .threads = threads};
      refuse_blocked_commands(clips_of(banks[source.name] = Bank(source.path, options)),
                              source.path);
    }
    return banks.empty() || banks.contains("") ? banks[""] : named_banks(banks);
  };
  GraphOptions options{seed, open("noise", noise), open("speech", speech), open("rirs", rirs)};
  // A lone clip cannot be its own babble, so the graph then asks for --speech.
  if (is_needed("speech") && options.speech.empty() && input.size() > 1) {
    options.speech = Bank(std::vector(input.begin(), input.end()));
  }
  detail::refuse_misnamed_banks(recipes, options);
  return options;
}

}  // namespace badline::cli
