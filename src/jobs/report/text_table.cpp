#include "report/text_table.hpp"

#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "normalize/unicode.hpp"
#include "report/html.hpp"

namespace badline {
namespace detail {
namespace {

using Cells = std::vector<std::string>;

/// Puts a backslash before each of `special`, and spells each of `spelled` as that says.
std::string with_escapes(std::string_view text, std::string_view special,
                         const std::map<char, std::string_view>& spelled = {}) {
  std::string safe;
  for (const char letter : on_one_line(text)) {
    if (special.find(letter) != special.npos) safe += '\\';
    safe += spelled.contains(letter) ? spelled.at(letter) : std::string_view(&letter, 1);
  }
  return safe;
}

std::string markdown_escaped(std::string_view text) {
  return with_escapes(text, "\\`*_[]<>|&~$#@");
}

std::string latex_escaped(std::string_view text) {
  static const std::map<char, std::string_view> commands = {{'\\', "\\textbackslash{}"},
                                                            {'~', "\\textasciitilde{}"},
                                                            {'^', "\\textasciicircum{}"},
                                                            {'<', "\\textless{}"},
                                                            {'>', "\\textgreater{}"},
                                                            {'|', "\\textbar{}"},
                                                            {'"', "\\texttt{\\char34}"},
                                                            {'`', "\\textasciigrave{}"},
                                                            {'[', "{[}"},
                                                            {'*', "{*}"}};
  std::string safe;
  for (const char letter : with_escapes(text, "&%$#_{}", commands)) {
    // TeX would join two of these into a dash or a quotation mark.
    if (safe.ends_with(letter) && (letter == '-' || letter == '\'' || letter == ',')) safe += "{}";
    safe += letter;
  }
  return safe;
}

/// A spreadsheet would run text that starts like a formula.
std::string csv_cell(std::string_view text) {
  std::string cell = on_one_line(text);
  const std::string_view start = trim(cell).substr(0, 1);
  if (start.find_first_of("=+-@") == 0 && !parse_number(cell)) cell.insert(0, "'");
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char letter : cell) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

/// How a format writes its cells.
struct CellStyle {
  std::string (*escape)(std::string_view);
  std::string_view before_mark;
  std::string_view after_mark;
  bool padded = true;
  bool has_spans = false;  ///< If not, each heading starts with the one above it.
};

/// The header and the rows.
std::vector<Cells> lines_of(const TextTable& table, const CellStyle& style) {
  std::vector<Cells> lines{table.header};
  for (std::size_t i = 0; !style.has_spans && i < table.spans.size(); ++i) {
    if (!table.spans[i].empty()) lines[0][i] = table.spans[i] + ": " + lines[0][i];
  }
  lines.insert(lines.end(), table.rows.begin(), table.rows.end());
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    std::size_t width = 0;
    for (Cells& line : lines) {
      line.resize(table.header.size());
      line[column] = style.escape(line[column]);
      if (table.marked.contains({&line - lines.data() - 1, column})) {
        line[column] = fmt::format("{}{}{}", style.before_mark, line[column], style.after_mark);
      }
      width = std::max(width, display_width(line[column]));
    }
    for (Cells& line : lines) {
      std::string& cell = line[column];
      if (style.padded)
        cell.insert(column < table.labels ? cell.size() : 0, width - display_width(cell), ' ');
    }
  }
  return lines;
}

std::string terminal_table(const TextTable& table) {
  std::string text = on_one_line(table.title) + '\n';
  for (const Cells& line : lines_of(table, {on_one_line, "*"})) {
    text += join(line, "  ");
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return table.note.empty() ? text : text + on_one_line(table.note) + '\n';
}

std::string markdown_table(const TextTable& table) {
  std::vector<Cells> lines = lines_of(table, {markdown_escaped, "**", "**"});
  Cells rule;
  for (const std::string& cell : lines[0]) {
    const std::string dashes(std::max<std::size_t>(display_width(cell), 2) - 1, '-');
    rule.push_back(dashes + (rule.size() < table.labels ? '-' : ':'));
  }
  lines.insert(lines.begin() + 1, rule);
  std::string text = "### " + markdown_escaped(table.title) + "\n\n";
  for (const Cells& line : lines) text += "| " + join(line, " | ") + " |\n";
  return table.note.empty() ? text : text + '\n' + markdown_escaped(table.note) + '\n';
}

std::string latex_table(const TextTable& table) {
  const std::vector<Cells> lines = lines_of(table, {latex_escaped, "\\textbf{", "}", true, true});
  std::string text = fmt::format(
      "\\begin{{table}}\n\\centering\\small\n\\caption{{{}}}\n\\begin{{tabular}}{{{}{}}}"
      "\n\\toprule\n",
      latex_escaped(trim(table.title + ". " + table.note)), std::string(table.labels, 'l'),
      std::string(table.header.size() - table.labels, 'r'));
  Cells spans;
  std::string rules;
  std::size_t column = 0;
  for (const auto& [heading, width] : table.span_widths()) {
    spans.push_back(fmt::format("\\multicolumn{{{}}}{{c}}{{{}}}", width, latex_escaped(heading)));
    if (!heading.empty())
      rules += fmt::format("\\cmidrule(lr){{{}-{}}}", column + 1, column + width);
    column += width;
  }
  if (!spans.empty()) text += join(spans, " & ") + " \\\\\n" + rules + '\n';
  for (const Cells& line : lines) {
    text += join(line, " & ") + (&line == lines.data() ? " \\\\\n\\midrule\n" : " \\\\\n");
  }
  return text + "\\bottomrule\n\\end{tabular}\n\\end{table}\n";
}

std::string csv_table(const TextTable& table) {
  std::string text;
  for (const Cells& line : lines_of(table, {.escape = csv_cell, .padded = false}))
    text += join(line, ",") + '\n';
  return text;
}

}  // namespace

std::string on_one_line(std::string_view text) {
  std::string line;
  for (std::size_t next = 0; next < text.size();) {
    const char32_t character = next_character(text, next);
    const bool is_control = character < ' ' || (character >= 0x7F && character < 0xA0);
    append_character(line, is_control ? U' ' : character);
  }
  return line;
}

std::vector<std::pair<std::string, std::size_t>> TextTable::span_widths() const {
  std::vector<std::pair<std::string, std::size_t>> widths;
  for (const std::string& span : spans) {
    if (widths.empty() || widths.back().first != span) widths.emplace_back(span, 0);
    ++widths.back().second;
  }
  return widths;
}

std::string format_tables(std::span<const TextTable> tables, TableFormat format) {
  constexpr std::string (*writers[])(const TextTable&) = {terminal_table, markdown_table,
                                                          latex_table, csv_table, html_table};
  Cells parts;
  if (format == TableFormat::latex) parts.emplace_back("% Needs \\usepackage{booktabs}.");
  for (const TextTable& table : tables) parts.push_back(writers[static_cast<int>(format)](table));
  return join(parts, "\n");
}

}  // namespace detail

TableFormat table_format_named(std::string_view name) {
  const std::vector<std::string> names = {"text", "markdown", "latex", "csv", "html"};
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    detail::fail("there is no format '{}'; {}", name, detail::suggest(name, names));
  return static_cast<TableFormat>(found - names.begin());
}

}  // namespace badline
