#include "score/edit_distance.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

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
  cursors_.assign(alphabet, 0);
  for (const Symbol symbol : symbols) ++cursors_[symbol];
  starts_.resize(alphabet + 1);
  std::uint32_t total = 0;
  for (std::size_t symbol = 0; symbol < alphabet; ++symbol) {
    const std::size_t most = std::min<std::size_t>(cursors_[symbol], blocks_);
    starts_[symbol] = cursors_[symbol] = total;
    total += most + 1;
  }
  starts_[alphabet] = total;  // Where any symbol beyond the alphabet looks.
  rows_.assign(total + 1, {no_block, 0});
  for (std::size_t row = 0; row < symbols.size(); ++row) {
    std::uint32_t& cursor = cursors_[symbols[row]];
    cursor += rows_[cursor].block < row / 64;
    rows_[cursor].block = row / 64;
    rows_[cursor].mask |= std::uint64_t{1} << (row % 64);
  }
}

void Pattern::advance(Block* column, std::size_t first, std::size_t last, Symbol symbol) const {
  const Rows* rows = &rows_[starts_[std::min<std::size_t>(symbol, starts_.size() - 1)]];
  if (rows->block < first) {
    rows = std::ranges::lower_bound(rows, &rows_[starts_[symbol + 1]], first, {}, &Rows::block);
  }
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
  return column > above_ + 1 ? (column - above_ - 2) / 64 : 0;
}

std::size_t Aligner::last_block(std::size_t column) const {
  return std::min(pattern_.blocks(), (column + below_) / 64 + 1);
}

void Aligner::save(std::vector<Block>& store, std::size_t slot, std::size_t column) const {
  const Block* from = &column_[first_block(column)];
  for (std::size_t i = 0; i < width_; ++i) store[slot * width_ + i] = from[i];
}

/// Fills the band that holds every alignment with at most `max_errors` (Ukkonen, 1985), and returns
/// the least errors within it.
std::size_t Aligner::fill(std::size_t max_errors) {
  const std::size_t rows = reference_.size();
  const std::size_t columns = hypothesis_.size();
  above_ = (max_errors + columns - rows) / 2;
  below_ = (max_errors + rows - columns) / 2;
  width_ = std::min(pattern_.blocks(), (above_ + below_) / 64 + 3);
  constexpr std::size_t whole_table_blocks = 1 << 16;
  const bool whole = columns * width_ <= whole_table_blocks;
  stride_ = whole ? columns + 1 : static_cast<std::size_t>(std::sqrt(columns)) + 1;
  stretch_ = whole ? 0 : no_block;
  table_.resize((stride_ + 1) * width_);
  checkpoints_.resize((columns / stride_ + 1) * width_);
  column_.assign(pattern_.blocks() + width_, Block{});

  std::ptrdiff_t errors = columns;
  std::size_t first = 0;
  for (std::size_t column = 0; column <= columns; ++column) {
    if (column > 0) {
      while (first < first_block(column)) errors += rise_of(column_[first++]);
      pattern_.advance(column_.data(), first, last_block(column), hypothesis_[column - 1]);
    }
    if (whole) {
      save(table_, column, column);
    } else if (column % stride_ == 0) {
      save(checkpoints_, column / stride_, column);
    }
  }
  while (first < rows / 64) errors += rise_of(column_[first++]);
  return errors + rise_of(column_[first], (std::uint64_t{1} << (rows % 64)) - 1);
}

/// Computes a stretch of columns again from its checkpoint, for the first `rows` rows.
void Aligner::refill(std::size_t stretch, std::size_t rows) {
  stretch_ = stretch;
  const std::size_t start = stretch * stride_;
  const std::size_t end = std::min(start + stride_, hypothesis_.size());
  const auto band = column_.begin() + first_block(start);
  std::fill(band, column_.begin() + first_block(end) + width_, Block{});
  std::copy_n(&checkpoints_[stretch * width_], width_, band);
  save(table_, 0, start);
  for (std::size_t column = start + 1; column <= end; ++column) {
    pattern_.advance(column_.data(), first_block(column),
                     std::min(last_block(column), rows / 64 + 1), hypothesis_[column - 1]);
    save(table_, column - start, column);
  }
}

/// A cell's two bits, in the lowest place.
Block Aligner::stored(std::size_t column, std::size_t row) const {
  const std::size_t slot = column - stretch_ * stride_;
  const Block& block = table_[slot * width_ + row / 64 - first_block(column)];
  return {block.plus >> (row % 64) & 1, block.minus >> (row % 64) & 1};
}

Edits Aligner::trace_back(std::vector<Edit>* path) {
  Edits edits;
  std::size_t row = reference_.size();
  std::size_t column = hypothesis_.size();
  while (row > 0 || column > 0) {
    Edit edit = row > 0 ? Edit::deletion : Edit::insertion;
    if (row > 0 && column > 0) {
      if (stretch_ == no_block || column <= stretch_ * stride_) refill((column - 1) / stride_, row);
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

  if (!reference_.empty() && !hypothesis_.empty()) {
    pattern_.assign(reference_);
    const std::size_t longer = std::max(reference_.size(), hypothesis_.size());
    const std::size_t shorter = std::min(reference_.size(), hypothesis_.size());
    // A narrow band usually holds a good alignment, whose errors say how wide a band is enough.
    std::size_t max_errors = longer - shorter + 128 + longer / 128;
    for (std::size_t errors = fill(max_errors); errors > max_errors; errors = fill(max_errors)) {
      max_errors = errors < 16 * max_errors ? errors : 4 * max_errors;
    }
  }
  if (path) path->assign(tail, Edit::match);
  const Edits edits = trace_back(path);
  if (path) {
    path->insert(path->end(), head, Edit::match);
    std::ranges::reverse(*path);
  }
  return edits;
}

}  // namespace badline::detail
