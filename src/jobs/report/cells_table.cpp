#include <algorithm>
#include <cmath>
#include <map>

#include "base/fail.hpp"
#include "report/cells.hpp"
#include "report/tables.hpp"

namespace badline::detail {
namespace {

using Labels = std::vector<std::string>;

const Labels& dimensions() {
  static const Labels names = {"set", "group", "condition", "model", "metric"};
  return names;
}

bool is_rate(const std::string& metric) {
  return metric.find(':') != metric.npos || metric.ends_with("wer") || metric.ends_with("cer") ||
         metric.ends_with("_rate") || metric.ends_with("accuracy");
}

std::string metric_heading(std::string metric) {
  static const std::map<std::string, std::string> usual = {
      {"wer", "WER"},
      {"cer", "CER"},
      {"cp_wer", "cpWER"},
      {"cp_cer", "cpCER"},
      {"sc_accuracy", "scAcc"},
      {"real_time_factor", "RTF"},
      {"digit_sequence_error_rate", "digit sequences wrong"}};
  const char* const unit = is_rate(metric) ? " %" : "";
  if (const std::size_t colon = metric.find(':'); colon != metric.npos) {
    const std::string rate = metric.substr(0, colon);
    metric = metric.substr(colon + 1) + ' ' + (rate == "f1" ? "F1" : rate);
  }
  return (usual.contains(metric) ? usual.at(metric) : metric) + unit;
}

std::string cell_text(const ComparedCell& cell) {
  if (is_rate(cell.metric) || std::isnan(cell.value)) return percent(cell.value);
  return cell.value >= 100 ? fmt::format("{:.0f}", cell.value) : fmt::format("{:.3g}", cell.value);
}

std::string label_in(const ComparedCell& cell, const std::string& dimension) {
  const Labels all = {cell.set, cell.group, cell.condition, cell.model,
                      metric_heading(cell.metric)};
  return all.at(std::ranges::find(dimensions(), dimension) - dimensions().begin());
}

/// The rows or the columns: each combination of their dimensions' labels that a cell has.
class TableAxis {
 public:
  TableAxis(Labels names, std::span<const ComparedCell> cells)
      : names_(std::move(names)), orders_(names_.size()) {
    for (const ComparedCell& cell : cells) lines_.emplace(key_of(cell), 0);
    std::size_t place = 0;
    for (auto& line : lines_) line.second = place++;
  }

  std::size_t place_of(const ComparedCell& cell) { return lines_.at(key_of(cell)); }

  std::vector<Labels> labels() const {
    std::vector<Labels> all;
    for (const auto& line : lines_) {
      Labels& own = all.emplace_back();
      for (const std::size_t place : line.first) own.push_back(orders_[own.size()][place]);
    }
    return all;
  }

 private:
  /// Labels keep the order in which they first come.
  std::vector<std::size_t> key_of(const ComparedCell& cell) {
    std::vector<std::size_t> key;
    for (Labels& order : orders_) {
      const std::string label = label_in(cell, names_[key.size()]);
      key.push_back(std::ranges::find(order, label) - order.begin());
      if (key.back() == order.size()) order.push_back(label);
    }
    return key;
  }

  Labels names_;
  std::vector<Labels> orders_;
  std::map<std::vector<std::size_t>, std::size_t> lines_;
};

TextTable unrounded_cells(const Comparison& comparison) {
  TextTable table{.header = dimensions()};
  table.header.insert(table.header.end(), {"value", "best"});
  for (const ComparedCell& cell : comparison.cells) {
    table.rows.push_back({cell.set, cell.group, cell.condition, cell.model, cell.metric,
                          std::isnan(cell.value) ? "" : Value(cell.value).to_text(),
                          cell.best ? "true" : "false"});
  }
  return table;
}

}  // namespace

void check_layout(const TableLayout& layout) {
  Labels named = layout.rows;
  named.insert(named.end(), layout.columns.begin(), layout.columns.end());
  for (const std::string& name : named) {
    if (std::ranges::count(dimensions(), name) == 0) {
      fail("a table has no dimension '{}'; {}", name, suggest(name, dimensions()));
    }
    if (std::ranges::count(named, name) > 1) fail("'{}' is in the table twice", name);
  }
}

TextTable cells_table(const Comparison& comparison, bool unrounded) {
  if (unrounded) return unrounded_cells(comparison);
  const std::vector<ComparedCell>& cells = comparison.cells;
  check_layout(comparison.layout);
  Labels down = comparison.layout.rows;
  Labels across = comparison.layout.columns;
  Labels constant;
  for (const std::string& name : dimensions()) {
    if (std::ranges::count(down, name) + std::ranges::count(across, name) > 0) continue;
    const std::string first = label_in(cells[0], name);
    const bool varies = std::ranges::any_of(
        cells, [&](const ComparedCell& cell) { return label_in(cell, name) != first; });
    if (varies || (name == "condition" && down.empty()) || (name == "metric" && across.empty())) {
      // What is left goes to the side that was not given, if there is one.
      const bool has_rows = !comparison.layout.rows.empty();
      const bool is_free = has_rows == !comparison.layout.columns.empty();
      const bool is_usually_across = name == "model" || name == "metric";
      ((is_free || !varies ? is_usually_across : has_rows) ? across : down).push_back(name);
    } else if (!first.empty()) {
      constant.insert(name == "metric" ? constant.begin() : constant.end(), first);
    }
  }

  TableAxis rows(down, cells);
  TableAxis columns(across, cells);
  TextTable table{.title = constant.empty() ? "Side by side" : join(constant),
                  .header = down,
                  .rows = rows.labels(),
                  .labels = down.size()};
  std::ranges::replace(table.header, std::string("group"), comparison.layout.by);
  if (across.size() > 1) table.spans.resize(down.size());
  for (Labels labels : columns.labels()) {
    table.header.push_back(labels.empty() ? "" : labels.back());
    if (across.size() < 2) continue;
    labels.pop_back();
    table.spans.push_back(join(labels));
  }
  for (Labels& row : table.rows) row.resize(table.header.size(), "-");
  for (const ComparedCell& cell : cells) {
    const std::pair place(rows.place_of(cell), down.size() + columns.place_of(cell));
    table.rows[place.first][place.second] = cell_text(cell);
    if (cell.best) table.marked.insert(place);
  }
  Labels notes = comparison.notes;
  if (comparison.reports.size() > 1) {
    notes.insert(notes.begin(),
                 "A figure is marked if it is better than each other model's, by a paired test.");
  }
  table.note = join(notes, " ");
  return table;
}

}  // namespace badline::detail
