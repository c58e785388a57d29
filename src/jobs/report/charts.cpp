#include <algorithm>
#include <cmath>
#include <vector>

#include "base/fail.hpp"
#include "normalize/unicode.hpp"
#include "report/html.hpp"
#include "report/tables.hpp"

namespace badline::detail {
namespace {

using Plotted = std::vector<const ConditionReport*>;

/// In percent. With no interval, the ends are the value.
struct PlottedWer {
  explicit PlottedWer(const ConditionReport& entry)
      : value(100 * entry.wer()),
        low(entry.wer_interval ? 100 * entry.wer_interval->front() : value),
        high(entry.wer_interval ? 100 * entry.wer_interval->back() : value) {}

  double value, low, high;
};

/// An axis from 0, in round steps.
struct WerAxis {
  explicit WerAxis(const Plotted& entries) {
    double highest = 1;
    for (const ConditionReport* entry : entries)
      highest = std::max(highest, PlottedWer(*entry).high);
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

Plotted scored_conditions(const Report& report) {
  Plotted entries;
  for (const ConditionReport& entry : report.conditions) {
    if (entry.words > 0) entries.push_back(&entry);
  }
  return entries;
}

using NamedEntries = std::vector<std::pair<std::string, Plotted>>;

void add_under(NamedEntries& groups, const std::string& name, const ConditionReport* entry) {
  auto group = std::ranges::find(groups, name, &NamedEntries::value_type::first);
  if (group == groups.end()) group = groups.insert(group, {name, {}});
  group->second.push_back(entry);
}

class SweepChart {
 public:
  SweepChart(const Plotted& entries, const ConditionReport* clean)
      : clean_(clean), axis_(with_clean(entries)) {
    for (const ConditionReport* entry : entries) {
      const Value::Map& values = entry->sweep.at("values").map();
      parameter_ = values.back().first;
      if (std::ranges::count(xs_, values.back().second) == 0) xs_.push_back(values.back().second);
      std::vector<std::string> others;
      for (std::size_t i = 0; i + 1 < values.size(); ++i) {
        others.push_back(values[i].first + " " + values[i].second.to_text());
      }
      add_under(lines_, join(others), entry);
    }
    numeric_ = xs_.size() > 1 && std::ranges::all_of(xs_, &Value::is_number);
    if (!numeric_) return;
    std::ranges::sort(xs_, {}, &Value::number);
    for (auto& line : lines_) {
      std::ranges::sort(line.second, {},
                        [&](const ConditionReport* entry) { return x_of(*entry); });
    }
  }

  std::string figure(const std::string& name) const {
    std::string shapes = axes();
    std::string legend;
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      const std::string colour = fmt::format("line{}", i % 6);
      shapes += "<g class=\"" + colour + "\">" + curve(lines_[i].second) + "</g>";
      if (lines_[i].first.empty()) continue;
      legend += fmt::format(R"( <span class="{}">&#9679; {}</span>)", colour,
                            html_escaped(lines_[i].first));
    }
    if (clean_) legend += " &middot; dashed: " + html_escaped(clean_->name);
    return "<figure><figcaption>" + html_escaped(name) + legend + "</figcaption>" +
           svg_image(right + 20, bottom + 42, "WER against " + parameter_, shapes) + "</figure>\n";
  }

 private:
  static constexpr double left = 48, right = 500, top = 12, bottom = 230, inset = 14;

  Plotted with_clean(Plotted entries) const {
    if (clean_) entries.push_back(clean_);
    return entries;
  }

  double x_at(const Value& value) const {
    const double share =
        numeric_ ? (value.number() - xs_[0].number()) / (xs_.back().number() - xs_[0].number())
                 : (std::ranges::find(xs_, value) - xs_.begin() + 0.5) / xs_.size();
    return std::lerp(left + inset, right - inset, share);
  }
  double x_of(const ConditionReport& entry) const {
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
    if (!clean_) return shapes;
    const double y = y_at(PlottedWer(*clean_).value);
    return shapes + svg_line("clean", left, y, right, y);
  }

  std::string curve(const Plotted& entries) const {
    std::string path;
    std::string upper;
    std::string lower;
    std::string dots;
    for (const ConditionReport* entry : entries) {
      const PlottedWer wer(*entry);
      const auto point = [&](double rate) {
        return fmt::format("{:.1f},{:.1f} ", x_of(*entry), y_at(rate));
      };
      path += point(wer.value);
      upper += point(wer.high);
      lower.insert(0, point(wer.low));
      dots += fmt::format(
          R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.5"><title>{}: {}%</title></circle>)",
          x_of(*entry), y_at(wer.value), html_escaped(entry->name), percent(entry->wer()));
    }
    return fmt::format(R"(<polygon points="{}{}"/><polyline points="{}"/>{})", upper, lower, path,
                       dots);
  }

  const ConditionReport* clean_;
  WerAxis axis_;
  std::string parameter_;
  Value::List xs_;
  bool numeric_ = false;
  NamedEntries lines_;
};

}  // namespace

std::string wer_bars(const Report& report) {
  constexpr double row_height = 26;
  constexpr double plot_width = 640;
  const Plotted entries = scored_conditions(report);
  const WerAxis axis(entries);
  double left = 0;
  for (const ConditionReport* entry : entries)
    left = std::max(left, 7.5 * display_width(entry->name) + 16);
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
    shapes += svg_text(left - 8, y + 4, "end", entries[i]->name);
    shapes += fmt::format(R"(<rect x="{}" y="{}" width="{:.1f}" height="16" rx="2"/>)", left, y - 8,
                          x_at(wer.value) - left);
    shapes += svg_line("whisker", x_at(wer.low), y, x_at(wer.high), y);
  }
  return svg_image(left + plot_width + 24, bottom + 22, "WER under each condition", shapes);
}

std::string sweep_curves(const Report& report) {
  NamedEntries sweeps;
  const ConditionReport* clean = nullptr;
  for (const ConditionReport* entry : scored_conditions(report)) {
    if (entry->name == report.clean) clean = entry;
    if (!entry->sweep.is_null()) add_under(sweeps, entry->sweep.at("name").string(), entry);
  }
  std::string html;
  for (const auto& [name, entries] : sweeps) html += SweepChart(entries, clean).figure(name);
  return html;
}

}  // namespace badline::detail
