#pragma once

#include <string_view>
#include <utility>

namespace badline::detail {

/// `list` is the source text of `members`, in which each name follows a dot.
template <class... Members>
void fields_by_name(auto& field, std::string_view list, Members&&... members) {
  const auto next_name = [&] {
    list.remove_prefix(list.find('.') + 1);
    return list.substr(0, list.find_first_of("(,"));
  };
  (field(next_name(), std::forward<Members>(members)), ...);
}

/// Calls `field(name, member)` for each member, such as `self.seed`.
#define BADLINE_FIELDS(...) ::badline::detail::fields_by_name(field, #__VA_ARGS__, __VA_ARGS__)

}  // namespace badline::detail
