#include <memory>

#include "base/fail.hpp"
#include "cli/tool_arguments.hpp"

namespace badline::cli {

Command convert_command() {
  auto given = std::make_shared<ToolArguments>();
  const auto run = [given] {
    const std::vector<Clip> clips = given->read();
    write_manifest(clips, given->output, given->write_options());
    if (!given->printed_json(Value::Map{{"clips", clips.size()}})) {
      fmt::print("Wrote {} clips: {}\n", clips.size(), given->output);
    }
    return done;
  };
  return {.name = "convert",
          .summary = "List a corpus in a NeMo, Kaldi or Lhotse manifest",
          .examples =
              "  badline convert LibriSpeech/dev-other -o dev.jsonl\n"
              "  badline convert data/train -o cuts.jsonl.gz --manifest-format lhotse",
          .arguments = given->around({}),
          .run = run};
}

}  // namespace badline::cli
