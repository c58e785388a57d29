// Text that may be UTF-16. It is all inline, as only the layers above the core link ICU.
#pragma once

#include <unicode/ucnv.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/fail.hpp"
#include "base/files.hpp"

namespace badline::detail {

inline constexpr std::size_t max_recoded_bytes = std::size_t{512} << 20;

/// The encoding that a byte-order mark names, or null if there is none or it is UTF-8.
inline const char* marked_encoding(std::string_view bytes) {
  if (bytes.empty() || (bytes[0] != '\xFF' && bytes[0] != '\xFE')) return nullptr;
  UErrorCode status = U_ZERO_ERROR;
  const auto size = static_cast<std::int32_t>(std::min<std::size_t>(bytes.size(), 4));
  return ucnv_detectUnicodeSignature(bytes.data(), size, nullptr, &status);
}

/// `decode_text` for a whole file, whose byte-order mark may name another encoding.
inline std::string decode_marked_text(std::string bytes, const std::filesystem::path& path) {
  const char* const encoding = marked_encoding(bytes);
  if (!encoding) return decode_text(std::move(bytes), path);
  if (bytes.size() > max_recoded_bytes) {
    fail("{}: larger than the limit of {} bytes for {}; save it as UTF-8", path.string(),
         max_recoded_bytes, encoding);
  }
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer from(ucnv_open(encoding, &status));
  ucnv_setToUCallBack(from.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  std::string text(2 * bytes.size(), '\0');
  const std::int32_t size = ucnv_toAlgorithmic(UCNV_UTF8, from.getAlias(), text.data(),
                                               static_cast<std::int32_t>(text.size()), bytes.data(),
                                               static_cast<std::int32_t>(bytes.size()), &status);
  if (U_FAILURE(status)) fail("{}: its {} text is damaged or cut off", path.string(), encoding);
  text.resize(size);
  return decode_text(std::move(text), path);
}

inline std::string read_marked_text(const std::filesystem::path& path,
                                    std::size_t max_bytes = max_text_file_bytes) {
  return decode_marked_text(read_file(path, max_bytes), path);
}

}  // namespace badline::detail
