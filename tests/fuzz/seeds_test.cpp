#include "base/files.hpp"
#include "fuzz/readers.hpp"
#include "support/fixtures.hpp"

namespace badline::test {

// What the fuzzer finds joins the seeds, named bad-* if it must be refused.
TEST(FuzzSeeds, AreReadOrRefusedAsTheirNamesSay) {
  int count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(BADLINE_FUZZ_SEEDS)) {
    if (!entry.is_regular_file()) continue;
    const std::filesystem::path& file = entry.path();
    EXPECT_EQ(feed_reader(file.parent_path().filename().string(), detail::read_file(file)),
              !file.filename().string().starts_with("bad-"))
        << file;
    ++count;
  }
  EXPECT_GT(count, 10);
}

}  // namespace badline::test
