#include "base/table.hpp"

#include <algorithm>
#include <optional>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace badline::detail {
namespace {

class CellReader {
 public:
  CellReader(std::string_view text, char delimiter, std::string_view origin, std::size_t line)
      : rest_(text), delimiter_(delimiter), origin_(origin), line_(line) {}

  bool done() const { return rest_.empty(); }
  std::size_t line() const { return line_; }

  std::string cell() {
    skip_spaces(rest_);
    if (rest_.starts_with('"')) {
      if (auto cell = quoted_cell()) return *std::move(cell);
      if (delimiter_ != '\t') {
        fail("{}:{}: a quoted cell does not end with a quote; write a quote inside it as \"\"",
             origin_, line_);
      }
    }
    std::size_t size = 0;
    while (size < rest_.size() && !ends_cell(rest_[size])) ++size;
    std::string cell(trim(rest_.substr(0, size)));
    rest_.remove_prefix(size);
    return cell;
  }

  /// Moves past what ended the cell, and says whether the row goes on.
  bool next() {
    if (done()) return false;
    const bool same_row = rest_.front() == delimiter_;
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    line_ += !same_row;
    return same_row;
  }

 private:
  static void skip_spaces(std::string_view& text) {
    while (text.starts_with(' ')) text.remove_prefix(1);
  }

  bool ends_cell(char letter) const {
    return letter == delimiter_ || letter == '\n' || letter == '\r';
  }

  std::optional<std::string> quoted_cell() {
    std::string cell;
    for (std::size_t i = 1; i < rest_.size(); ++i) {
      if (delimiter_ == '\t' && ends_cell(rest_[i])) break;
      if (rest_[i] == '"' && !rest_.substr(++i).starts_with('"')) {
        std::string_view after = rest_.substr(i);
        skip_spaces(after);
        if (!after.empty() && !ends_cell(after.front())) break;
        rest_ = after;
        line_ += std::ranges::count(cell, '\n');
        return std::string(trim(cell));
      }
      if (!rest_.substr(i).starts_with("\r\n")) cell += rest_[i];
    }
    return std::nullopt;
  }

  std::string_view rest_;
  char delimiter_;
  std::string_view origin_;
  std::size_t line_;
};

}  // namespace

void read_table(std::string_view text, char delimiter, std::string_view origin,
                const std::function<bool(TableRow&)>& visit, std::size_t first_line) {
  CellReader reader(text, delimiter, origin, first_line);
  TableRow row;
  while (!reader.done()) {
    row.line = reader.line();
    row.cells.clear();
    do {
      row.cells.push_back(reader.cell());
    } while (reader.next());
    const bool blank = std::ranges::all_of(row.cells, &std::string::empty);
    if (!blank && !visit(row)) return;
  }
}

}  // namespace badline::detail
