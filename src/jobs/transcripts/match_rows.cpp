#include <algorithm>
#include <map>
#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "transcripts/transcript_file.hpp"

namespace badline::detail {
namespace {

/// Turns that overlap, and the words that were heard in their time.
struct Stretch {
  std::vector<Turn> turns;
  double end;
  bool is_scored;
  std::string heard;
};

std::vector<Stretch> stretches_of(const TimedText& said) {
  std::vector<Stretch> stretches;
  for (const Turn& turn : said.turns) {
    if (stretches.empty() || turn.start >= stretches.back().end) stretches.push_back({{}, 0, true});
    stretches.back().turns.push_back(turn);
    stretches.back().end = std::max(stretches.back().end, turn.end);
  }
  for (const Turn& turn : said.unscored) stretches.push_back({{turn}, turn.end, false});
  std::ranges::stable_sort(stretches, {}, &Stretch::end);
  return stretches;
}

/// As sclite does, gives each word to the first turn that ends after its middle, or to the last.
void add_rows_by_time(const Transcript& whole, const TimedText& said, const TimedText& heard,
                      std::vector<Transcript>& references, std::vector<Transcript>& hypotheses) {
  std::vector<Stretch> stretches = stretches_of(said);
  for (const Word& word : heard.words) {
    const auto place =
        std::ranges::upper_bound(stretches, (word.start + word.end) / 2, {}, &Stretch::end);
    (place == stretches.end() ? stretches.back() : *place).heard += word.text + ' ';
  }
  std::set<std::string> taken;
  for (Stretch& stretch : stretches) {
    if (!stretch.is_scored) continue;
    const Turn& first = stretch.turns[0];
    std::string id = fmt::format("{}@{}", whole.id, first.start);
    while (!taken.insert(id).second) id += '+';
    references.push_back({id, transcript_of(stretch.turns), first.speaker, whole.line});
    hypotheses.push_back({id, std::move(stretch.heard), "", heard.line});
  }
}

/// An STM file's segments are scored one by one against timed words.
void match_by_time(TranscriptFile& said, TranscriptFile& heard) {
  std::map<std::string_view, std::size_t> places;
  for (std::size_t i = 0; i < heard.rows.size(); ++i) places.emplace(heard.rows[i].id, i);
  std::vector<Transcript> references;
  std::vector<Transcript> hypotheses;
  std::vector<bool> is_used(heard.rows.size());
  for (std::size_t i = 0; i < said.rows.size(); ++i) {
    const TimedText& own = said.timed[i];
    const auto place = places.find(said.rows[i].id);
    if (place == places.end() || own.channel.empty() || own.turns.empty() || !own.words.empty() ||
        (heard.timed[place->second].words.empty() && heard.format != "ctm")) {
      references.push_back(said.rows[i]);
      continue;
    }
    add_rows_by_time(said.rows[i], own, heard.timed[place->second], references, hypotheses);
    is_used[place->second] = true;
  }
  for (std::size_t i = 0; i < heard.rows.size(); ++i) {
    if (!is_used[i]) hypotheses.push_back(heard.rows[i]);
  }
  said.rows = std::move(references);
  heard.rows = std::move(hypotheses);
}

/// CTM has no line for a side on which nothing was heard, so one that it lacks is all deletions.
/// Its ids then tell no sides apart where it has only one of them.
void add_unheard_sides(const TranscriptFile& said, TranscriptFile& heard) {
  const auto side_of = [](const TimedText& timed) {
    return std::pair(ascii_lower(timed.recording), ascii_lower(timed.channel));
  };
  std::map<std::pair<std::string, std::string>, const std::string*> ids_of_sides;
  for (const TimedText& timed : said.timed) ids_of_sides.emplace(side_of(timed), &timed.id);
  std::set<std::string> unheard;
  for (const Transcript& row : said.rows) unheard.insert(row.id);
  for (const Transcript& row : heard.rows) unheard.erase(row.id);
  for (std::size_t i = 0; i < heard.rows.size(); ++i) {
    const auto found = ids_of_sides.find(side_of(heard.timed[i]));
    if (found != ids_of_sides.end() && unheard.erase(*found->second) > 0)
      heard.rows[i].id = *found->second;
  }
  for (const Transcript& row : said.rows) {
    if (unheard.erase(row.id) == 0) continue;
    heard.rows.push_back({row.id, "", "", 0});
    heard.timed.emplace_back();
  }
}

/// Subtitles and the like are of one recording, whatever the file is called.
void match_lone_recording(TranscriptFile& file, TranscriptFile& other) {
  if (file.format == "folder" || file.timed.size() != 1 || !file.timed[0].recording.empty()) return;
  if (other.format == "lines") {
    for (const Transcript& row : std::span(other.rows).subspan(1))
      other.rows[0].text += ' ' + row.text;
    other.rows.resize(1);
    other.rows[0].id = file.rows[0].id;
  } else if (other.rows.size() == 1 && other.format != "kaldi") {
    file.rows[0].id = other.rows[0].id;
  }
}

void drop_spare_blank_lines(TranscriptFile& file, std::size_t wanted) {
  while (file.format == "lines" && file.rows.size() > wanted && file.rows.back().text.empty()) {
    file.rows.pop_back();
  }
}

/// sclite's ids are the same in any letter case.
void match_letter_case(const TranscriptFile& said, TranscriptFile& heard) {
  std::map<std::string, const std::string*> spellings;
  for (const Transcript& row : said.rows) {
    if (!spellings.emplace(ascii_lower(row.id), &row.id).second) return;
  }
  for (Transcript& row : heard.rows) {
    const auto found = spellings.find(ascii_lower(row.id));
    if (found != spellings.end()) row.id = *found->second;
  }
}

}  // namespace

void match_rows(TranscriptFile& references, TranscriptFile& hypotheses) {
  if (references.ids_in_doubt && hypotheses.ids_in_doubt) {
    fail(
        "{}: it is unclear whether each line starts with an id. If it does, pass {}; "
        "for one text on each line, {}; for timed text, its format, such as stm",
        references.name, option("format='kaldi'", "--format kaldi"),
        option("format='lines'", "--format lines"));
  }
  match_lone_recording(hypotheses, references);
  match_lone_recording(references, hypotheses);
  drop_spare_blank_lines(references, hypotheses.rows.size());
  drop_spare_blank_lines(hypotheses, references.rows.size());
  const bool has_lines = references.format == "lines" || hypotheses.format == "lines";
  if (has_lines && references.rows.size() != hypotheses.rows.size()) {
    fail("{} has {} texts and {} has {}; plain lines are paired in their order", references.name,
         references.rows.size(), hypotheses.name, hypotheses.rows.size());
  }
  for (std::size_t i = 0; has_lines && i < references.rows.size(); ++i) {
    std::string& id = references.rows[i].id;
    references.format == "lines" ? id = hypotheses.rows[i].id : hypotheses.rows[i].id = id;
  }
  for (const char* format : {"trn", "stm"}) {
    if (references.format == format || hypotheses.format == format)
      match_letter_case(references, hypotheses);
  }
  if (hypotheses.format == "ctm") add_unheard_sides(references, hypotheses);
  if (!references.timed.empty() && !hypotheses.timed.empty()) match_by_time(references, hypotheses);
}

}  // namespace badline::detail
