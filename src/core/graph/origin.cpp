#include "badline/origin.hpp"

#include <algorithm>

namespace badline {

void Origin::add(const Origin& other) {
  recordings.insert(recordings.end(), other.recordings.begin(), other.recordings.end());
  speakers.insert(speakers.end(), other.speakers.begin(), other.speakers.end());
}

bool Origin::overlaps(const Origin& other) const {
  return std::ranges::find_first_of(speakers, other.speakers) != speakers.end() ||
         std::ranges::find_first_of(recordings, other.recordings) != recordings.end();
}

}  // namespace badline
