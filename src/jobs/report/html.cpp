#include "report/html.hpp"

#include "base/fail.hpp"

namespace badline::detail {
namespace {

constexpr std::string_view page_css = R"(
:root { color-scheme: light dark; --ink: #1c2330; --faint: #5d6778; --line: #dde1e8;
  --paper: #fff; --card: #f6f7f9; --accent: #2563c9; }
@media (prefers-color-scheme: dark) { :root { --ink: #e4e8ef; --faint: #9aa4b5; --line: #343b48;
  --paper: #14181f; --card: #1c222b; --accent: #78a9ff; } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  max-width: 1200px; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.6rem; margin: 0; } h2 { font-size: 1.15rem; margin: 2rem 0 .5rem; }
h3 { font-size: 1rem; margin: 0; } h1, h2, h3, .note, .trace { overflow-wrap: anywhere; }
.note, figcaption { color: var(--faint); font-size: .85rem; margin: .4rem 0; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .6rem; text-align: right; border-bottom: 1px solid var(--line);
  white-space: nowrap; }
th { color: var(--faint); font-size: .85rem; } .label { text-align: left; white-space: normal; }
td.label:first-child { white-space: nowrap; } .span { text-align: center; }
.card { background: var(--card); border-radius: 8px; padding: 1rem; margin: 1rem 0; }
.columns { display: grid; gap: 1rem;
  grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)); }
figure { margin: 0; } audio { width: 100%; height: 2.2rem; margin-top: .3rem; }
.spectrogram { position: relative; font-size: .7rem; color: #fff; text-shadow: 0 0 3px #000; }
.spectrogram img { display: block; width: 100%; height: 8rem; border-radius: 4px; }
.spectrogram span { position: absolute; left: .3rem; top: 0; }
.spectrogram span + span { left: auto; top: auto; right: .3rem; bottom: 0; }
.trace { font: .8rem/1.5 ui-monospace, monospace; color: var(--faint); margin: .5rem 0 0;
  padding-left: 1.6rem; }
.trace b { color: var(--ink); }
)";

std::string short_text(const Value& value) {
  return value.is_number() && !value.is_integer() ? fmt::format("{:.4g}", value.number())
                                                  : value.to_text();
}

}  // namespace

std::string html_escaped(std::string_view text) {
  std::string html;
  for (const char letter : text) {
    const bool is_syntax = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    html += is_syntax ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return html;
}

std::string html_page(std::string_view title, std::string_view body_html,
                      std::string_view more_css) {
  return fmt::format(
      "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
      "style-src 'unsafe-inline'; img-src data:; media-src data:\">\n"
      "<title>{0}</title>\n<style>{1}{2}</style>\n</head>\n<body>\n<h1>{0}</h1>\n{3}</body>\n</"
      "html>\n",
      html_escaped(title), page_css, more_css, body_html);
}

std::string html_table(const TextTable& table) {
  std::string html = "<h2>" + html_escaped(table.title) + "</h2>\n<div class=\"scroll\"><table>\n";
  if (!table.spans.empty()) {
    html += "<tr>";
    for (const auto& [heading, width] : table.span_widths()) {
      html += fmt::format(R"(<th class="span" colspan="{}">{}</th>)", width, html_escaped(heading));
    }
    html += "</tr>\n";
  }
  for (std::size_t row = 0; row <= table.rows.size(); ++row) {
    const std::vector<std::string>& cells = row == 0 ? table.header : table.rows[row - 1];
    html += "<tr>";
    for (std::size_t i = 0; i < table.header.size(); ++i) {
      std::string cell = i < cells.size() ? html_escaped(cells[i]) : "";
      if (table.marked.contains({row - 1, i})) cell = fmt::format("<strong>{}</strong>", cell);
      html += fmt::format("<{0}{1}>{2}</{0}>", row == 0 ? "th" : "td",
                          i < table.labels ? " class=\"label\"" : "", cell);
    }
    html += "</tr>\n";
  }
  html += "</table></div>\n";
  return table.note.empty() ? html
                            : html + "<p class=\"note\">" + html_escaped(table.note) + "</p>\n";
}

std::string html_trace(const Trace& trace) {
  std::string html = "<ol class=\"trace\">";
  for (const Value& step : trace.steps) {
    html += "<li><b>" + html_escaped(step.at("type").to_text()) + "</b>";
    for (const auto& [name, value] : step.map()) {
      if (name != "type") html += " " + html_escaped(name + "=" + short_text(value));
    }
    html += "</li>";
  }
  return html + "</ol>\n";
}

}  // namespace badline::detail
