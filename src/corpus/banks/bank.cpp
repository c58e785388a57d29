#include <algorithm>
#include <cctype>
#include <iterator>

#include "audio/audio_file.hpp"
#include "badline/graph.hpp"
#include "badline/manifest.hpp"
#include "banks/bank.hpp"
#include "base/fail.hpp"
#include "clips/key.hpp"
#include "clips/origin.hpp"

namespace badline {
namespace {

struct ClipsOnDisk : BankSource {
  ClipsOnDisk(std::vector<Clip> listed, std::vector<std::filesystem::path> from = {})
      : clips(std::move(listed)), paths(std::move(from)) {
    std::ranges::sort(clips, {}, &Clip::id);
  }

  std::size_t size() const override { return clips.size(); }
  const std::string& id(std::size_t index) const override { return clips[index].id; }
  Origin origin(std::size_t index) const override { return detail::origin_of(clips[index]); }

  Extent extent(std::size_t index) const override {
    const Segment& segment = clips[index].segment;
    detail::AudioReader reader(clips[index], true);
    const auto [start, count] = reader.locate(segment);
    return {start, count, reader.sample_rate(), segment.channel ? 1 : reader.channels()};
  }

  std::vector<float> read(std::size_t index, std::size_t first_frame, std::size_t frames,
                          std::optional<int> channel) const override {
    Clip clip = clips[index];
    if (!clip.segment.channel) clip.segment.channel = channel;
    return detail::AudioReader(clip, true).read(detail::FrameRange{first_frame, frames});
  }

  std::vector<Clip> clips;
  std::vector<std::filesystem::path> paths;
};

}  // namespace

Bank open_bank(Bank*, const std::filesystem::path& source, const ReadOptions& options,
               std::size_t cache_bytes) {
  ReadOptions for_sound = options;
  for_sound.columns.try_emplace("text", "");  // A note beside a recording must not stop it.
  return Bank(
      std::make_shared<ClipsOnDisk>(read_clips(source, for_sound), std::vector{absolute(source)}),
      cache_bytes);
}

Bank open_bank(Bank* tag, const std::filesystem::path& source, std::size_t cache_bytes) {
  return open_bank(tag, source, {}, cache_bytes);
}

Bank open_bank(Bank*, std::vector<Clip> clips, std::size_t cache_bytes) {
  return Bank(std::make_shared<ClipsOnDisk>(std::move(clips)), cache_bytes);
}

std::span<const Clip> clips_of(const Bank& bank) {
  const auto* const on_disk = dynamic_cast<const ClipsOnDisk*>(bank.source());
  return on_disk ? on_disk->clips : std::span<const Clip>();
}

std::span<const std::filesystem::path> paths_of(const Bank& bank) {
  const auto* const on_disk = dynamic_cast<const ClipsOnDisk*>(bank.source());
  return on_disk ? on_disk->paths : std::span<const std::filesystem::path>();
}

bool detail::is_bank_name(std::string_view text) {
  const auto fits = [](unsigned char letter) {
    return letter >= 128 || std::isalnum(letter) || letter == '_' || letter == '-';
  };
  return !text.empty() && std::ranges::all_of(text, fits);
}

Bank named_banks(const std::map<std::string, Bank>& banks, std::size_t cache_bytes) {
  std::vector<Clip> clips;
  std::vector<std::filesystem::path> paths;
  for (const auto& [name, bank] : banks) {
    if (!detail::is_bank_name(name)) {
      detail::fail("'{}' cannot name a bank; use letters, digits, '_' and '-'", name);
    }
    if (clips_of(bank).empty()) detail::fail("the bank '{}' has no recordings on disk", name);
    for (const Clip& clip : clips_of(bank)) clips.emplace_back(clip).id = name + "/" + clip.id;
    std::ranges::copy(paths_of(bank), std::back_inserter(paths));
  }
  return Bank(std::make_shared<ClipsOnDisk>(std::move(clips), std::move(paths)), cache_bytes);
}

Output degrade(const Graph& graph, const Clip& clip, std::uint64_t epoch) {
  const Audio audio = load(clip);
  return graph(audio.samples, audio.sample_rate, detail::key_of(graph.recipe(), clip, epoch));
}

}  // namespace badline
