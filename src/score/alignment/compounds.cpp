#include "alignment/compounds.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "normalize/unicode.hpp"

namespace badline::detail {
namespace {

constexpr std::size_t most_compound_parts = 4;
using Vocabulary = std::unordered_map<std::string_view, int>;

struct CompoundText {
  CompoundText(std::string_view text, Vocabulary& known) {
    for_each_word(text, [&](std::string_view word) {
      words.push_back(word);
      joined.emplace_back().fill(-1);
      joined.back()[0] = known.try_emplace(word, known.size()).first->second;
    });
  }

  /// Returns whether any neighbours make a known word. "1 2" never makes "12".
  bool join_neighbours(const Vocabulary& known) {
    const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
    bool found = false;
    for (std::size_t last = 0; last < words.size(); ++last) {
      std::string word(words[last]);
      for (std::size_t more = 1; more < most_compound_parts && more <= last; ++more) {
        if (is_digit(word.front()) && is_digit(words[last - more].back())) break;
        const auto entry = known.find(word.insert(0, words[last - more]));
        if (entry == known.end()) continue;
        joined[last][more] = entry->second;
        found = true;
      }
    }
    return found;
  }

  std::vector<std::string_view> words;
  /// At [i][n], the number of the word that word i makes with the n before it, or -1.
  std::vector<std::array<int, most_compound_parts>> joined;
};

/// Words of the reference that take the place of words of the hypothesis.
struct Respelling {
  std::size_t said_first, said_end, heard_first, heard_end;
  std::uint32_t earlier;
};

}  // namespace

std::string with_compounds_of(std::string_view reference, std::string_view hypothesis) {
  Vocabulary known;
  CompoundText said(reference, known);
  CompoundText heard(hypothesis, known);
  const bool said_joins = said.join_neighbours(known);
  if (!heard.join_neighbours(known) && !said_joins) return std::string(hypothesis);

  // Edit distance with a free move for a compound. A cell carries its last such move, so only a few
  // rows are kept.
  struct Cell {
    std::uint32_t errors;
    std::uint32_t last;
  };
  std::vector<Respelling> moves(1);
  std::array<std::vector<Cell>, most_compound_parts + 1> rows;
  const auto row = [&](std::size_t i) -> auto& { return rows[i % rows.size()]; };
  for (std::uint32_t j = 0; j <= heard.words.size(); ++j) rows[0].push_back({j, 0});
  rows.fill(std::vector(rows[0]));
  for (std::size_t i = 1; i <= said.words.size(); ++i) {
    const std::vector<Cell>& above = row(i - 1);
    row(i)[0] = {static_cast<std::uint32_t>(i), 0};
    for (std::size_t j = 1; j <= heard.words.size(); ++j) {
      Cell best = above[j - 1];
      best.errors += said.joined[i - 1][0] != heard.joined[j - 1][0];
      for (const Cell& from : {above[j], row(i)[j - 1]}) {
        if (from.errors + 1 < best.errors) best = {from.errors + 1, from.last};
      }
      const auto consider = [&](std::size_t from_i, std::size_t from_j) {
        const Cell from = row(from_i)[from_j];
        if (from.errors >= best.errors) return;
        best = {from.errors, static_cast<std::uint32_t>(moves.size())};
        moves.push_back({from_i, i, from_j, j, from.last});
      };
      for (std::size_t more = 1; more < most_compound_parts; ++more) {
        if (said.joined[i - 1][more] == heard.joined[j - 1][0]) consider(i - 1 - more, j - 1);
        if (heard.joined[j - 1][more] == said.joined[i - 1][0]) consider(i - 1, j - 1 - more);
      }
      row(i)[j] = best;
    }
  }

  std::vector<std::string_view>& words = heard.words;
  for (std::uint32_t at = row(said.words.size()).back().last; at != 0; at = moves[at].earlier) {
    const Respelling& move = moves[at];
    words.insert(words.erase(words.begin() + move.heard_first, words.begin() + move.heard_end),
                 said.words.begin() + move.said_first, said.words.begin() + move.said_end);
  }
  std::string text;
  for (const std::string_view word : words) text.append(text.empty() ? "" : " ") += word;
  return text;
}

}  // namespace badline::detail
