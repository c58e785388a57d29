#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "badline/manifest.hpp"

namespace badline::detail {

/// The fields of rows that are kept as JSON lists. A field that copies another, as `speaker` copies
/// Common Voice's `client_id`, shares its place. That takes a third off a large table's memory.
struct RowColumns {
  struct Column {
    std::string name;
    std::size_t place;
    bool is_copy;
  };
  std::vector<Column> columns;
};

/// Packs one row after another into clips, which share their columns while those stay the same.
class RowPacker {
 public:
  void pack(Value fields, Clip& clip);

 private:
  std::shared_ptr<const RowColumns> shared_;
  Value cells_ = Value::List();
};

/// Whether the clip may have the field, found without parsing its row.
bool may_have_field(const Clip& clip, std::string_view name);

}  // namespace badline::detail
