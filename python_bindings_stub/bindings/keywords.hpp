#pragma once

#include <concepts>
#include <limits>

#include "badline/error.hpp"
#include "base/by_name.hpp"
#include "convert.hpp"

namespace badline::python {

/// Reads a call's keywords into options by name, as the `field` of BADLINE_FIELDS. One that is not
/// there leaves its default, and one of the wrong kind is a UsageError that names it.
struct Keywords {
  nb::dict given;

  template <class Target>
  void operator()(std::string_view name, Target& target) const {
    const nb::str key(name.data(), name.size());
    if (given.contains(key)) read(key, given[key], target);
  }

  template <class Target>
  Target get(std::string_view name, Target target = {}) const {
    (*this)(name, target);
    return target;
  }

 private:
  template <class Target>
  static void read(const nb::str& name, nb::handle value, std::optional<Target>& target) {
    if (!value.is_none()) read(name, value, target.emplace());
  }

  template <class Target>
  static void read(const nb::str& name, nb::handle value, Target& target) {
    if constexpr (std::same_as<Target, bool>) {
      if (nb::isinstance<nb::str>(value)) refuse(name, value, "True or False");  // "no" is true.
      target = static_cast<bool>(nb::bool_(value));
    } else if constexpr (std::integral<Target>) {
      const nb::object check = nb::module_::import_("badline._checks").attr("whole_number");
      target = nb::cast<Target>(check(name, value, std::numeric_limits<Target>::digits));
    } else if (!nb::try_cast(value, target)) {
      refuse(name, value,
             std::floating_point<Target>         ? "a number"
             : std::same_as<Target, std::string> ? "text"
                                                 : "of another type");
    }
  }

  [[noreturn]] static void refuse(const nb::str& name, nb::handle value, const char* wanted) {
    throw UsageError(nb::str("{} is {!r:.80}, but must be {}").format(name, value, wanted).c_str());
  }
};

}  // namespace badline::python
