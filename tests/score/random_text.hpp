#pragma once

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "badline/random.hpp"

namespace badline::test {

using WordList = std::vector<std::string>;

inline WordList random_words(Random& random, std::size_t count, std::size_t vocabulary) {
  WordList words(count);
  for (std::string& word : words) {
    for (auto n = 1 + random.below(vocabulary); n > 0; n /= 5) word += "abcde"[n % 5];
  }
  return words;
}

/// Substitutes, deletes or inserts at about `rate` of the words.
inline WordList misheard(Random& random, const WordList& words, double rate,
                         std::size_t vocabulary) {
  WordList heard;
  for (const std::string& word : words) {
    const auto kind = random.chance(rate) ? random.below(3) : 3;
    if (kind < 2) heard.push_back(random_words(random, 1, vocabulary)[0]);
    if (kind % 2 == 1) heard.push_back(word);
  }
  return heard;
}

/// The textbook table, to check the fast one against.
template <class Sequence>
std::size_t plain_distance(const Sequence& a, const Sequence& b) {
  std::vector<std::size_t> cells(b.size() + 1);
  std::iota(cells.begin(), cells.end(), 0);
  std::size_t* const row = cells.data();
  const auto* const others = b.data();
  for (const auto& item : a) {
    std::size_t corner = row[0]++;
    for (std::size_t j = 0, size = b.size(); j < size; ++j) {
      const std::size_t gap = (row[j] < row[j + 1] ? row[j] : row[j + 1]) + 1;
      const std::size_t swap = corner + (item == others[j] ? 0 : 1);
      corner = row[j + 1];
      row[j + 1] = gap < swap ? gap : swap;
    }
  }
  return cells.back();
}

}  // namespace badline::test
