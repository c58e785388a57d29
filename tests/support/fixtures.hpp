#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "base/scratch_folder.hpp"

namespace badline::test {

/// The larger real data: the folder that BADLINE_TEST_DATA names, or an empty path.
std::filesystem::path data_folder();

#define SKIP_WITHOUT_DATA() \
  if (::badline::test::data_folder().empty()) GTEST_SKIP() << "BADLINE_TEST_DATA is not set"

/// Real speech that every test run has, from Debian's pocketsphinx-testdata.
inline const std::filesystem::path speech_folder = "/usr/share/pocketsphinx/test/data/librivox";

/// A folder that is removed with this object.
class TempFolder : public detail::ScratchFolder {
 public:
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path() / name; }
  /// Writes a file, with the folders above it, and returns its path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;
};

testing::AssertionResult contains(std::string_view text, std::string_view part);

/// The message of the Error that `action` throws, or "no error".
std::string error_of(const std::function<void()>& action);

#define EXPECT_ERROR(statement, part) \
  EXPECT_TRUE(::badline::test::contains(::badline::test::error_of([&] { statement; }), part))

/// Runs `check` once on each instruction set that this CPU has. `fused` is false for the portable
/// fallback, whose rounding differs.
void on_every_target(const std::function<void(bool fused)>& check);

}  // namespace badline::test
