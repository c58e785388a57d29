#include <algorithm>
#include <optional>
#include <span>

#include "base/fail.hpp"
#include "base/table.hpp"
#include "base/text.hpp"
#include "read/keyed_lines.hpp"
#include "transcripts/transcript_file.hpp"

namespace badline::detail {
namespace {

[[noreturn]] void refuse_columns(const std::string& origin, std::size_t line) {
  fail("{}:{}: expected an id and a text; other columns need a header that names 'id' and 'text'",
       origin, line);
}

std::vector<Transcript> two_column_transcripts(std::string_view text, char delimiter,
                                               const std::string& origin) {
  std::vector<Transcript> rows;
  read_table(text, delimiter, origin, [&](TableRow& row) {
    while (row.cells.back().empty()) row.cells.pop_back();
    // Lists of a clip's rare words may follow its text.
    while (row.cells.size() > 2 &&
           (row.cells.back() == "[]" || row.cells.back().starts_with("[\"")))
      row.cells.pop_back();
    if (row.cells.size() > 2 || row.cells[0].empty()) refuse_columns(origin, row.line);
    if (rows.empty() && names_an_id_column(row.cells[0])) {  // Such as "id,output".
      if (row.cells.size() == 1) refuse_columns(origin, row.line);
      return true;
    }
    row.cells.resize(2);
    if (rows.empty() && names_a_text_column(row.cells[1])) {
      fail(
          "{}:{}: this may be a header. If it is, call its first column 'id'; if not, put a "
          "header of 'id' and 'text' above it",
          origin, row.line);
    }
    rows.push_back({.id = row.cells[0], .text = row.cells[1], .line = row.line});
    return true;
  });
  return rows;
}

/// "words (id)". CMU Sphinx adds sentence marks, and a score after the id.
std::optional<Transcript> trn_transcript(const Line& line) {
  const std::string_view whole = trim(line.text);
  const std::size_t open = whole.rfind('(');
  if (open == std::string_view::npos || !whole.ends_with(')')) return std::nullopt;
  const std::string_view id = trim(whole.substr(open + 1, whole.size() - open - 2));
  std::string_view words = trim(whole.substr(0, open));
  if (words.starts_with("<s>")) words.remove_prefix(3);
  if (words.ends_with("</s>")) words.remove_suffix(4);
  if (id.empty()) return std::nullopt;
  return Transcript{.id = std::string(id.substr(0, id.find(' '))),
                    .text = std::string(trim(words)),
                    .line = line.number};
}

bool is_trn_comment(const Line& line) { return trim(line.text).starts_with(";;"); }

/// Each line is a text, even an empty one, and its number is its id.
std::vector<Transcript> numbered_transcripts(std::string_view text) {
  const char line_end = text.find('\n') == text.npos ? '\r' : '\n';
  std::vector<Transcript> rows;
  for (std::size_t at = 0, line = 1; at < text.size(); ++line) {
    const std::size_t end = std::min(text.find(line_end, at), text.size());
    rows.push_back({std::to_string(line), std::string(trim(text.substr(at, end - at))), "", line});
    at = end + 1;
  }
  return rows;
}

Transcript kaldi_transcript(const Line& line) {
  const std::string_view whole = trim(line.text);
  const std::size_t end = std::min(whole.find_first_of(" \t"), whole.size());
  return {.id = std::string(whole.substr(0, end)),
          .text = std::string(trim(whole.substr(end))),
          .line = line.number};
}

std::vector<Transcript> line_transcripts(std::string_view text, bool is_trn,
                                         const std::string& origin) {
  std::vector<Transcript> rows;
  for (const Line& line : nonblank_lines(text)) {
    if (is_trn && is_trn_comment(line)) continue;
    const std::optional<Transcript> row = is_trn ? trn_transcript(line) : kaldi_transcript(line);
    if (!row) fail("{}:{}: a trn line must end with its id in brackets", origin, line.number);
    if (!is_trn && row->text.find('\t') != std::string::npos) refuse_columns(origin, line.number);
    rows.push_back(*row);
  }
  if (is_trn || rows.empty() || text.find('\t') != text.npos) return rows;
  // Each text would lose its first word to the id.
  for (const char mark : {'|', ';', ','}) {
    const auto has_mark = [&](const Transcript& row) { return row.id.find(mark) != row.id.npos; };
    if (!std::ranges::all_of(rows, has_mark)) continue;
    fail(
        "{}: the first word of every line holds '{}'. If that ends the id, name the file .csv; if "
        "it is part of the id, put a tab after each id",
        origin, mark);
  }
  return rows;
}

/// A title or a header that both files have would be scored as speech. It shows as a row or two
/// with no digit in the id, above rows that all have one.
void refuse_title(std::span<const Transcript> rows, const std::string& origin) {
  constexpr std::ptrdiff_t most_titles = 3;
  const auto is_numbered = [](const Transcript& row) {
    return row.id.find_first_of("0123456789") != row.id.npos;
  };
  const auto first = std::ranges::find_if(rows, is_numbered);
  const std::ptrdiff_t titles = first - rows.begin();
  if (titles == 0 || titles > most_titles || rows.end() - first <= titles ||
      !std::all_of(first, rows.end(), is_numbered)) {
    return;
  }
  fail(
      "{}:{}: '{:.80}' is unlike the other ids. If this line is a title or a header, remove it; if "
      "it is a transcript, move it to the end",
      origin, rows[0].line, rows[0].id);
}

}  // namespace

bool has_trn_lines(std::string_view text) {
  return std::ranges::all_of(nonblank_lines(text), [](const Line& line) {
    return is_trn_comment(line) || trn_transcript(line).has_value();
  });
}

bool may_lack_ids(std::span<const Transcript> rows) {
  const auto is_unlike_an_id = [](const Transcript& row) {
    return row.id.find_first_of("0123456789_") == row.id.npos;
  };
  // STM and CTM have two times among the next four fields.
  const auto has_times = [](const Transcript& row) {
    std::string_view rest = row.text;
    int times = 0;
    for (int field = 0; field < 4; ++field) {
      const std::string_view word = take_word(rest);
      times += field > 0 && parse_number(word) && word.find('.') != word.npos;
    }
    return times >= 2;
  };
  return std::ranges::any_of(rows, is_unlike_an_id) || std::ranges::all_of(rows, has_times);
}

std::vector<Transcript> plain_transcripts(std::string_view text, std::string_view format,
                                          const std::string& origin) {
  if (format == "lines") return numbered_transcripts(text);
  std::vector<Transcript> rows;
  if (format == "csv" || format == "tsv") {
    // What ends the first id is the delimiter.
    const std::size_t end = text.find_first_of(format == "csv" ? ",;|\t" : "\t");
    rows = two_column_transcripts(text, end == text.npos ? '\t' : text[end], origin);
  } else {
    rows = line_transcripts(text, format == "trn", origin);
  }
  refuse_title(rows, origin);
  return rows;
}

}  // namespace badline::detail
