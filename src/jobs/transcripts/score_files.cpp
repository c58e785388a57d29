#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>

#include "badline/transcripts.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "metrics/scorer.hpp"
#include "statistics/summary.hpp"
#include "transcripts/hypothesis_rows.hpp"

namespace badline {
namespace {

struct TranscriptFile {
  TranscriptFile(const std::filesystem::path& path, Side side, const std::string& condition)
      : name(path.string()), rows(read_transcripts(path, side)) {
    std::erase_if(rows, [&](const Transcript& row) {
      const Value* own = row.fields.find("condition");
      return !condition.empty() && own && own->to_text() != condition;
    });
    if (rows.empty()) {
      detail::fail("{}: it holds no transcripts{}", name,
                   condition.empty() ? "" : " of the condition '" + condition + "'");
    }
    by_id.reserve(rows.size());
    for (const Transcript& row : rows) {
      const auto [earlier, is_new] = by_id.emplace(row.id, &row);
      if (is_new) continue;
      detail::fail("{}:{}: the id '{}' is also on line {}{}", name, row.line, row.id,
                   earlier->second->line,
                   row.fields.find("condition") ? "; choose one condition with --condition" : "");
    }
  }

  /// For each row, the other file's row with its id.
  std::vector<const Transcript*> partners_in(const TranscriptFile& other) const {
    std::vector<const Transcript*> partners(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (i < other.rows.size() && other.rows[i].id == rows[i].id) {  // The usual case, and quick.
        partners[i] = &other.rows[i];
      } else if (const auto found = other.by_id.find(rows[i].id); found != other.by_id.end()) {
        partners[i] = found->second;
      }
    }
    const auto missing = std::ranges::find(partners, nullptr);
    if (missing == partners.end()) return partners;
    const Transcript& first = rows[missing - partners.begin()];
    const auto more = std::ranges::count(partners, nullptr) - 1;
    detail::fail("{}:{}: the id '{}' is missing from {}{}", name, first.line, first.id, other.name,
                 more > 0 ? fmt::format(", and so are {} more", more) : "");
  }

  std::string name;
  std::vector<Transcript> rows;
  std::unordered_map<std::string_view, const Transcript*> by_id;
};

Value describe_segment(const std::string& id, const Scores& scores,
                       const std::vector<AlignedPair>& alignment) {
  Value::List columns;
  for (const AlignedPair& pair : alignment) {
    columns.emplace_back(Value::List{name_of(pair.edit), pair.reference, pair.hypothesis});
  }
  return Value::Map{{"id", id},
                    {"words", scores.words},
                    {"word_errors", scores.word_errors()},
                    {"alignment", std::move(columns)}};
}

}  // namespace

Value score_files(const std::filesystem::path& references, const std::filesystem::path& hypotheses,
                  const ScoreFilesOptions& options) {
  std::array<std::optional<TranscriptFile>, 2> files;
  detail::parallel_for(files.size(), options.threads, [&](std::size_t i) {
    files[i].emplace(i == 0 ? references : hypotheses, i == 0 ? Side::reference : Side::hypothesis,
                     options.condition);
  });
  const TranscriptFile& said = *files[0];
  const TranscriptFile& heard = *files[1];
  const std::vector<const Transcript*> partners = said.partners_in(heard);
  if (heard.rows.size() > said.rows.size()) heard.partners_in(said);  // Names the one too many.
  detail::refuse_copied_references(heard.rows, heard.name, [&](const Transcript& row) {
    return std::string_view(said.by_id.at(row.id)->text);
  });
  for (const Transcript& row : heard.rows) {
    const Value* error = row.fields.find("error");
    if (!error || !row.text.empty() || error->is_null() || error->to_text().empty()) continue;
    detail::fail("{}:{}: '{}' has an error and no hypothesis: {}", heard.name, row.line, row.id,
                 error->to_text());
  }
  const auto groupings = detail::group_by(options.by, said.rows.size(),
                                          [&](std::size_t i) { return said.rows[i].fields; });
  const auto pair = [&](std::size_t i) {
    return detail::TextPair(said.rows[i].text, partners[i]->text);
  };
  const std::vector<Scores> each =
      detail::score_each(said.rows.size(), pair, {options.normalizer, options.threads});

  detail::ScoreGrid grid{.conditions = {hypotheses.filename().string()}, .scores = {{}}};
  Value::List segments;
  for (std::size_t i = 0; i < each.size(); ++i) {
    grid.ids.push_back(said.rows[i].id);
    grid.speakers.push_back(said.rows[i].speaker);
    grid.scores[0].push_back(&each[i]);
    if (!options.alignments) continue;
    segments.push_back(describe_segment(
        grid.ids[i], each[i], align_words(pair(i).first, pair(i).second, options.normalizer)));
  }
  const Value summary = detail::summarize(
      grid, groupings, {.resamples = options.resamples, .threads = options.threads});
  Value result = summary.at("conditions").list()[0];
  result["statistics"] = summary.at("statistics");
  result["normalizer"] = options.normalizer.describe();
  result["breakdowns"] = summary.at("breakdowns");
  if (options.alignments) result["alignments"] = std::move(segments);
  return result;
}

}  // namespace badline
