#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "base/fail.hpp"
#include "graph/sweep_names.hpp"
#include "normalize/unicode.hpp"
#include "report/html.hpp"
#include "report/tables.hpp"

namespace badline::detail {
namespace {

using Plotted = std::vector<const CurvePoint*>;

/// In percent. With no interval, the ends are the value.
struct PlottedWer {
  explicit PlottedWer(const CurvePoint& entry)
      : value(100 * entry.wer),
        low(entry.wer_interval ? 100 * entry.wer_interval->front() : value),
        high(entry.wer_interval ? 100 * entry.wer_interval->back() : value) {}

  double value, low, high;
};

/// An axis from 0, in round steps.
struct WerAxis {
  explicit WerAxis(const Plotted& entries) {
    double highest = 1;
    for (const CurvePoint* entry : entries) highest = std::max(highest, PlottedWer(*entry).high);
    const double decade = std::pow(10, std::floor(std::log10(highest / 6)));
    for (const double multiple : {10, 5, 2, 1}) {
      if (highest <= 6 * multiple * decade) step = multiple * decade;
    }
    ticks = static_cast<int>(std::ceil(highest / step));
  }

  double share(double wer) const { return wer / (step * ticks); }

  double step = 1;
  int ticks = 1;
};

CurvePoint point_of(const ConditionReport& entry, const std::string& series) {
  return {series, entry.name, entry.sweep, entry.wer(), entry.wer_interval};
}

using NamedEntries = std::vector<std::pair<std::string, Plotted>>;

void add_under(NamedEntries& groups, const std::string& name, const CurvePoint* entry) {
  auto group = std::ranges::find(groups, name, &NamedEntries::value_type::first);
  if (group == groups.end()) group = groups.insert(group, {name, {}});
  group->second.push_back(entry);
}

class SweepChart {
 public:
  SweepChart(const Plotted& entries, Plotted cleans)
      : cleans_(std::move(cleans)),
        axis_(with_clean(entries)),
        title_(title_of_sweep(entries[0]->sweep)) {
    for (const CurvePoint* entry : entries) {
      const Value::Map& values = entry->sweep.at("values").map();
      parameter_ = values.back().first;
      if (std::ranges::count(xs_, values.back().second) == 0) xs_.push_back(values.back().second);
      const std::string settings = settings_of_sweep(entry->sweep);
      const char* const comma = entry->series.empty() || settings.empty() ? "" : ", ";
      add_under(lines_, entry->series + comma + settings, entry);
    }
    numeric_ = xs_.size() > 1 && std::ranges::all_of(xs_, &Value::is_number);
    if (!numeric_) return;
    std::ranges::sort(xs_, {}, &Value::number);
    for (auto& line : lines_) {
      std::ranges::sort(line.second, {}, [&](const CurvePoint* entry) { return x_of(*entry); });
    }
  }

  std::string figure(std::span<const BreakingPoint> breaks) const {
    std::string shapes = axes();
    std::string legend;
    bool has_break = false;
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      const auto& [name, entries] = lines_[i];
      const std::string colour = fmt::format("line{}", i % 6);
      shapes += "<g class=\"" + colour + "\">" + curve(entries);
      for (const CurvePoint* clean : cleans_) {
        const double y = y_at(PlottedWer(*clean).value);
        if (clean->series == entries[0]->series) shapes += svg_line("clean", left, y, right, y);
      }
      for (const BreakingPoint& point : breaks) {
        if (!point.value || std::ranges::count(point.conditions, entries[0]->condition) == 0)
          continue;
        const double y = y_at(100 * point.target_wer);
        const auto [low, high] = point.interval.value_or(std::array{*point.value, *point.value});
        shapes += svg_line("whisker", x_at(std::max(low, xs_[0].number())), y,
                           x_at(std::min(high, xs_.back().number())), y) +
                  svg_line("whisker", x_at(*point.value), y - 6, x_at(*point.value), y + 6);
        has_break = true;
      }
      shapes += "</g>";
      if (name.empty()) continue;
      legend += fmt::format(R"( <span class="{}">&#9679; {}</span>)", colour, html_escaped(name));
    }
    if (!cleans_.empty()) legend += " &middot; dashed: " + html_escaped(cleans_[0]->condition);
    if (has_break) legend += " &middot; cross: breaking point";
    const std::string label = "WER against " + parameter_;
    return "<figure><figcaption>" + html_escaped(title_.empty() ? label : title_ + ": " + label) +
           legend + "</figcaption>" + svg_image(right + 20, bottom + 42, label, shapes) +
           "</figure>\n";
  }

 private:
  static constexpr double left = 48, right = 500, top = 12, bottom = 230, inset = 14;

  Plotted with_clean(Plotted entries) const {
    entries.insert(entries.end(), cleans_.begin(), cleans_.end());
    return entries;
  }

  double x_at(const Value& value) const {
    const double share =
        numeric_ ? (value.number() - xs_[0].number()) / (xs_.back().number() - xs_[0].number())
                 : (std::ranges::find(xs_, value) - xs_.begin() + 0.5) / xs_.size();
    return std::lerp(left + inset, right - inset, share);
  }
  double x_of(const CurvePoint& entry) const {
    return x_at(entry.sweep.at("values").map().back().second);
  }
  double y_at(double wer) const { return std::lerp(bottom, top, axis_.share(wer)); }

