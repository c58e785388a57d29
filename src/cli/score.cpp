#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "badline/transcripts.hpp"
#include "cli/scoring_arguments.hpp"
#include "cli/terminal.hpp"
#include "normalize/unicode.hpp"
#include "report/tables.hpp"

namespace badline::cli {
namespace {

struct ScoreArguments {
  std::string references;
  std::string hypotheses;
  bool json = false;
  ScoreFilesOptions options;
  ScoringArguments scoring;
};

void print_alignment(const AlignedSegment& segment) {
  constexpr const char* edit_marks[] = {"", "S", "D", "I"};
  std::string lines[] = {"  ref:", "  hyp:", "      "};
  for (const AlignedPair& pair : segment.alignment) {
    std::string cells[] = {printable(pair.reference), printable(pair.hypothesis),
                           edit_marks[static_cast<int>(pair.edit)]};
    const std::size_t width = std::max(
        {detail::display_width(cells[0]), detail::display_width(cells[1]), std::size_t{1}});
    for (int i = 0; i < 3; ++i) {
      const char filler = cells[i].empty() && i < 2 ? '*' : ' ';
      lines[i] += ' ' + cells[i].append(width - detail::display_width(cells[i]), filler);
    }
  }
  fmt::print("{}: {} wrong in {} words\n", printable(segment.id), segment.word_errors,
             segment.words);
  for (const std::string& line : lines)
    fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
}

ExitStatus run_score(ScoreArguments& given) {
  given.options.normalizer = given.scoring.normalizer();
  given.options.by = given.scoring.fields();
  given.options.resamples = given.scoring.resamples;
  const FileScores result = score_files(given.references, given.hypotheses, given.options);
  if (given.json) {
    fmt::print("{}\n", result.to_value().to_json(2));
    return done;
  }
  if (result.alignments) std::ranges::for_each(*result.alignments, print_alignment);
  fmt::print("{}", detail::format_tables(detail::score_tables(result), TableFormat::text));
  return done;
}

}  // namespace

Command score_command() {
  auto given = std::make_shared<ScoreArguments>();
  return {
      .name = "score",
      .summary = "Score hypotheses against references, joined by id",
      .examples =
          "  badline score ref.txt hyp.txt\n"
          "  badline score test.jsonl predictions.jsonl --language hu --by domain --json\n"
          "  badline score test.jsonl results/hypotheses.jsonl --condition g711 --alignments",
      .arguments = given->scoring.after(
          {{"REF", &given->references, "Transcripts: text, trn, a table, JSON Lines, or timed text",
            "", true},
           {"HYP", &given->hypotheses, "The same, or JSON Lines with pred_text", "", true},
           {"--format", &given->options.format,
            "Of files whose names do not tell: kaldi, lines, trn, stm, ctm...", "NAME"},
           {"--json", &given->json, "Print every figure as JSON"},
           {"--alignments", &given->options.alignments, "Show each segment's word alignment"},
           {"--condition", &given->options.condition, "Take only this condition's rows", "NAME"},
           {"--threads", &given->options.threads, "Threads to work on (default: all cores)", "N"}}),
      .run = [given] { return run_score(*given); }};
}

}  // namespace badline::cli
