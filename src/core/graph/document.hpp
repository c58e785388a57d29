#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "badline/value.hpp"

namespace badline::detail {

/// A recipe's data, and where each part of it was written.
struct Document {
  /// Throws UsageError on bad syntax, and on YAML that is too deep or too large once expanded.
  static Document from_yaml(std::string_view yaml, std::string origin);
  /// From a preset's name, or else a file, which is found from `folder`.
  static Document load(const std::string& name_or_path, const std::filesystem::path& folder = {});

  /// A word for it: the preset's name, or the file's without its folder and extension.
  std::string label() const { return std::filesystem::path(origin).stem(); }

  std::string origin;
  Value root;
  /// By path, such as "steps[2].snr_db".
  std::map<std::string, int> lines;
  /// Where the files that it names are found from. Empty for the working folder.
  std::filesystem::path folder;
};

/// What YAML makes of this text when it has no quotes: a number, a flag or text.
Value unquoted_yaml(const std::string& text);

/// A place in a document, for reading it with errors that name the line and the field.
class Node {
 public:
  explicit Node(const Document& document) : Node(document, document.root, "") {}
  Node(const Document& document, const Value& value, std::string path)
      : document_(&document), value_(&value), path_(std::move(path)) {}

  const Value& value() const { return *value_; }
  const Document& document() const { return *document_; }
  /// The same place, with an edited copy of its value.
  Node holding(const Value& value) const { return {*document_, value, path_}; }

  /// These fail unless the node is a map, or a list. Keys match in any letter case.
  std::optional<Node> find(std::string_view key) const;
  Node at(std::string_view key) const;
  void allow_only(const std::vector<std::string>& keys) const;
  std::vector<Node> items() const;

  [[noreturn]] void fail(std::string_view problem) const;
  /// Fails with "... is <value>, and must be <allowed>".
  [[noreturn]] void expected(std::string_view allowed) const;

 private:
  const Document* document_;
  const Value* value_;
  std::string path_;
};

}  // namespace badline::detail
