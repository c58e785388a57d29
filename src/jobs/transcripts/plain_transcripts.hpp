#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "badline/transcripts.hpp"

namespace badline::detail {

bool names_an_id_column(const std::string& cell);
bool names_a_text_column(const std::string& cell);

/// Reads a file of ids and texts with no names for them: two columns, trn or Kaldi's `text`.
std::vector<Transcript> plain_transcripts(std::string_view text, std::string_view extension,
                                          const std::string& origin);

}  // namespace badline::detail
