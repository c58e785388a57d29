#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "alignment/symbols.hpp"
#include "badline/score.hpp"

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
  mutable std::vector<std::uint32_t> cursors_;
};

/// Finds a least alignment in time that grows with the length times the errors, and in memory that
/// grows with the root of the length times the errors. Its buffers are reused from call to call.
class Aligner {
 public:
  /// If `path` is given, it gets one edit per column of the alignment.
  Edits align(Symbols reference, Symbols hypothesis, std::vector<Edit>* path = nullptr);

 private:
  /// The diagonals that are computed, by how far they reach from the main one.
  struct Band {
    std::ptrdiff_t above = 0;
    std::ptrdiff_t below = 0;
  };

  /// A cell that every alignment of interest reaches, with at most `errors`.
  struct Goal {
    std::size_t row;
    std::size_t column;
    std::size_t errors;
  };

  /// What is needed to go on from a column, whose blocks start at `offset` in `saved_blocks_`.
  struct Checkpoint {
    Band band;
    std::ptrdiff_t top;
    std::size_t offset;
  };

  std::size_t first_block(std::size_t column) const;
  std::size_t last_block(std::size_t column) const;
  std::size_t band_width() const;
  void advance(std::size_t column);
  void narrow(std::size_t column, const Goal& goal);
  void save_column(std::size_t column);
  std::size_t fill(std::size_t max_errors, std::size_t known_errors);
  void refill(const Goal& goal);
  Block stored(std::size_t column, std::size_t row) const;
  Edits trace_back(std::size_t errors, std::vector<Edit>* path);

  Symbols reference_;
  Symbols hypothesis_;
  Pattern pattern_;
  Band band_;
  std::vector<Block> column_;
  std::ptrdiff_t top_ = 0;  ///< The distance in the row above the column's first block.
  std::size_t stride_ = 0;  ///< Columns from one checkpoint to the next.
  std::vector<Checkpoint> checkpoints_;
  std::vector<Block> saved_blocks_;
  std::vector<Block> table_;     ///< The band in each column from `table_start_` on.
  std::size_t table_start_ = 0;  ///< Past the last column while the table is empty.
  std::size_t width_ = 0;        ///< Blocks in each of those columns.
};

}  // namespace badline::detail
