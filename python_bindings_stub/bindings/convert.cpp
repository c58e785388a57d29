#include "convert.hpp"

#include <chrono>

#include "badline/error.hpp"
#include "base/fail.hpp"

namespace badline::python {
namespace {

nb::object checked_object(PyObject* object) {
  if (!object) throw nb::python_error();
  return nb::steal(object);
}

void set_python_error(const char* name, const Error& error) {
  PyErr_SetObject(nb::module_::import_("badline.errors").attr(name).ptr(),
                  to_text(error.what()).ptr());
}

Value whole_number_value(nb::handle number) {
  if (std::int64_t small = 0; nb::try_cast(number, small)) return small;
  if (std::uint64_t large = 0; nb::try_cast(number, large)) return large;
  detail::fail("the number {:.40} does not fit in 64 bits", from_text(nb::repr(number)));
}

Value nested_value(nb::handle object, int depth) {
  constexpr int max_depth = 100;
  if (depth > max_depth) detail::fail("lists and dicts nest more than {} deep", max_depth);
  if (object.is_none()) return {};
  if (nb::isinstance<nb::bool_>(object)) return object.is(nb::bool_(true));
  if (nb::isinstance<nb::int_>(object)) return whole_number_value(object);
  if (nb::isinstance<nb::float_>(object)) return nb::cast<double>(object);
  if (nb::isinstance<nb::str>(object)) return from_text(object);
  if (nb::hasattr(object, "items")) {
    Value map = Value::Map();
    for (const nb::handle entry : object.attr("items")()) {
      const nb::object key = entry[0];  // A curve's are numbers.
      map.map().emplace_back(from_text(nb::str(nb::handle(key))),
                             nested_value(entry[1], depth + 1));
    }
    return map;
  }
  if (nb::hasattr(object, "tolist")) return nested_value(object.attr("tolist")(), depth + 1);
  if (nb::hasattr(object, "__fspath__"))
    return nested_value(object.attr("__fspath__")(), depth + 1);
  if (nb::isinstance(object, nb::module_::import_("collections.abc").attr("Sequence")) &&
      !nb::isinstance<nb::bytes>(object)) {
    Value::List list;
    for (const nb::handle item : object) list.push_back(nested_value(item, depth + 1));
    return list;
  }
  detail::fail("expected numbers, text, lists and dicts, found {:.80}",
               from_text(nb::repr(object)));
}

}  // namespace

void translate_errors() {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
    try {
      std::rethrow_exception(thrown);
    } catch (const UsageError& error) {
      set_python_error("UsageError", error);
    } catch (const AudioError& error) {
      set_python_error("AudioError", error);
    } catch (const IoError& error) {
      set_python_error("IoError", error);
    } catch (const Error& error) {
      set_python_error("Error", error);
    }
  });
}

nb::str to_text(std::string_view text) {
  const auto size = static_cast<Py_ssize_t>(text.size());
  return nb::borrow<nb::str>(
      checked_object(PyUnicode_DecodeUTF8(text.data(), size, "surrogateescape")));
}

std::string from_text(nb::handle text) {
  const auto bytes = nb::borrow<nb::bytes>(
      checked_object(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogateescape")));
  return {bytes.c_str(), bytes.size()};
}

nb::object to_python(const Value& value) {
  if (value.is_string()) return to_text(value.string());
  if (value.is_integer()) {
    const bool wrapped = value.integer() < 0 && value.number() > 0;
    return wrapped ? nb::int_(static_cast<std::uint64_t>(value.integer()))
                   : nb::int_(value.integer());
  }
  if (value.is_number()) return nb::float_(value.number());
  if (value.is_flag()) return nb::bool_(value.flag());
  if (value.is_list()) return to_python(value.list());
  if (value.is_null()) return nb::none();
  nb::dict map;
  for (const auto& [key, item] : value.map()) map[to_text(key)] = to_python(item);
  return map;
}

nb::list to_python(const Value::List& values) {
  nb::list list;
  for (const Value& item : values) list.append(to_python(item));
  return list;
}

Value to_value(nb::handle object) { return nested_value(object, 0); }

Progress interruptible(nb::handle callback) {
  using Clock = std::chrono::steady_clock;
  // Taking the GIL for every item would make the job wait on busy Python threads.
  static constexpr std::chrono::milliseconds pause(50);
  const bool reports = !callback.is_none();
  return [=, due = Clock::now() + pause](std::size_t done, std::size_t total) mutable {
    if (Clock::now() < due && !(reports && done == total)) return true;
    const nb::gil_scoped_acquire acquired;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (reports) callback(done, total);
    due = Clock::now() + pause;
    return true;
  };
}

}  // namespace badline::python
