#include "report/shareable.hpp"

#include "badline/random.hpp"
#include "base/fail.hpp"

namespace badline::detail {
namespace {

std::string without_folders(std::string_view text) {
  if (!text.starts_with('/')) return std::string(text);
  text = text.substr(0, text.find_last_not_of('/') + 1);
  return std::string(text.substr(text.rfind('/') + 1));
}

}  // namespace

std::string shareable_name(std::string_view name) {
  if (name.starts_with("command:")) name = name.substr(0, name.find(' '));
  const std::size_t kind = name.starts_with('/') ? 0 : name.find(':') + 1;
  return std::string(name.substr(0, kind)) + without_folders(name.substr(kind));
}

std::string shareable_label(std::string_view label) {
  if (!label.starts_with('/')) return std::string(label);
  return fmt::format("{}~{:016x}", without_folders(label), derive_seed(0, label));
}

void drop_folders(Value& settings) {
  if (settings.is_string()) {
    settings = without_folders(settings.string());
  } else if (settings.is_list()) {
    for (Value& item : settings.list()) drop_folders(item);
  } else if (settings.is_map()) {
    for (auto& member : settings.map()) drop_folders(member.second);
  }
}

}  // namespace badline::detail
