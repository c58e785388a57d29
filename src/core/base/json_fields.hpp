#pragma once

#include <cmath>
#include <concepts>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>

#include "badline/value.hpp"
#include "base/by_name.hpp"
#include "base/fail.hpp"

// A struct's JSON members, declared once for both directions, in namespace badline::detail:
//
//   void json_fields(auto& field, Thing& self) {
//     BADLINE_FIELDS(self.name, self.rate());  // A function's result is written, and never read.
//     field("in_all", self.total);
//     field.if_set("note", self.note);  // An empty optional is left out, where it would be null.
//   }
//
// Members may be flags, numbers, strings, Values, such structs, and optionals, vectors and maps by
// name of those. NaN is null.
namespace badline::detail {

template <class Member>
concept JsonOptional = std::same_as<Member, std::optional<typename Member::value_type>>;
/// A std::map, or a vector of pairs, which keeps its order.
template <class Member>
concept JsonMap = std::convertible_to<typename Member::value_type::first_type, std::string>;

template <class Member>
Value json_of(const Member& member);
/// Throws UsageError at a member that is missing or of another kind.
template <class Member>
void read_json(const Value& json, Member& member);

struct FieldWriter {
  static constexpr bool reads = false;
  Value::Map json;

  void operator()(std::string_view name, const auto& member) {
    json.emplace_back(name, json_of(member));
  }
  void if_set(std::string_view name, const auto& member) {
    if (member) (*this)(name, *member);
  }
};

struct FieldReader {
  static constexpr bool reads = true;
  const Value& json;

  template <class Member>
  void operator()(std::string_view name, Member&& member) const {
    if constexpr (std::is_assignable_v<Member&, Member> && std::is_lvalue_reference_v<Member>) {
      read_json(json.at(name), member);
    }
  }
  void if_set(std::string_view name, auto& member) const {
    if (const Value* given = json.find(name)) read_json(*given, member.emplace());
  }
};

template <class Member>
Value json_of(const Member& member) {
  if constexpr (std::floating_point<Member>) {
    return std::isfinite(member) ? Value(member) : Value();
  } else if constexpr (JsonOptional<Member>) {
    return member ? json_of(*member) : Value();
  } else if constexpr (std::convertible_to<Member, Value>) {
    return member;
  } else if constexpr (JsonMap<Member>) {
    FieldWriter field;
    for (const auto& [name, item] : member) field(name, item);
    return std::move(field.json);
  } else if constexpr (std::ranges::sized_range<Member>) {
    Value::List list;
    list.reserve(member.size());
    for (const auto& item : member) list.push_back(json_of(item));
    return list;
  } else {
    FieldWriter field;
    json_fields(field, const_cast<Member&>(member));  // A writer changes nothing.
    return std::move(field.json);
  }
}

template <class Member>
void read_json(const Value& json, Member& member) {
  if constexpr (std::same_as<Member, Value>) {
    member = json;
  } else if constexpr (std::same_as<Member, bool>) {
    member = json.flag();
  } else if constexpr (std::integral<Member>) {
    member = static_cast<Member>(json.integer());
  } else if constexpr (std::floating_point<Member>) {
    member = json.is_null() ? NAN : json.number();
  } else if constexpr (std::same_as<Member, std::string>) {
    member = json.string();
  } else if constexpr (JsonOptional<Member>) {
    if (!json.is_null()) read_json(json, member.emplace());
  } else if constexpr (JsonMap<Member>) {
    for (const auto& [name, item] : json.map()) {
      read_json(item, member.insert(member.end(), {name, {}})->second);
    }
  } else if constexpr (std::ranges::sized_range<Member>) {
    const Value::List& items = json.list();
    if constexpr (requires { member.resize(0); }) member.resize(items.size());
    if (items.size() != member.size())
      fail("expected {} items: {:.80}", member.size(), json.to_json());
    for (std::size_t i = 0; i < items.size(); ++i) read_json(items[i], member[i]);
  } else {
    FieldReader field{json};
    json_fields(field, member);
  }
}

}  // namespace badline::detail
