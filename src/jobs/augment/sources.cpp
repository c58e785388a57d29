#include "augment/sources.hpp"

#include <algorithm>
#include <cstdio>
#include <set>

#include "audio/fingerprint.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "graph/clip_run.hpp"
#include "graph/plan.hpp"

namespace badline::detail {
namespace {

/// One line of a record.
struct SourceEntry {
  std::uint64_t key = 0;
  std::uint64_t stamp = 0;
  std::uint64_t content = 0;
};

std::vector<SourceEntry> entries_of(std::string_view record) {
  std::vector<SourceEntry> entries;
  for (const Line& line : nonblank_lines(record)) {
    auto& [key, stamp, content] = entries.emplace_back();
    if (std::sscanf(std::string(line.text).c_str(), "%lx %lx %lx", &key, &stamp, &content) != 3) {
      fail("the output folder's record of its sources is damaged; choose another output");
    }
  }
  return entries;
}

std::uint64_t source_key(std::string_view role, std::string_view id) {
  return Fingerprint().add(role).add(id).value();
}

}  // namespace

Sources::Sources(std::span<const Clip> inputs, std::span<const Clip> own,
                 std::span<const Graph> graphs, int threads)
    : own_(own), threads_(threads) {
  parts_.add_parts(inputs);
  for (const Clip& clip : own)
    sources_.try_emplace(source_key("input", clip.id), &clip, true, true);
  // A thousand shards cannot each look at all of the others' files.
  for (std::size_t i = 0; i < inputs.size(); i += inputs.size() / 4096 + 1) {
    sources_.try_emplace(source_key("input", inputs[i].id), &inputs[i], false);
  }
  std::set<std::pair<std::string, const Clip*>> banks;
  for (const Graph& graph : graphs) {
    for (const std::string& file : graph.recipe().plan().files)
      named_files_.push_back({.path = file});
    for (const auto& [name, parts] : graph.recipe().plan().banks) {
      const std::span<const Clip> clips = clips_of(bank_named(graph.options(), name));
      if (!banks.emplace(name, clips.data()).second) continue;
      parts_.add_parts(clips);
      const std::string& role = bank_roles_.emplace_back(name + std::to_string(banks.size()));
      for (const Clip& clip : clips) sources_.try_emplace(source_key(role, clip.id), &clip, true);
    }
  }
  for (const Clip& file : named_files_)
    sources_.try_emplace(source_key("file", file.path), &file, true, true);
}

Sources::Changes Sources::check(std::string_view record) {
  std::vector<SourceEntry> entries = entries_of(record);
  std::erase_if(entries, [&](const SourceEntry& entry) { return !sources_.contains(entry.key); });
  std::vector<std::uint64_t> stamps(entries.size());
  parallel_for(entries.size(), threads_,
               [&](std::size_t i) { stamps[i] = stamp_of(*sources_.at(entries[i].key).clip); });

  Changes changes;
  std::vector<const SourceEntry*> touched;
  std::vector<const Clip*> to_read;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    Source& source = sources_.at(entries[i].key);
    if (stamps[i] == 0 && source.is_own) return {.away = source.clip->path};
    if (stamps[i] == 0) continue;
    source.stamp = stamps[i];
    source.content = entries[i].content;
    if (stamps[i] == entries[i].stamp) continue;
    touched.push_back(&entries[i]);
    to_read.push_back(source.clip);
  }
  const std::vector<std::uint64_t> contents = contents_of(to_read, threads_);
  for (std::size_t i = 0; i < touched.size(); ++i) {
    sources_.at(touched[i]->key).content = contents[i];
    if (contents[i] != touched[i]->content) changes.changed = to_read[i]->path;
  }
  return changes;
}

void Sources::note_drawn(const Value& row) {
  if (row.is_list()) {
    for (const Value& item : row.list()) note_drawn(item);
  }
  if (!row.is_map()) return;
  for (const auto& [key, value] : row.map()) {
    note_drawn(value);
    if (key != "file" || !value.is_string()) continue;
    for (const std::string& role : bank_roles_) {
      const auto found = sources_.find(source_key(role, value.string()));
      if (found != sources_.end()) found->second.is_used = true;
    }
  }
}

std::string Sources::record(std::string_view earlier, std::span<const ClipFailure> failures) const {
  std::set<std::string_view> failed;
  for (const ClipFailure& failure : failures) failed.insert(failure.id);
  std::vector<SourceEntry> entries;
  for (const auto& [key, source] : sources_) {
    const bool was_read =
        !failed.contains(source.clip->id) || key != source_key("input", source.clip->id);
    if (source.is_used && was_read) entries.push_back({key, 0, source.content});
  }
  parallel_for(entries.size(), threads_, [&](std::size_t i) {
    entries[i].stamp = stamp_of(*sources_.at(entries[i].key).clip);
  });
  std::erase_if(entries, [](const SourceEntry& entry) { return entry.stamp == 0; });

  const auto is_read = [&](const SourceEntry& entry) {
    return entry.stamp == sources_.at(entry.key).stamp;
  };
  const std::span unread(std::partition(entries.begin(), entries.end(), is_read), entries.end());
  std::vector<const Clip*> to_read;
  for (const SourceEntry& entry : unread) to_read.push_back(sources_.at(entry.key).clip);
  const std::vector<std::uint64_t> contents = contents_of(to_read, threads_);
  for (std::size_t i = 0; i < unread.size(); ++i) unread[i].content = contents[i];

  std::ranges::copy(entries_of(earlier), std::back_inserter(entries));
  std::ranges::stable_sort(entries, {}, &SourceEntry::key);
  const auto same = [](const SourceEntry& a, const SourceEntry& b) { return a.key == b.key; };
  entries.erase(std::unique(entries.begin(), entries.end(), same), entries.end());
  std::string text;
  for (const auto& [key, stamp, content] : entries)
    text += fmt::format("{:x} {:x} {:x}\n", key, stamp, content);
  return text;
}

}  // namespace badline::detail
