#include "alignment/alternatives.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "normalize/unicode.hpp"

namespace badline::detail {
namespace {

/// Edit distance from a reference with branches. Each row holds, for every start of the hypothesis,
/// the best reading so far.
class ReadingSearch {
 public:
  ReadingSearch(std::string_view hypothesis, const TextRules& rules) : rules_(rules) {
    for_each_word(hypothesis, [&](std::string_view word) { heard_.push_back(word); });
    for (std::size_t j = 0; j <= heard_.size(); ++j) row_.push_back({j * error_cost, 0});
  }

  std::size_t depth() const { return open_.size(); }
  void open() { open_.push_back({row_, {}}); }

  void end_alternative() {
    keep_better(open_.back().best, row_);
    row_ = open_.back().start;
  }

  void close() {
    end_alternative();
    row_ = std::move(open_.back().best);
    open_.pop_back();
  }

  void read(std::string_view text, bool is_optional) {
    rules_.apply(text, normalized_);
    Row without = is_optional ? row_ : Row();
    for_each_word(normalized_.text, [&](std::string_view word) {
      Cell diagonal = row_[0];
      row_[0].cost += error_cost;
      for (std::size_t j = 1; j < row_.size(); ++j) {
        // Of two readings with as many errors, sclite takes the one with fewer substitutions.
        Cell best = diagonal;
        if (word != heard_[j - 1]) best.cost += error_cost + 1;
        for (const Cell& from : {row_[j], row_[j - 1]}) {
          if (from.cost + error_cost < best.cost) best = {from.cost + error_cost, from.last};
        }
        diagonal = std::exchange(row_[j], best);
      }
    });
    record(row_, {text, 0});
    if (!is_optional) return;
    record(without, {"", normalized_.words});
    keep_better(row_, without);
  }

  ChosenReading best() const {
    ChosenReading reading;
    for (std::size_t at = row_.back().last; at != 0; at = pieces_[at].earlier) {
      reading.text.insert(0, " ").insert(0, pieces_[at].text);
      reading.omitted_words += pieces_[at].omitted_words;
    }
    return reading;
  }

 private:
  static constexpr std::uint64_t error_cost = std::uint64_t{1} << 32;
  struct Cell {
    std::uint64_t cost;
    std::size_t last;  ///< In `pieces_`.
  };
  using Row = std::vector<Cell>;
  struct Branching {
    Row start;
    Row best;
  };
  struct Piece {
    std::string_view text;
    std::size_t omitted_words = 0;
    std::size_t earlier = 0;
  };

  static void keep_better(Row& best, const Row& other) {
    if (best.empty()) best = other;
    for (std::size_t j = 0; j < best.size(); ++j) {
      if (other[j].cost < best[j].cost) best[j] = other[j];
    }
  }

  void record(Row& row, Piece piece) {
    piece.earlier = SIZE_MAX;
    for (Cell& cell : row) {
      if (std::exchange(piece.earlier, cell.last) != cell.last) pieces_.push_back(piece);
      cell.last = pieces_.size() - 1;
    }
  }

  const TextRules& rules_;
  std::vector<std::string_view> heard_;
  Row row_;
  std::vector<Branching> open_;
  std::vector<Piece> pieces_{1};
  Normalized normalized_;
};

}  // namespace

std::optional<ChosenReading> nearest_reading(std::string_view reference,
                                             std::string_view hypothesis, const TextRules& rules) {
  constexpr std::size_t deepest = 16;
  if (reference.find('{') == reference.npos) return std::nullopt;
  ReadingSearch search(hypothesis, rules);
  bool offers_a_choice = false;
  for (std::size_t at = 0; at < reference.size();) {
    const std::size_t end =
        std::min(reference.find_first_of(search.depth() > 0 ? "{}/@(" : "{", at), reference.size());
    if (end > at) search.read(reference.substr(at, end - at), false);
    if (end == reference.size()) break;
    at = end + 1;
    const char mark = reference[end];
    offers_a_choice |= mark == '/' || mark == '(';
    if (mark == '{') search.open();
    if (mark == '/') search.end_alternative();
    if (mark == '}') search.close();
    if (search.depth() > deepest) return std::nullopt;
    if (mark != '(') continue;
    const std::size_t close = reference.find(')', at);
    if (close == reference.npos) return std::nullopt;
    search.read(reference.substr(at, close - at), true);
    at = close + 1;
  }
  if (!offers_a_choice || search.depth() > 0) return std::nullopt;
  return search.best();
}

}  // namespace badline::detail
