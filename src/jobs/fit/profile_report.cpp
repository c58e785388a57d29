#include <algorithm>

#include "fit/figures.hpp"
#include "fit/profile_charts.hpp"
#include "fit/spread.hpp"
#include "report/html.hpp"

namespace badline {
namespace detail::matching {
namespace {

std::vector<std::string> labels_of(const ProfileReport& report) {
  std::vector<std::string> labels = report.labels;
  if (!labels.empty() && labels.size() != report.profiles.size()) {
    fail("there are {} labels for {} inputs; give one for each", labels.size(),
         report.profiles.size());
  }
  while (labels.size() < report.profiles.size()) {
    labels.push_back(fmt::format("input {}", labels.size() + 1));
  }
  return labels;
}

/// Such as "8000", or "8000 (90%), 16000 (10%)".
std::string shares_cell(const Value& counts) {
  double total = 0;
  for (const auto& entry : counts.map()) total += entry.second.number();
  std::vector<std::string> words;
  for (const auto& [key, count] : counts.map()) {
    if (count.number() == 0) continue;
    std::string name = key;
    std::ranges::replace(name, '_', ' ');
    words.push_back(count.number() == total
                        ? name
                        : fmt::format("{} ({:.0f}%)", name, 100 * count.number() / total));
  }
  return join(words);
}

TextTable blank_table(std::string title, const ProfileReport& report) {
  TextTable table{.title = std::move(title), .header = labels_of(report)};
  table.header.insert(table.header.begin(), "");
  return table;
}

TextTable inputs_table(const ProfileReport& report) {
  TextTable table = blank_table("Inputs", report);
  table.rows = {{"clips"},     {"unreadable clips"}, {"sides"},       {"sides with no speech"},
                {"minutes"},   {"minutes of talk"},  {"sample rate"}, {"channels"},
                {"companding"}};
  for (const Profile& profile : report.profiles) {
    const Value data = profile.to_value();
    const std::array cells = {std::to_string(profile.clips),
                              std::to_string(profile.failures.size()),
                              std::to_string(profile.sides),
                              std::to_string(profile.sides_without_speech),
                              fmt::format("{:.1f}", profile.duration_s / 60),
                              fmt::format("{:.1f}", profile.talk_s / 60),
                              shares_cell(data.at("sample_rates")),
                              shares_cell(data.at("channels")),
                              shares_cell(data.at("companding"))};
    for (std::size_t i = 0; i < cells.size(); ++i) table.rows[i].push_back(cells[i]);
  }
  return table;
}

std::string mark_cell(const Profile& profile, std::size_t index) {
  const std::vector<double> values = column(profile.stretches, index);
  const bool is_fault = index >= mark::dropout_ms && index <= mark::hum_hz;
  if (values.empty())
    return is_fault && !profile.stretches.empty() ? "none found" : "not measurable";
  const double resolution = mark_types()[index].resolution;
  const int decimals = resolution > 10 || is_fault ? 0 : resolution < 1 ? 2 : 1;
  const auto at = [&](double share) {
    return fmt::format("{:.{}f}", rounded(quantile(values, share), decimals), decimals);
  };
  std::string cell = fmt::format("{} ({} to {})", at(0.5), at(0.05), at(0.95));
  if (values.size() == profile.stretches.size()) return cell;
  return fmt::format("{} in {}%", cell,
                     std::max<std::size_t>(1, 100 * values.size() / profile.stretches.size()));
}

TextTable marks_table(const ProfileReport& report) {
  TextTable table = blank_table("Marks", report);
  table.note =
      "The median, and the 5th to 95th percentile, over stretches of about 10 s of talk. "
      "Reverberation, codecs other than G.711, and loss that was concealed are not measured.";
  for (std::size_t i = 0; i < mark::count; ++i) {
    std::vector<std::string> row = {mark_types()[i].name};
    bool is_empty_band = i >= mark::first_band + narrow_bands;
    for (const Profile& profile : report.profiles) {
      row.push_back(mark_cell(profile, i));
      is_empty_band &= !(quantile(column(profile.stretches, i), 0.95) > emptiest_band_db);
    }
    if (!is_empty_band) table.rows.push_back(std::move(row));
  }
  return table;
}

TextTable distances_table(const ProfileReport& report) {
  const std::vector<std::string> labels = labels_of(report);
  TextTable table{.title = "Distance from " + labels[0],
                  .header = {"", "marks that make most of it", "distance"},
                  .labels = 2,
                  .note = "In standard deviations of " + labels[0] +
                          ". A match is about as near as its own halves are to each other."};
  const auto cell = [](double distance, const char* otherwise) {
    return std::isnan(distance) ? otherwise : fmt::format("{:.2f}", distance);
  };
  for (std::size_t i = 1; i < labels.size(); ++i) {
    const ProfileDistance apart = profile_distance(report.profiles[0], report.profiles[i]);
    table.rows.push_back({labels[i], largest_parts(apart.parts), cell(apart.total, "no speech")});
  }
  table.rows.push_back(
      {"its own halves", "", cell(distance_between_halves(report.profiles[0]), "too few calls")});
  return table;
}

}  // namespace
}  // namespace detail::matching

Value ProfileReport::to_value() const {
  using namespace detail::matching;
  const std::vector<std::string> names = labels_of(*this);
  Value::List inputs;
  for (std::size_t i = 0; i < profiles.size(); ++i) {
    Value input = profiles[i].to_value();
    input.map().insert(input.map().begin(), {"label", names[i]});
    if (i == 0) {
      input["between_halves"] = json_figure(distance_between_halves(profiles[0]));
    } else {
      const ProfileDistance apart = profile_distance(profiles[0], profiles[i]);
      input["distance"] = json_figure(apart.total);
      input["distance_parts"] = json_parts(apart.parts);
    }
    inputs.push_back(std::move(input));
  }
  return Value::Map{{"inputs", std::move(inputs)}};
}

std::string ProfileReport::text() const {
  using namespace detail::matching;
  std::vector tables = {inputs_table(*this), marks_table(*this)};
  if (profiles.size() > 1) tables.push_back(distances_table(*this));
  return detail::format_tables(tables, TableFormat::text);
}

std::string ProfileReport::page() const {
  using namespace detail;
  using namespace detail::matching;
  const bool compares = profiles.size() > 1;
  return html_page(compares ? "Profiles side by side" : "Profile",
                   (compares ? html_table(distances_table(*this)) : "") +
                       html_table(inputs_table(*this)) +
                       profile_charts(profiles, labels_of(*this)) + html_table(marks_table(*this)),
                   chart_css);
}

}  // namespace badline
