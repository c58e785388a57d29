#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "badline/score.hpp"
#include "score/symbols.hpp"

// Levenshtein distance, 64 cells at a time (Myers, JACM 1999; Hyyrö, Nordic J. Computing 2003).
namespace badline::detail {

/// 64 rows of one column of the distance table: those that are one more, and one less, than the row
/// above. The default is a column that counts up.
struct Block {
  std::uint64_t plus = ~std::uint64_t{0};
  std::uint64_t minus = 0;
};

/// The text down the table's side, with the rows at which each symbol stands. Its memory is linear
/// in the text's length, however many different symbols there are.
class Pattern {
 public:
  void assign(Symbols symbols);
  std::size_t blocks() const { return blocks_; }

  /// Moves blocks `first` up to `last` of a column past `symbol`. The row above them grows by one.
  void advance(Block* column, std::size_t first, std::size_t last, Symbol symbol) const;

 private:
  struct Rows {
    std::size_t block;
    std::uint64_t mask;
  };

  std::size_t blocks_ = 0;
  std::vector<Rows> rows_;  ///< By symbol and then block, with an end mark after each symbol.
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> cursors_;
};

/// Finds a least alignment in time that grows with the length times the errors, and in memory that
/// grows with the root of the length times the errors. Its buffers are reused from call to call.
class Aligner {
 public:
  /// If `path` is given, it gets one edit per column of the alignment.
  Edits align(Symbols reference, Symbols hypothesis, std::vector<Edit>* path = nullptr);

 private:
  std::size_t first_block(std::size_t column) const;
  std::size_t last_block(std::size_t column) const;
  std::size_t fill(std::size_t max_errors);
  void save(std::vector<Block>& store, std::size_t slot, std::size_t column) const;
  void refill(std::size_t stretch, std::size_t rows);
  Block stored(std::size_t column, std::size_t row) const;
  Edits trace_back(std::vector<Edit>* path);

  Symbols reference_;
  Symbols hypothesis_;
  Pattern pattern_;
  std::size_t above_ = 0;  ///< How far the band reaches from the diagonal.
  std::size_t below_ = 0;
  std::size_t width_ = 0;    ///< Blocks in a stored column.
  std::size_t stride_ = 0;   ///< Columns from one checkpoint to the next.
  std::size_t stretch_ = 0;  ///< Which of those stretches `table_` holds.
  std::vector<Block> column_;
  std::vector<Block> checkpoints_;
  std::vector<Block> table_;
};

}  // namespace badline::detail
