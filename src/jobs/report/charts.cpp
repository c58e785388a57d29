#include "report/charts.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/fail.hpp"
#include "normalize/unicode.hpp"
#include "report/html.hpp"
#include "report/tables.hpp"

namespace badline::detail {
namespace {

/// In percent. With no interval, the ends are the value.
struct PlottedWer {
  explicit PlottedWer(const Value& entry)
      : value(100 * entry.at("wer").number()), low(value), high(value) {
    if (const Value& ends = entry.at("wer_interval"); !ends.is_null()) {
      low = 100 * ends.list()[0].number();
      high = 100 * ends.list()[1].number();
    }
  }

  double value, low, high;
};

/// An axis from 0, in round steps.
struct WerAxis {
  explicit WerAxis(const std::vector<const Value*>& entries) {
    double highest = 1;
    for (const Value* entry : entries) highest = std::max(highest, PlottedWer(*entry).high);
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

std::vector<const Value*> scored_conditions(const Value& report) {
  std::vector<const Value*> entries;
  for (const Value& entry : report.at("conditions").list()) {
    if (!entry.at("wer").is_null()) entries.push_back(&entry);
  }
  return entries;
}

using NamedEntries = std::vector<std::pair<std::string, std::vector<const Value*>>>;

void add_under(NamedEntries& groups, const std::string& name, const Value* entry) {
  auto group = std::ranges::find(groups, name, &NamedEntries::value_type::first);
  if (group == groups.end()) group = groups.insert(group, {name, {}});
  group->second.push_back(entry);
}

class SweepChart {
 public:
  SweepChart(const std::vector<const Value*>& entries, const Value* clean)
      : clean_(clean), axis_(with_clean(entries)) {
    for (const Value* entry : entries) {
      const Value::Map& values = entry->at("sweep").at("values").map();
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
      std::ranges::sort(line.second, {}, [&](const Value* entry) { return x_of(*entry); });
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
    if (clean_) legend += " &middot; dashed: " + html_escaped(clean_->at("name").string());
    return "<figure><figcaption>" + html_escaped(name) + legend + "</figcaption>" +
           svg_image(right + 20, bottom + 42, "WER against " + parameter_, shapes) + "</figure>\n";
  }

 private:
  static constexpr double left = 48, right = 500, top = 12, bottom = 230, inset = 14;

  std::vector<const Value*> with_clean(std::vector<const Value*> entries) const {
    if (clean_) entries.push_back(clean_);
    return entries;
  }

  double x_at(const Value& value) const {
    const double share =
        numeric_ ? (value.number() - xs_[0].number()) / (xs_.back().number() - xs_[0].number())
                 : (std::ranges::find(xs_, value) - xs_.begin() + 0.5) / xs_.size();
    return std::lerp(left + inset, right - inset, share);
  }
  double x_of(const Value& entry) const {
    return x_at(entry.at("sweep").at("values").map().back().second);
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

  std::string curve(const std::vector<const Value*>& entries) const {
    std::string path;
    std::string upper;
    std::string lower;
    std::string dots;
    for (const Value* entry : entries) {
      const PlottedWer wer(*entry);
      const auto point = [&](double rate) {
        return fmt::format("{:.1f},{:.1f} ", x_of(*entry), y_at(rate));
      };
      path += point(wer.value);
      upper += point(wer.high);
      lower.insert(0, point(wer.low));
      dots +=
          fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.5"><title>{}: {}%</title></circle>)",
                      x_of(*entry), y_at(wer.value), html_escaped(entry->at("name").string()),
                      percent(entry->at("wer")));
    }
    return fmt::format(R"(<polygon points="{}{}"/><polyline points="{}"/>{})", upper, lower, path,
                       dots);
  }

  const Value* clean_;
  WerAxis axis_;
  std::string parameter_;
  Value::List xs_;
  bool numeric_ = false;
  NamedEntries lines_;
};

}  // namespace

std::string wer_bars(const Value& report) {
  constexpr double row_height = 26;
  constexpr double plot_width = 640;
  const std::vector<const Value*> entries = scored_conditions(report);
  const WerAxis axis(entries);
  double left = 0;
  for (const Value* entry : entries)
    left = std::max(left, 7.5 * display_width(entry->at("name").string()) + 16);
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
    shapes += svg_text(left - 8, y + 4, "end", entries[i]->at("name").string());
    shapes += fmt::format(R"(<rect x="{}" y="{}" width="{:.1f}" height="16" rx="2"/>)", left, y - 8,
                          x_at(wer.value) - left);
    shapes += svg_line("whisker", x_at(wer.low), y, x_at(wer.high), y);
  }
  return svg_image(left + plot_width + 24, bottom + 22, "WER under each condition", shapes);
}

std::string sweep_curves(const Value& report) {
  NamedEntries sweeps;
  const Value* clean = nullptr;
  for (const Value* entry : scored_conditions(report)) {
    if (entry->at("name") == report.at("clean")) clean = entry;
    if (const Value& sweep = entry->at("sweep"); !sweep.is_null())
      add_under(sweeps, sweep.at("name").string(), entry);
  }
  std::string html;
  for (const auto& [name, entries] : sweeps) html += SweepChart(entries, clean).figure(name);
  return html;
}

}  // namespace badline::detail
