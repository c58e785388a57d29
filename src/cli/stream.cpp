#include "badline/stream.hpp"

#include <algorithm>
#include <cstdio>
#include <memory>

#include "augment/protect_inputs.hpp"
#include "base/fail.hpp"
#include "base/fields.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/job_arguments.hpp"
#include "cli/pcm_pipe.hpp"
#include "graph/when.hpp"

namespace badline::cli {
namespace {

struct StreamArguments {
  std::string recipe;
  int rate = 0;
  std::string id;
  std::string speaker;
  std::vector<std::string> fields;
  StreamOptions options;
  std::string trace;
  JobArguments job;
};

/// What stands in for a manifest's row, where the recipe has a `when`.
Value fields_of(const StreamArguments& given, const Recipe& recipe) {
  const std::vector<std::string>& read = recipe.fields();
  Value fields = Value::Map();
  for (const std::string& field : given.fields) {
    const std::size_t sign = field.find('=');
    if (sign == std::string::npos) {
      detail::fail("--field is '{}', and must be NAME=VALUE, such as domain=car", field);
    }
    const std::string name = field.substr(0, sign);
    if (std::ranges::none_of(read,
                             [&](auto& each) { return detail::same_field_name(each, name); })) {
      detail::fail("--field {} has no effect: no step's `when` goes by '{}'", field, name);
    }
    if (detail::find_field(fields, name)) detail::fail("--field names '{}' twice", name);
    fields[name] = field.substr(sign + 1);
  }
  const ClipKey key{.id = given.id, .speaker = given.speaker, .fields = fields};
  for (const std::string& name : read) {
    if (detail::every_clip_has(name) || !detail::field_of(key, name).is_null()) continue;
    detail::fail("a step goes by the field '{0}'; pass --field {0}=VALUE", name);
  }
  return fields;
}

void check_rate(const char* flag, int rate) {
  if (rate >= min_sample_rate && rate <= max_sample_rate) return;
  detail::fail("{} is {}, and must be from {} to {} Hz", flag, rate, min_sample_rate,
               max_sample_rate);
}

void check_trace_path(const StreamArguments& given, const Graph& graph) {
  const std::filesystem::path path = given.trace;
  // This also keeps a slip of the hand from replacing a recording.
  if (detail::ascii_lower(path.extension().string()) != ".json") {
    detail::fail("--trace is '{}', and must end in .json", given.trace);
  }
  detail::protect_manifests(path, {&graph, 1}, given.recipe);
  detail::make_folder(path.parent_path());
}

ExitStatus run_stream(const StreamArguments& given) {
  check_rate("--rate", given.rate);
  if (given.options.output_rate != 0) check_rate("--output-rate", given.options.output_rate);
  check_pcm_ends();
  const Recipe recipe = Recipe::load(given.recipe);
  const Graph graph(recipe, given.job.graph_options({}, {&recipe, 1}));
  const ClipKey key{.id = given.id,
                    .epoch = given.job.epoch,
                    .speaker = given.speaker,
                    .fields = fields_of(given, recipe)};
  Stream stream = graph.stream(given.rate, key, given.options);
  if (!given.trace.empty()) check_trace_path(given, graph);
  const auto save_trace = [&] {
    if (!given.trace.empty()) detail::write_file(given.trace, stream.trace().to_json() + '\n');
  };
  save_trace();  // A path that cannot be written should fail now, and not after the call.
  std::fprintf(stderr, "badline: 16-bit mono at %d Hz, with a latency of %zu samples (%.1f ms)\n",
               stream.sample_rate(), stream.latency(),
               1000.0 * static_cast<double>(stream.latency()) / stream.sample_rate());

  // A live call often ends by Ctrl-C, and its trace is wanted then too.
  const StopSignals stop;
  PcmReader input(stop, given.rate);
  try {
    for (auto samples = input.read(); !samples.empty(); samples = input.read()) {
      write_pcm(stream.process(samples), stop);
    }
    if (input.bytes_read() == 0 && !stop.caught()) throw AudioError("standard input was empty");
    write_pcm(stream.finish(), stop);
  } catch (const IoError&) {
    save_trace();  // Where SIGPIPE is ignored, as under systemd, a closed pipe comes this way.
    throw;
  }
  save_trace();
  if (input.bytes_read() % 2 != 0 && !stop.caught()) {
    throw AudioError(
        "standard input ended in the middle of a sample, so it was cut off or is not 16-bit; its "
        "last byte was left out");
  }
  return done;
}

}  // namespace

Command stream_command() {
  auto given = std::make_shared<StreamArguments>();
  StreamOptions& options = given->options;
  std::vector<Argument> arguments = {
      {"--recipe", &given->recipe, "A preset or a YAML file", "NAME_OR_FILE", true},
      {"--rate", &given->rate, "Of the input: mono, 16-bit, little-endian, no header", "HZ", true},
      {"--id", &given->id, "Names the call. Every draw is seeded by it", "ID", true},
      {"--speech-level-dbov", &options.speech_level_dbov, "The input's level while someone speaks",
       "DB"},
      {"--output-rate", &options.output_rate, "Of the output (default: the recipe's)", "HZ"},
      {"--pad-start", &options.pad_start, "Open with the latency's worth of silence"},
      {"--trace", &given->trace, "Write what was drawn and measured", "FILE.json"},
      {"--speaker", &given->speaker, "Keeps this speaker out of the babble", "NAME"},
      {"--field", &given->fields, "For a step's `when`. Repeat it for several", "NAME=VALUE"}};
  constexpr std::string_view shared[] = {"--seed",   "--epoch", "--noise",
                                         "--speech", "--rirs",  "--allow-commands"};
  for (Argument& each : given->job.after({})) {
    if (each.names == "--speech") each.help = "Speech for babble";
    if (std::ranges::count(shared, each.names) > 0) arguments.push_back(std::move(each));
  }
  return {.name = "stream",
          .summary = "Degrade a live call, from standard input to standard output",
          .examples =
              "  badline stream --recipe voip --rate 16000 --id call-7 < in.raw > out.raw\n"
              "  ffmpeg -i talk.mp3 -f s16le -ac 1 -ar 16000 - |\n"
              "    badline stream --recipe call-center --rate 16000 --id call-7 |\n"
              "    play -t s16 -r 16000 -c 1 -",
          .arguments = std::move(arguments),
          .run = [given] { return run_stream(*given); }};
}

}  // namespace badline::cli
