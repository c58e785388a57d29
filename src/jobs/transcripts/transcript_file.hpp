#pragma once

#include <functional>
#include <map>

#include "badline/transcripts.hpp"
#include "base/fields.hpp"

namespace badline::detail {

inline const FieldNames hypothesis_field = {
    {"pred_text", "hyp", "hypothesis", "prediction", "pred", "predicted_text"}};

bool names_an_id_column(const std::string& cell);
bool names_a_text_column(const std::string& cell);

/// Reads a file of ids and texts with no names for them: two columns, trn or Kaldi's `text`.
std::vector<Transcript> plain_transcripts(std::string_view text, std::string_view extension,
                                          const std::string& origin);

/// A field's value as text; empty if it is absent or null.
std::string text_of_field(const Value& row, std::string_view name);

/// A file's transcripts. Their other fields are seen once and not kept, as there can be millions.
class TranscriptFile {
 public:
  /// Sees each row's named fields, if it has any, in order. Returns false to leave the row out.
  using Keep = std::function<bool(const Value& row)>;

  TranscriptFile(const std::filesystem::path& path, Side side, const Keep& keep);

  /// A copy of the references, with the hypotheses under a name that is not known, would score as
  /// perfect. Call this if every text is its reference; it throws UsageError if such a name is
  /// likely.
  void refuse_as_copy_of_references() const;

  std::string name;
  std::vector<Transcript> rows;

 private:
  struct Reader;
  /// Of the texts, and of the fields that could be hypotheses in their place.
  std::size_t text_bytes_ = 0;
  std::map<std::string, std::size_t> other_bytes_;
};

}  // namespace badline::detail
