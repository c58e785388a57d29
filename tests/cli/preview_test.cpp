#include "badline/manifest.hpp"
#include "base/files.hpp"
#include "support/command.hpp"
#include "support/signals.hpp"

namespace badline::test {
namespace {

int count_in_page(const std::string& page, std::string_view part) {
  int count = 0;
  for (auto at = page.find(part); at != std::string::npos; at = page.find(part, at + 1)) ++count;
  return count;
}

TEST(PreviewCommand, ShowsEachDrawWithItsTraceAndKeepsTheIdAsText) {
  const TempFolder folder;
  save(folder / "a.wav", tone(300, 8000, 0.2), 8000);
  const auto manifest = folder.write("m.jsonl", R"({"audio_filepath": "absent.wav"})"
                                                "\n"
                                                R"({"audio_filepath": "a.wav", "id": "<script>"})");
  const CommandResult result =
      run_badline({"preview", manifest, "--id", "<script>", "--recipe", "phone-line", "--draws",
                   "3", "-o", folder / "new/page.html"});
  ASSERT_EQ(result.status, 0) << result.err;
  const std::string page = detail::read_file(folder / "new/page.html");
  EXPECT_EQ(count_in_page(page, "<audio "), 4);
  EXPECT_EQ(count_in_page(page, "<img "), 4);
  EXPECT_EQ(count_in_page(page, "<b>g711</b>"), 3);
  EXPECT_EQ(count_in_page(page, "<script>"), 0);
}

TEST(PreviewCommand, NeverWritesOverAudioAndNamesAnUnknownId) {
  const TempFolder folder;
  const std::string clip = folder / "a.wav";
  save(clip, tone(300, 8000, 0.2), 8000);
  EXPECT_TRUE(contains(run_badline({"preview", clip, "--recipe", "voip", "-o", clip}).err,
                       "must end in .html"));
  EXPECT_EQ(load(clip).samples.size(), 1600);
  EXPECT_TRUE(contains(
      run_badline({"preview", clip, "--recipe", "voip", "--id", "b", "-o", folder / "p.html"}).err,
      "no clip with the id 'b'"));
}

}  // namespace
}  // namespace badline::test
