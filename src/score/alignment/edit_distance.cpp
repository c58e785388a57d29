#include "alignment/edit_distance.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

namespace badline::detail {
namespace {

constexpr std::size_t no_block = std::numeric_limits<std::size_t>::max();

std::ptrdiff_t rise_of(const Block& block, std::uint64_t rows = ~std::uint64_t{0}) {
  return std::popcount(block.plus & rows) - std::popcount(block.minus & rows);
}

}  // namespace

void Pattern::assign(Symbols symbols) {
  blocks_ = (symbols.size() + 63) / 64;
  const std::size_t alphabet = symbols.empty() ? 0 : *std::ranges::max_element(symbols) + 1;
  cursors_.assign(alphabet + 1, 0);
  for (const Symbol symbol : symbols) ++cursors_[symbol];
  starts_.resize(alphabet + 1);
  std::uint32_t total = 0;
  for (std::size_t symbol = 0; symbol < alphabet; ++symbol) {
    const std::size_t most = std::min<std::size_t>(cursors_[symbol], blocks_);
    starts_[symbol] = cursors_[symbol] = total;
    total += most + 1;
  }
  starts_[alphabet] = cursors_[alphabet] = total;  // Where any symbol beyond the alphabet looks.
  rows_.assign(total + 1, {no_block, 0});
  for (std::size_t row = 0; row < symbols.size(); ++row) {
    std::uint32_t& cursor = cursors_[symbols[row]];
    cursor += rows_[cursor].block < row / 64;
    rows_[cursor].block = row / 64;
    rows_[cursor].mask |= std::uint64_t{1} << (row % 64);
  }
}

void Pattern::advance(Block* column, std::size_t first, std::size_t last, Symbol symbol) const {
  // The band moves slowly, so the symbol's rows in it are next to where they were last time.
  symbol = std::min<std::size_t>(symbol, starts_.size() - 1);
  std::uint32_t& cursor = cursors_[symbol];
  while (cursor > starts_[symbol] && rows_[cursor - 1].block >= first) --cursor;
  while (rows_[cursor].block < first) ++cursor;
  const Rows* rows = &rows_[cursor];
  std::uint64_t carry_plus = 1;
  std::uint64_t carry_minus = 0;
  for (std::size_t index = first; index < last; ++index) {
    const std::uint64_t here = rows->block == index;
    const std::uint64_t equal = (rows->mask & -here) | carry_minus;
    rows += here;
    const auto [plus, minus] = column[index];
    const std::uint64_t same_as_diagonal = (((equal & plus) + plus) ^ plus) | equal | minus;
    const std::uint64_t grew = minus | ~(same_as_diagonal | plus);
    const std::uint64_t shrank = same_as_diagonal & plus;
    const std::uint64_t grew_above = grew << 1 | carry_plus;
    const std::uint64_t shrank_above = shrank << 1 | carry_minus;
    carry_plus = grew >> 63;
    carry_minus = shrank >> 63;
    column[index] = {shrank_above | ~(same_as_diagonal | grew_above),
                     grew_above & same_as_diagonal};
  }
}

std::size_t Aligner::first_block(std::size_t column) const {
  return std::max<std::ptrdiff_t>(column - band_.above - 2, 0) / 64;
}

std::size_t Aligner::last_block(std::size_t column) const {
  const std::size_t row = std::max<std::ptrdiff_t>(column + band_.below, 0);
  return std::min(pattern_.blocks(), row / 64 + 1);
}

std::size_t Aligner::band_width() const {
  return std::min<std::size_t>(pattern_.blocks(), (band_.above + band_.below) / 64 + 3);
}

/// Makes `column` from the one before it.
void Aligner::advance(std::size_t column) {
  const std::size_t first = first_block(column);
  if (first > first_block(column - 1)) top_ += rise_of(column_[first - 1]);
  ++top_;
  pattern_.advance(column_.data(), first, last_block(column), hypothesis_[column - 1]);
}

/// Drops the diagonals that cannot reach the goal. Distances never fall along a diagonal, and each
/// diagonal between a cell and the goal costs an error, so what is dropped is never needed again.
void Aligner::narrow(std::size_t column, const Goal& goal) {
  const std::size_t first = first_block(column);
  const std::size_t last = last_block(column);
  const auto here = static_cast<std::ptrdiff_t>(column);
  const std::ptrdiff_t in_line = goal.row - (goal.column - column);
  std::ptrdiff_t distance = top_;
  for (std::size_t block = first; block < last; distance += rise_of(column_[block++])) {
    const std::ptrdiff_t row = 64 * block;
    if (std::cmp_less_equal(distance + std::abs(row - in_line), goal.errors)) continue;
    if (row <= in_line) band_.above = std::min(band_.above, here - row);
    if (row >= in_line) band_.below = std::min(band_.below, row - here);
  }
  for (std::size_t block = first; block < first_block(column); ++block) {
    top_ += rise_of(column_[block]);
  }
  std::fill(&column_[last_block(column)], &column_[last], Block{});
}

void Aligner::save_column(std::size_t column) {
  const Block* from = &column_[first_block(column)];
  Block* to = &table_[(column - table_start_) * width_];
  for (std::size_t i = 0; i < width_; ++i) to[i] = from[i];
}

/// Fills the band that holds every alignment with at most `max_errors` (Ukkonen, 1985), and returns
/// the least errors within it. Some alignment is known to have `known_errors`.
std::size_t Aligner::fill(std::size_t max_errors, std::size_t known_errors) {
  const std::size_t rows = reference_.size();
  const std::size_t columns = hypothesis_.size();
  band_.above = (max_errors + columns - rows) / 2;
  band_.below = (max_errors + rows - columns) / 2;
  width_ = band_width();
  column_.assign(pattern_.blocks() + width_, Block{});
  top_ = 0;
  constexpr std::size_t whole_table_blocks = 1 << 14;
  const bool whole = columns * width_ <= whole_table_blocks;
  table_start_ = whole ? 0 : columns + 1;
  if (whole) table_.resize((columns + 1) * width_);
  stride_ = whole ? 0 : static_cast<std::size_t>(std::sqrt(columns)) + 1;
  checkpoints_.clear();
  saved_blocks_.clear();

  for (std::size_t column = 0; column <= columns; ++column) {
    if (column > 0) advance(column);
    if (whole) {
      save_column(column);
    } else if (column == checkpoints_.size() * stride_) {
      narrow(column, {rows, columns, known_errors});
      checkpoints_.push_back({band_, top_, saved_blocks_.size()});
      saved_blocks_.insert(saved_blocks_.end(), &column_[first_block(column)],
                           &column_[last_block(column)]);
    }
  }
  std::ptrdiff_t errors = top_;
  for (std::size_t i = first_block(columns); i < rows / 64; ++i) errors += rise_of(column_[i]);
  return errors + rise_of(column_[rows / 64], (std::uint64_t{1} << (rows % 64)) - 1);
}

/// Computes the columns from the last checkpoint up to the goal again, and keeps them.
void Aligner::refill(const Goal& goal) {
  const Checkpoint& checkpoint = checkpoints_[(goal.column - 1) / stride_];
  table_start_ = (goal.column - 1) / stride_ * stride_;
  band_ = checkpoint.band;
  top_ = checkpoint.top;
  const std::size_t first = first_block(table_start_);
  const std::size_t last = last_block(table_start_);
  std::copy_n(&saved_blocks_[checkpoint.offset], last - first, &column_[first]);
  std::fill(&column_[last], &column_[last_block(goal.column)], Block{});
  narrow(table_start_, goal);
  width_ = band_width();
  table_.resize((stride_ + 1) * width_);
  save_column(table_start_);
  for (std::size_t column = table_start_ + 1; column <= goal.column; ++column) {
    advance(column);
    save_column(column);
  }
}

/// A cell's two bits, in the lowest place.
Block Aligner::stored(std::size_t column, std::size_t row) const {
  const Block& block = table_[(column - table_start_) * width_ + row / 64 - first_block(column)];
  return {block.plus >> (row % 64) & 1, block.minus >> (row % 64) & 1};
}

Edits Aligner::trace_back(std::size_t errors, std::vector<Edit>* path) {
  Edits edits;
  std::size_t row = reference_.size();
  std::size_t column = hypothesis_.size();
  while (row > 0 || column > 0) {
    Edit edit = row > 0 ? Edit::deletion : Edit::insertion;
    if (row > 0 && column > 0) {
      if (column <= table_start_) refill({row, column, errors});
      if (stored(column, row - 1).plus) {
        edit = Edit::deletion;
      } else if (stored(column - 1, row - 1).minus) {
        edit = Edit::insertion;
      } else {
        edit = reference_[row - 1] == hypothesis_[column - 1] ? Edit::match : Edit::substitution;
      }
    }
    row -= edit != Edit::insertion;
    column -= edit != Edit::deletion;
    errors -= edit != Edit::match;
    edits.substitutions += edit == Edit::substitution;
    edits.deletions += edit == Edit::deletion;
    edits.insertions += edit == Edit::insertion;
    if (path) path->push_back(edit);
  }
  return edits;
}

Edits Aligner::align(Symbols reference, Symbols hypothesis, std::vector<Edit>* path) {
  const std::size_t head = std::ranges::mismatch(reference, hypothesis).in1 - reference.begin();
  reference = reference.subspan(head);
  hypothesis = hypothesis.subspan(head);
  const std::size_t tail =
      std::mismatch(reference.rbegin(), reference.rend(), hypothesis.rbegin(), hypothesis.rend())
          .first -
      reference.rbegin();
  reference_ = reference.first(reference.size() - tail);
  hypothesis_ = hypothesis.first(hypothesis.size() - tail);

  std::size_t errors = std::max(reference_.size(), hypothesis_.size());
  if (!reference_.empty() && !hypothesis_.empty()) {
    pattern_.assign(reference_);
    const std::size_t shorter = std::min(reference_.size(), hypothesis_.size());
    // A narrow band usually holds a good alignment, whose errors say how wide a band is enough.
    std::size_t max_errors = errors - shorter + 128 + errors / 128;
    for (errors = fill(max_errors, errors); errors > max_errors;) {
      max_errors = errors < 16 * max_errors ? errors : 4 * max_errors;
      errors = fill(max_errors, errors);
    }
  }
  if (path) path->assign(tail, Edit::match);
  const Edits edits = trace_back(errors, path);
  if (path) {
    path->insert(path->end(), head, Edit::match);
    std::ranges::reverse(*path);
  }
  return edits;
}

}  // namespace badline::detail
