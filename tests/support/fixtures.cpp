#include "support/fixtures.hpp"

#include <cstdlib>

#include "base/dispatch.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "dsp/vector_math.hpp"

namespace badline::test {
namespace fs = std::filesystem;

fs::path data_folder() {
  const char* folder = std::getenv("BADLINE_TEST_DATA");
  return folder ? folder : "";
}

fs::path TempFolder::write(const fs::path& name, std::string_view bytes) const {
  fs::path file = path() / name;
  detail::make_folder(file.parent_path());
  detail::write_file(file, bytes);
  return file;
}

testing::AssertionResult contains(std::string_view text, std::string_view part) {
  if (text.find(part) != std::string_view::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "\"" << part << "\" is not in:\n" << text;
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

void on_every_target(const std::function<void(bool fused)>& check) {
  using detail::VectorTarget;
  for (const auto target : {VectorTarget::avx512, VectorTarget::avx2, VectorTarget::baseline}) {
    if (target > detail::best_vector_target()) continue;
    detail::chosen_vector_target() = target;
    const std::string_view name = detail::vector_target();
    SCOPED_TRACE(name);
    check(detail::ascii_lower(name).starts_with("neon") || name.starts_with("AVX"));
  }
  detail::chosen_vector_target() = detail::best_vector_target();
}

}  // namespace badline::test
