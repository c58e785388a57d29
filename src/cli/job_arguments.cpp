#include "cli/job_arguments.hpp"

namespace badline::cli {

std::vector<Argument> JobArguments::after(std::vector<Argument> own) {
  own.insert(own.end(),
             {{"--seed", &seed, "Seeds every draw, with each clip's id (default 0)", "N"},
              {"--epoch", &epoch, "Gives the same clips other draws (default 0)", "N"},
              {"--noise", &noise, "Noise recordings: a file, a folder or a manifest", "BANK"},
              {"--speech", &speech, "Speech for babble (default: the whole input)", "BANK"},
              {"--rirs", &rirs, "Measured room responses", "BANK"},
              {"--threads", &threads, "Threads to work on (default: all cores)", "N"},
              {"--shard", &shard, "Do only part I of N, counting from 0", "I/N"}});
  return own;
}

GraphOptions JobArguments::graph_options(std::span<const Clip> input, bool needs_speech) const {
  const auto open = [](const std::string& source) {
    return source.empty() ? Bank() : Bank(source);
  };
  GraphOptions options{seed, open(noise), open(speech), open(rirs)};
  // A lone clip cannot be its own babble, so the graph then asks for --speech.
  if (needs_speech && speech.empty() && input.size() > 1) {
    options.speech = Bank(std::vector(input.begin(), input.end()));
  }
  return options;
}

}  // namespace badline::cli
