#include "report/page.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "report/html.hpp"
#include "report/tables.hpp"

namespace badline::detail {
namespace {

constexpr std::string_view report_css = R"(
a { color: var(--accent); }
.banner { border-radius: 8px; padding: .7rem 1rem; margin: 1rem 0; font-weight: 600; }
.good { background: #1b946833; } .bad { background: #e5484d33; }
)";

constexpr std::string_view clips_css = R"(
.words { margin: .2rem 0 .6rem; line-height: 1.8; overflow-wrap: anywhere; }
del, ins { border-radius: 3px; padding: 1px 3px; }
del { background: #e5484d33; } ins { background: #f0b42955; text-decoration: underline dotted; }
.substitution del { border-radius: 3px 0 0 3px; } .substitution ins { border-radius: 0 3px 3px 0; }
)";

std::string alignment_html(std::string_view condition, const std::vector<AlignedPair>& pairs) {
  std::string words;
  std::size_t errors = 0;
  std::size_t said = 0;
  for (const AlignedPair& pair : pairs) {
    errors += pair.edit != Edit::match;
    said += pair.edit != Edit::insertion;
    if (pair.edit == Edit::match) {
      words += html_escaped(pair.reference) + ' ';
      continue;
    }
    words += fmt::format(R"(<span class="{0}" title="{0}">)", name_of(pair.edit));
    if (pair.edit != Edit::insertion) words += "<del>" + html_escaped(pair.reference) + "</del>";
    if (pair.edit != Edit::deletion) words += "<ins>" + html_escaped(pair.hypothesis) + "</ins>";
    words += "</span> ";
  }
  return fmt::format(
      "<p class=\"note\">{}: {} error{} in {} words</p><p class=\"words\" dir=\"auto\">{}</p>\n",
      html_escaped(condition), errors, errors == 1 ? "" : "s", said, words);
}

std::string worst_clip_html(const WorstClip& clip, const std::string& clean_name) {
  const int rate = clip.degraded.sample_rate;
  const double top_db = spectrogram_top_db(clip.clean_audio);
  return "<section class=\"card\"><h3>" + html_escaped(clip.id) + "</h3>\n" +
         (clip.clean_alignment ? alignment_html(clean_name, *clip.clean_alignment) : "") +
         alignment_html(clip.condition, clip.alignment) + "<div class=\"columns\">" +
         html_audio_figure("original", clip.clean_audio, rate, top_db) +
         html_audio_figure(clip.condition, clip.degraded.audio, rate, top_db) + "</div>\n" +
         html_trace(clip.degraded.trace) + "</section>\n";
}

TextTable failures_table(std::span<const TrialFailure> failures) {
  constexpr std::size_t most = 50;
  TextTable table{.title = "Failures",
                  .header = {"clip", "condition", "in"},
                  .labels = 3,
                  .note = "hypotheses.jsonl has the causes."};
  for (const TrialFailure& failure : failures.first(std::min(most, failures.size()))) {
    table.rows.push_back({failure.id, failure.condition, failure.in});
  }
  if (failures.size() > most)
    table.note += fmt::format(" report.json lists all {}.", failures.size());
  return table;
}

TextTable settings_table(const Report& report) {
  TextTable table{.title = "To reproduce it", .header = {"", ""}, .labels = 2};
  for (const ConditionReport& entry : report.conditions) {
    table.rows.push_back({entry.name, entry.recipe.at("steps").to_json(0)});
  }
  const Value data = report.to_value();
  for (const char* key :
       {"recognizer", "seed", "epoch", "data", "banks", "normalizer", "versions"}) {
    table.rows.push_back({key, fmt::format("{:.600}", data.at(key).to_json(0))});
  }
  return table;
}

std::string banner(bool is_good, std::string_view text) {
  return fmt::format("<p class=\"banner {}\">{}</p>\n", is_good ? "good" : "bad",
                     html_escaped(text));
}

}  // namespace

std::string comparison_page(const Comparison& comparison, std::span<const TextTable> tables) {
  return html_page("Side by side",
                   format_tables(tables, TableFormat::html) + sweep_curves(comparison.curves),
                   chart_css);
}

std::string report_page(const Report& report, bool has_clips_page) {
  const bool is_card = !report.breaking_points.empty();
  TextTable headline = headline_table(report);
  const std::string title = (is_card ? "Breaking points of " : "Robustness of ") +
                            std::exchange(headline.title, "Word error rate");
  std::string body =
      fmt::format("<p class=\"note\">{} &middot; {} clips, seed {}, badline {}</p>\n",
                  html_escaped(report.data.manifest), report.data.clips, report.seed,
                  html_escaped(report.versions.at("badline").string()));
  if (!report.gates.empty()) body += banner(all_passed(report.gates), gates_sentence(report.gates));
  if (report.like) body += banner(report.like->same_audio, repetition_sentence(*report.like));
  const std::string curves = sweep_curves(curve_points(report), report.breaking_points);
  body += is_card ? html_table(breaking_table(report)) + curves + html_table(headline)
                  : html_table(headline) + wer_bars(report) + curves;
  if (!report.gates.empty()) body += html_table(gates_table(report.gates));
  if (report.failed() > 0) body += html_table(failures_table(report.failures));
  const std::vector<ConditionScores> conditions(report.conditions.begin(), report.conditions.end());
  for (const TextTable& table : further_tables(conditions, report.breakdowns))
    body += html_table(table);
  if (has_clips_page) {
    body +=
        "<h2>The clips that lost most</h2>\n<p><a href=\"clips.html\">clips.html</a> has their "
        "audio and transcripts. This page has neither.</p>\n";
  }
  body += html_table(edits_table(report)) + html_table(settings_table(report));
  return html_page(title, body, std::string(chart_css).append(report_css));
}

std::string clips_page(const Report& report, std::span<const WorstClip> worst) {
  std::string body =
      "<p class=\"note\">This page holds audio and transcripts. The text is normalized, with words "
      "<del>said and missed</del> and <ins>heard and not said</ins>.</p>\n";
  for (const WorstClip& clip : worst) body += worst_clip_html(clip, report.clean.value_or(""));
  return html_page("The clips that lost most", body, clips_css);
}

}  // namespace badline::detail
