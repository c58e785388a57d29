#include "corpus/layouts/packed_row.hpp"

#include <algorithm>
#include <cstring>

namespace badline {
namespace detail {
namespace {

bool is_packed(const Clip& clip) { return clip.columns && clip.row.starts_with('['); }

RowColumns columns_of(const Value::Map& fields) {
  // Short cells are often equal by chance, and the next row would need other columns.
  constexpr std::size_t shortest_copy = 16;
  RowColumns made;
  std::size_t places = 0;
  for (auto field = fields.begin(); field != fields.end(); ++field) {
    const Value& value = field->second;
    const bool is_long = value.is_string() && value.string().size() >= shortest_copy;
    const auto first =
        is_long ? std::ranges::find(fields, value, &Value::Map::value_type::second) : field;
    const std::size_t place =
        first == field ? places++ : made.columns[first - fields.begin()].place;
    made.columns.push_back({field->first, place, first != field});
  }
  return made;
}

/// Moves the values into `cells`, unless they do not fit the columns.
bool take_cells(const RowColumns& layout, Value::Map& fields, Value::List& cells) {
  if (fields.size() != layout.columns.size()) return false;
  std::vector<Value*> own;
  own.reserve(fields.size());
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const auto& [name, place, is_copy] = layout.columns[i];
    if (name != fields[i].first || (is_copy && *own[place] != fields[i].second)) return false;
    if (!is_copy) own.push_back(&fields[i].second);
  }
  cells.clear();
  for (Value* value : own) cells.push_back(std::move(*value));
  return true;
}

}  // namespace

void RowPacker::pack(Value fields, Clip& clip) {
  if (!shared_ || !take_cells(*shared_, fields.map(), cells_.list())) {
    shared_ = std::make_shared<const RowColumns>(columns_of(fields.map()));
    take_cells(*shared_, fields.map(), cells_.list());
  }
  clip.row = cells_.to_json();
  clip.columns = shared_;
}

bool may_have_field(const Clip& clip, std::string_view name) {
  if (is_packed(clip)) {
    return std::ranges::count(clip.columns->columns, name, &RowColumns::Column::name) > 0;
  }
  // std::string::find would stop at every word that starts alike.
  return ::memmem(clip.row.data(), clip.row.size(), name.data(), name.size()) != nullptr;
}

}  // namespace detail

Value Clip::fields() const {
  Value parsed = Value::from_json(row);
  if (!detail::is_packed(*this)) return parsed;
  Value::List& cells = parsed.list();
  Value::Map named(columns->columns.size());
  // Copies come after what they copy, so going backwards the last use of a cell can take it.
  for (std::size_t i = named.size(); i-- > 0;) {
    const auto& [name, place, is_copy] = columns->columns[i];
    named[i].first = name;
    named[i].second = is_copy ? Value(cells.at(place)) : std::move(cells.at(place));
  }
  return named;
}

}  // namespace badline
