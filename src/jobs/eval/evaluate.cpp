#include "badline/evaluate.hpp"

#include "eval/run_trials.hpp"
#include "eval/score_and_save.hpp"
#include "recognizers/transcribe.hpp"

namespace badline {

Report evaluate(std::span<const Clip> clips, Recognizer& recognizer,
                std::span<const Condition> conditions, const EvalOptions& options) {
  const detail::EvalJob job(clips, conditions, options);
  const RecognizerInfo info = detail::checked_info(recognizer);
  const RecognizerIdentity identity = detail::identity_of(info);
  detail::Journal journal(job, identity);
  return score_and_save(job, identity, run_trials(job, recognizer, info, journal), journal);
}

Report evaluate(const std::filesystem::path& manifest, Recognizer& recognizer,
                const std::string& conditions, EvalOptions options) {
  options.input = manifest;
  return evaluate(read_clips(manifest, {.threads = options.threads}), recognizer,
                  load_conditions(conditions), options);
}

}  // namespace badline
