#include "support/fixtures.hpp"

#include <hwy/targets.h>

#include <cstdlib>

#include "base/fail.hpp"
#include "base/files.hpp"

namespace badline::test {
namespace fs = std::filesystem;

fs::path data_folder() {
  const char* folder = std::getenv("BADLINE_TEST_DATA");
  return folder ? folder : "";
}

TempFolder::TempFolder() {
  std::string name = fs::temp_directory_path() / "badline-test-XXXXXX";
  if (!::mkdtemp(name.data())) detail::fail("{}: {}", name, detail::system_reason());
  path_ = name;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TempFolder::write(const fs::path& name, std::string_view bytes) const {
  fs::path file = path_ / name;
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
  const std::int64_t supported = hwy::SupportedTargets();
  for (const std::int64_t target : {HWY_AVX3, HWY_AVX2, HWY_NEON, HWY_BASELINE_SCALAR}) {
    if (!(supported & target)) continue;
    SCOPED_TRACE(hwy::TargetName(target));
    // Lesser targets have higher bits, and stand in if this one was not compiled.
    hwy::SetSupportedTargetsForTest(supported & -target);
    check(target != HWY_BASELINE_SCALAR);
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace badline::test
