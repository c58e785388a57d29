// How a row's speaker, text, turns and words become a clip's members. Clip::fields goes back.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "badline/manifest.hpp"

namespace badline::detail {

/// Sets a clip's labels from a row, and keeps the rest of the row aside.
void set_labels(Clip& clip, Value row);

/// Whether any of the fields that are kept aside may be a list, found without parsing them.
inline bool may_hold_a_list(const Clip& clip) { return clip.row.find('[') != std::string::npos; }

/// Nothing unless the item is timed.
std::optional<Word> word_in(const Value& item);
/// None unless `listed` is a list whose items each have a start and a later end.
std::vector<Turn> turns_in(const Value* listed);

/// For work that would be wrong without a clip's turns. Throws UsageError if its row has some that
/// could not be read; other work passes those on as it does any unknown field.
const std::vector<Turn>& checked_turns(const Clip& clip);

/// Sets a row's `turns` and their `text`, and its `speaker` if they have only one.
void set_turns(Value& row, std::span<const Turn> turns);

/// A manifest row's `words`: a list of {word, start, end}.
Value words_field(std::span<const Word> words);

}  // namespace badline::detail
