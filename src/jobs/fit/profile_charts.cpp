#include "fit/profile_charts.hpp"

#include <algorithm>

#include "fit/figures.hpp"
#include "fit/spread.hpp"
#include "report/html.hpp"

namespace badline::detail::matching {
namespace {

std::string in_colour(std::size_t profile, std::string_view shapes) {
  return fmt::format(R"(<g class="line{}">{}</g>)", profile % 6, shapes);
}

std::string spectrum_chart(std::span<const Profile> profiles) {
  constexpr double left = 56;
  constexpr double right = 1000;
  constexpr double top = 10;
  constexpr double bottom = 300;
  constexpr double highest_db = 30;
  // A root scale gives room to both ends of a telephone's band.
  const auto x_at = [](double hz) { return std::lerp(left, right, std::sqrt(hz / 8000)); };
  const auto y_at = [&](double db) {
    return std::lerp(top, bottom,
                     (highest_db - std::min(db, highest_db)) / (highest_db - emptiest_band_db));
  };
  std::string shapes;
  for (int db = emptiest_band_db; db <= highest_db; db += 10) {
    shapes += svg_line("grid", left, y_at(db), right, y_at(db)) +
              svg_text(left - 6, y_at(db) + 4, "end", fmt::format("{} dB", db));
  }
  for (const int hz : {100, 300, 500, 1000, 2000, 3400, 5000, 7000}) {
    shapes += svg_line("grid", x_at(hz), top, x_at(hz), bottom) +
              svg_text(x_at(hz), bottom + 17, "middle", fmt::format("{} Hz", hz));
  }
  for (std::size_t i = 0; i < profiles.size(); ++i) {
    if (profiles[i].stretches.empty()) continue;
    std::string middle;
    std::string upper;
    std::string lower;
    for (std::size_t band = 0; band < band_hz.size(); ++band) {
      const std::vector<double> values = column(profiles[i].stretches, mark::first_band + band);
      const auto point = [&](double share) {
        return fmt::format("{:.1f},{:.1f} ", x_at(band_hz[band]), y_at(quantile(values, share)));
      };
      middle += point(0.5);
      upper += point(0.95);
      lower.insert(0, point(0.05));
    }
    shapes += in_colour(
        i, fmt::format(R"(<polygon points="{}{}"/><polyline points="{}"/>)", upper, lower, middle));
  }
  return svg_image(right + 10, bottom + 24, "The long-term spectrum of speech", shapes);
}

std::string box_chart(std::span<const Profile> profiles, std::size_t index) {
  constexpr double left = 20;
  constexpr double right = 320;
  constexpr double row_height = 16;
  const MarkType& type = mark_types()[index];
  double low = unmeasured;
  double high = unmeasured;
  for (const Profile& profile : profiles) {
    low = std::fmin(low, quantile(column(profile.stretches, index), 0.05));
    high = std::fmax(high, quantile(column(profile.stretches, index), 0.95));
  }
  if (!(high > low)) return "";
  const double decade = std::pow(10, std::floor(std::log10((high - low) / 5)));
  double step = decade;
  for (const double multiple : {10, 5, 2, 1}) {
    if (high - low <= 5 * multiple * decade) step = multiple * decade;
  }
  const double first = std::floor(low / step);
  const int ticks = static_cast<int>(std::ceil(high / step) - first);
  const auto x_at = [&](double value) {
    return std::lerp(left, right, (value / step - first) / ticks);
  };
  const double bottom = row_height * static_cast<double>(profiles.size());
  std::string shapes;
  for (int tick = 0; tick <= ticks; ++tick) {
    const double value = (first + tick) * step;
    shapes += svg_line("grid", x_at(value), 0, x_at(value), bottom) +
              svg_text(x_at(value), bottom + 14, "middle", fmt::format("{:g}", rounded(value, 6)));
  }
  for (std::size_t i = 0; i < profiles.size(); ++i) {
    const std::vector<double> values = column(profiles[i].stretches, index);
    if (values.empty()) continue;
    const auto x = [&](double share) { return x_at(quantile(values, share)); };
    const double y = (static_cast<double>(i) + 0.5) * row_height;
    shapes += in_colour(i, svg_line("range", x(0.05), y, x(0.95), y) +
                               svg_line("box", x(0.25), y, x(0.75), y) +
                               fmt::format(R"(<circle cx="{:.1f}" cy="{}" r="4"/>)", x(0.5), y));
  }
  return fmt::format("<figure><figcaption><b>{}</b>: {}</figcaption>{}</figure>\n", type.name,
                     html_escaped(type.meaning),
                     svg_image(right + 20, bottom + 20, type.name, shapes));
}

}  // namespace

std::string profile_charts(std::span<const Profile> profiles, std::span<const std::string> labels) {
  std::string legend;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    legend += fmt::format(R"(<span class="line{}">&#9679; {}</span> &nbsp; )", i % 6,
                          html_escaped(labels[i]));
  }
  std::string boxes;
  for (std::size_t i = 0; i < mark::hum_hz; ++i) boxes += box_chart(profiles, i);
  return fmt::format(
      "<h2>The spectrum of speech</h2>\n<p class=\"note\">{0}The median, and the 5th to 95th "
      "percentile.</p>\n{1}<h2>Spreads</h2>\n<p class=\"note\">{0}The median, the middle half, and "
      "the 5th to 95th percentile.</p>\n<div class=\"columns\">{2}</div>\n",
      legend, spectrum_chart(profiles), boxes);
}

}  // namespace badline::detail::matching
