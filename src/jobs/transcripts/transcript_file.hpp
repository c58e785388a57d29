#pragma once

#include <functional>
#include <map>

#include "badline/transcripts.hpp"
#include "base/fields.hpp"
#include "read/timed_text.hpp"

namespace badline::detail {

inline const FieldNames hypothesis_field = {
    {"pred_text", "hyp", "hypothesis", "prediction", "pred", "predicted_text"}};

bool names_an_id_column(const std::string& cell);
bool names_a_text_column(const std::string& cell);

/// Reads ids and texts that have no names, where `format` is "csv", "tsv", "trn", "kaldi" or
/// "lines".
std::vector<Transcript> plain_transcripts(std::string_view text, std::string_view format,
                                          const std::string& origin);
/// Whether every line ends with a word in brackets.
bool has_trn_lines(std::string_view text);
/// Whether Kaldi's text might be sentences without ids, or timed text.
bool may_lack_ids(std::span<const Transcript> rows);

/// A field's value as text; empty if it is absent or null.
std::string text_of_field(const Value& row, std::string_view name);

/// A file's transcripts. Their other fields are seen once and not kept, as there can be millions.
class TranscriptFile {
 public:
  /// Sees each row's named fields, if it has any, in order. Returns false to leave the row out.
  using Keep = std::function<bool(const Value& row)>;

  /// `format` is for a file whose extension does not tell. A folder stands for its files of timed
  /// or plain text, each of one recording.
  TranscriptFile(const std::filesystem::path& path, Side side, const Keep& keep,
                 const std::string& format = "");

  /// A copy of the references, with the hypotheses under a name that is not known, would score as
  /// perfect. Call this with how many texts equal their references once normalized; it throws
  /// UsageError if nearly all do and such a name is likely.
  void refuse_as_copy_of_references(std::size_t copies) const;

  std::string name;
  std::vector<Transcript> rows;
  std::vector<TimedText> timed;  ///< For each row, if the format is timed text.
  std::string format;            ///< As `plain_transcripts` or `read_timed_text` name it, or empty.
  bool took_given_format = false;
  bool ids_in_doubt = false;  ///< Only the other file can show that its first words are ids.
  bool names_hypotheses = false;

 private:
  struct Reader;
  void add_timed(ManifestFile& source, std::string_view timed_format);
  void read_folder(const std::filesystem::path& folder);
  void read_file(ManifestFile& source, Reader& reader, const std::string& given_format);

  /// Of the texts, and of the fields that could be hypotheses in their place.
  std::size_t text_bytes_ = 0;
  std::map<std::string, std::size_t> other_bytes_;
};

/// Makes two files' rows correspond where their formats call for more than equal ids.
void match_rows(TranscriptFile& references, TranscriptFile& hypotheses);

}  // namespace badline::detail
