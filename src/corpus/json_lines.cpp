#include <algorithm>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "corpus/readers.hpp"
#include "corpus/row.hpp"

namespace badline::detail {

std::vector<Clip> read_json_lines(const std::filesystem::path& path, std::string_view text) {
  const std::vector<Line> lines = nonblank_lines(text);
  const RowReader reader(path);
  std::vector<Clip> clips(lines.size());
  constexpr std::size_t batch = 4096;
  parallel_for((lines.size() + batch - 1) / batch, 0, [&](std::size_t index) {
    for (std::size_t i = index * batch; i < std::min((index + 1) * batch, lines.size()); ++i) {
      const Line& line = lines[i];
      Value row;
      try {
        row = Value::from_json(line.text);
      } catch (const UsageError& error) {
        fail("{}:{}: {}. A manifest has one JSON object on each line", path.string(), line.number,
             error.what());
      }
      clips[i] = reader.clip(std::move(row), line.number, trim(line.text));
    }
  });
  return clips;
}

}  // namespace badline::detail
