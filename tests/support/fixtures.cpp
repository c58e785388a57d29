#include "support/fixtures.hpp"

#include <hwy/targets.h>

#include <cstdlib>
#include <set>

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
  std::set<std::string> seen;
  for (std::int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
    hwy::SetSupportedTargetsForTest(targets);
    const std::string name = detail::vector_target();
    SCOPED_TRACE(name);
    if (seen.insert(name).second)
      check(detail::ascii_lower(name).starts_with("neon") || name.starts_with("AVX"));
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace badline::test