  std::string axes() const {
    std::string shapes = svg_text((left + right) / 2, bottom + 36, "middle", parameter_);
    for (int tick = 0; tick <= axis_.ticks; ++tick) {
      const double y = y_at(tick * axis_.step);
      shapes += svg_line("grid", left, y, right, y) +
                svg_text(left - 6, y + 4, "end", fmt::format("{:g}%", tick * axis_.step));
    }
    double free_from = 0;
    for (const Value& value : xs_) {
      const double half_width = 4.0 * display_width(value.to_text()) + 2;
      if (x_at(value) - half_width < free_from) continue;
      shapes += svg_text(x_at(value), bottom + 17, "middle", value.to_text());
      free_from = x_at(value) + half_width;
    }
    return shapes;
  }

  std::string curve(const Plotted& entries) const {
    std::string path;
    std::string upper;
    std::string lower;
    std::string dots;
    for (const CurvePoint* entry : entries) {
      const PlottedWer wer(*entry);
      const auto point = [&](double rate) {
        return fmt::format("{:.1f},{:.1f} ", x_of(*entry), y_at(rate));
      };
      path += point(wer.value);
      upper += point(wer.high);
      lower.insert(0, point(wer.low));
      dots += fmt::format(
          R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.5"><title>{}: {}%</title></circle>)",
          x_of(*entry), y_at(wer.value), html_escaped(entry->condition), percent(entry->wer));
    }
    return fmt::format(R"(<polygon points="{}{}"/><polyline points="{}"/>{})", upper, lower, path,
                       dots);
  }

  Plotted cleans_;
  WerAxis axis_;
  std::string title_;
  std::string parameter_;
  Value::List xs_;
  bool numeric_ = false;
  NamedEntries lines_;
};

}  // namespace

const std::string_view chart_css = R"(
svg { display: block; width: 100%; margin-top: .8rem; font-size: 12px; }
svg text { fill: var(--faint); } svg rect { fill: var(--accent); opacity: .55; }
.grid { stroke: var(--line); } .whisker { stroke: var(--ink); stroke-width: 2; }
.clean { stroke: currentColor; opacity: .7; stroke-dasharray: 5 4; }
polyline { fill: none; stroke: currentColor; stroke-width: 2; }
polygon { fill: currentColor; opacity: .12; } circle { fill: currentColor; }
.line0 { color: var(--accent); } .line1 { color: #d9730d; } .line2 { color: #1b9468; }
.line3 { color: #c2418f; } .line4 { color: #8565d6; } .line5 { color: #8a8a2a; }
.range, .box { stroke: currentColor; } .box { stroke-width: 10; opacity: .35; }
)";

std::string svg_line(std::string_view kind, double x1, double y1, double x2, double y2) {
  return fmt::format(R"(<line class="{}" x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}"/>)", kind,
                     x1, y1, x2, y2);
}

std::string svg_text(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     html_escaped(text));
}

std::string svg_image(double width, double height, std::string_view label,
                      std::string_view shapes) {
  return fmt::format(
      "<svg role=\"img\" aria-label=\"{2}\" viewBox=\"0 0 {0} {1}\" "
      "style=\"max-width:{0}px\">{3}</svg>\n",
      width, height, html_escaped(label), shapes);
}

std::string wer_bars(const Report& report) {
  constexpr double row_height = 26;
  constexpr double plot_width = 640;
  std::vector<CurvePoint> points;
  for (const ConditionReport& entry : report.conditions) {
    if (entry.words > 0) points.push_back(point_of(entry, ""));
  }
  Plotted entries(points.size());
  std::iota(entries.begin(), entries.end(), points.data());
  const WerAxis axis(entries);
  double left = 0;
  for (const CurvePoint* entry : entries)
    left = std::max(left, 7.5 * display_width(entry->condition) + 16);
  const auto x_at = [&](double wer) { return left + plot_width * axis.share(wer); };
  const double bottom = row_height * entries.size();
  std::string shapes;
  for (int tick = 0; tick <= axis.ticks; ++tick) {
    const double x = x_at(tick * axis.step);
    shapes += svg_line("grid", x, 0, x, bottom) +
              svg_text(x, bottom + 15, "middle", fmt::format("{:g}%", tick * axis.step));
  }
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const PlottedWer wer(*entries[i]);
    const double y = (i + 0.5) * row_height;
    shapes += svg_text(left - 8, y + 4, "end", entries[i]->condition);
    shapes += fmt::format(R"(<rect x="{}" y="{}" width="{:.1f}" height="16" rx="2"/>)", left, y - 8,
                          x_at(wer.value) - left);
    shapes += svg_line("whisker", x_at(wer.low), y, x_at(wer.high), y);
  }
  return svg_image(left + plot_width + 24, bottom + 22, "WER under each condition", shapes);
}

std::vector<CurvePoint> curve_points(const Report& report, const std::string& series) {
  std::vector<CurvePoint> points;
  for (const ConditionReport& entry : report.conditions) {
    if (entry.words == 0 || (entry.sweep.is_null() && entry.name != report.clean)) continue;
    points.push_back(point_of(entry, series));
  }
  return points;
}

std::string sweep_curves(std::span<const CurvePoint> points,
                         std::span<const BreakingPoint> breaks) {
  NamedEntries sweeps;
  Plotted cleans;
  for (const CurvePoint& point : points) {
    if (point.sweep.is_null()) {
      cleans.push_back(&point);
    } else {
      const std::string& parameter = point.sweep.at("values").map().back().first;
      add_under(sweeps, point.sweep.at("name").string() + ' ' + parameter, &point);
    }
  }
  std::string html;
  for (const auto& sweep : sweeps) html += SweepChart(sweep.second, cleans).figure(breaks);
  return html.empty() ? html : "<h2>Sweeps</h2>\n<div class=\"columns\">" + html + "</div>\n";
}

}  // namespace badline::detail
