#include <algorithm>
#include <unordered_map>

#include "base/text.hpp"
#include "metrics/scorer.hpp"
#include "statistics/summary.hpp"
#include "statistics/summary_json.hpp"
#include "transcripts/transcript_file.hpp"

namespace badline {
namespace detail {

void json_fields(auto& field, AlignedSegment& self) {
  std::vector<std::array<std::string_view, 3>> columns;
  for (const AlignedPair& pair : self.alignment) {
    columns.push_back({name_of(pair.edit), pair.reference, pair.hypothesis});
  }
  BADLINE_FIELDS(self.id, self.words, self.word_errors);
  field("alignment", columns);
}

void json_fields(auto& field, SegmentErrors& self) {
  BADLINE_FIELDS(self.id, self.words, self.word_errors);
}

void json_fields(auto& field, FileScores& self) {
  json_fields(field, static_cast<ConditionScores&>(self));
  BADLINE_FIELDS(self.statistics, self.normalizer, self.breakdowns, self.most_errors);
  field.if_set("alignments", self.alignments);
}

namespace {

TranscriptFile read_condition(const std::filesystem::path& path, Side side,
                              const ScoreFilesOptions& options,
                              const std::function<void(const Value&)>& see) {
  const std::string& condition = options.condition;
  TranscriptFile file(
      path, side,
      [&](const Value& row) {
        const bool wanted = condition.empty() || !find_field(row, "condition") ||
                            text_of_field(row, "condition") == condition;
        if (wanted) see(row);
        return wanted;
      },
      options.format);
  if (!file.rows.empty()) return file;
  fail("{}: it holds no transcripts{}", file.name,
       condition.empty() ? "" : " of the condition '" + condition + "'");
}

void refuse_failure(const Value& row) {
  const std::string error = text_of_field(row, "error");
  if (error.empty()) return;
  const Value* text = find_field(row, hypothesis_field);
  if (!label_of(text ? text : find_field(row, text_field)).value_or("").empty()) return;
  fail("the row has an error and no hypothesis: {}", error);
}

/// For each of a file's rows, the text of the other's row with its id.
std::vector<std::string_view> partners_of(const TranscriptFile& file, const TranscriptFile& other) {
  const std::string hint =
      file.ids_in_doubt || other.ids_in_doubt
          ? ". For lines without ids, pass " + detail::option("format='lines'", "--format lines")
          : "";
  std::unordered_map<std::string_view, const Transcript*> by_id(other.rows.size());
  for (const Transcript& row : other.rows) {
    const auto [earlier, is_new] = by_id.emplace(row.id, &row);
    if (is_new) continue;
    fail("{}:{}: the id '{}' is also on line {}; for one of several conditions, give {}{}",
         other.name, row.line, row.id, earlier->second->line, detail::option("condition"), hint);
  }
  std::vector<std::string_view> partners;
  const Transcript* missing = nullptr;
  for (const Transcript& row : file.rows) {
    const auto found = by_id.find(row.id);
    if (found != by_id.end()) partners.emplace_back(found->second->text);
    if (found == by_id.end() && !missing) missing = &row;
  }
  if (!missing) return partners;
  const std::size_t more = file.rows.size() - partners.size() - 1;
  fail("{}:{}: the id '{}' is missing from {}{}{}", file.name, missing->line, missing->id,
       other.name, more > 0 ? fmt::format(", and so are {} more", more) : "", hint);
}

/// Each reference's scores. The hypotheses are let go before any more memory is needed.
std::vector<Scores> score_against(TranscriptFile& said, const std::filesystem::path& hypotheses,
                                  const ScoreFilesOptions& options, FileScores& result) {
  TranscriptFile heard = read_condition(hypotheses, Side::hypothesis, options, refuse_failure);
  if (std::error_code absent;
      equivalent(hypotheses, said.name, absent) && !heard.names_hypotheses) {
    fail("{} is given twice, and has no hypotheses under any of: {}", heard.name,
         join(hypothesis_field.names));
  }
  if (!options.format.empty() && !said.took_given_format && !heard.took_given_format) {
    fail("the format '{}' has no effect: the names of both files tell theirs", options.format);
  }
  match_rows(said, heard);
  const std::vector<std::string_view> texts = partners_of(said, heard);
  // With the same ids in the same order, which is usual, nothing more can be wrong.
  if (!std::ranges::equal(said.rows, heard.rows, {}, &Transcript::id, &Transcript::id))
    partners_of(heard, said);
  std::vector<Scores> each =
      score_each(texts.size(), [&](std::size_t i) { return TextPair(said.rows[i].text, texts[i]); },
                 {options.normalizer, options.threads});
  heard.refuse_as_copy_of_references(std::ranges::count(each, 0U, &Scores::word_errors));
  if (options.alignments) result.alignments.emplace();
  for (std::size_t i = 0; result.alignments && i < each.size(); ++i) {
    result.alignments->push_back({said.rows[i].id, each[i].words, each[i].word_errors(),
                                  align_words(said.rows[i].text, texts[i], options.normalizer)});
  }
  return each;
}

std::vector<SegmentErrors> most_errors_in(const TranscriptFile& said,
                                          std::span<const Scores> each) {
  constexpr std::size_t wanted = 5;
  std::vector<SegmentErrors> worst;
  for (std::size_t i = 0; i < each.size(); ++i) {
    const std::size_t errors = each[i].word_errors();
    if (errors <= (worst.size() < wanted ? 0 : worst.back().word_errors)) continue;
    worst.insert(
        std::ranges::upper_bound(worst, errors, std::greater(), &SegmentErrors::word_errors),
        {said.rows[i].id, each[i].words, errors});
    worst.resize(std::min(wanted, worst.size()));
  }
  return worst;
}

}  // namespace
}  // namespace detail

FileScores score_files(const std::filesystem::path& references,
                       const std::filesystem::path& hypotheses, const ScoreFilesOptions& options) {
  std::optional<detail::Groupings> groupings(std::in_place, options.by);
  detail::TranscriptFile said = detail::read_condition(
      references, Side::reference, options, [&](const Value& row) { groupings->add(row); });
  if (said.format.empty()) groupings->require_fields();
  FileScores result{.normalizer = options.normalizer.describe()};
  const std::vector<Scores> each = detail::score_against(said, hypotheses, options, result);
  result.most_errors = detail::most_errors_in(said, each);
  // Rows without named fields may have been joined or parted since.
  if (!said.format.empty() && !options.by.empty()) {
    groupings.emplace(options.by);
    for (const Transcript& row : said.rows) {
      groupings->add(row.speaker.empty() ? Value::Map() : Value::Map{{"speaker", row.speaker}});
    }
    groupings->require_fields();
  }

  detail::ScoreGrid grid{.conditions = {hypotheses.filename().string()}, .scores = {{}}};
  for (std::size_t i = 0; i < each.size(); ++i) {
    grid.ids.emplace_back(said.rows[i].id);
    grid.speakers.emplace_back(said.rows[i].speaker);
    grid.scores[0].push_back(&each[i]);
  }
  const BootstrapOptions resampling{.resamples = options.resamples, .threads = options.threads};
  const Summary<> summary = summarize(grid, resampling);
  static_cast<ConditionScores&>(result) = summary.conditions[0];
  result.statistics = summary.statistics;
  result.breakdowns = groupings->break_down(grid, resampling);
  return result;
}

Value FileScores::to_value() const { return detail::json_of(*this); }

}  // namespace badline
