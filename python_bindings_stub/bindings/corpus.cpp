#include "badline/corpus_tools.hpp"
#include "clip_list.hpp"
#include "keywords.hpp"

namespace badline::python {
namespace {
using CorpusPath = std::filesystem::path;

DialogueRule dialogues_in(const Keywords& field) {
  return dialogue_rule_named(field.get<std::string>("dialogues"));
}

WriteOptions writing_in(const Keywords& field) {
  WriteOptions options{manifest_format_named(field.get<std::string>("manifest_format"))};
  BADLINE_FIELDS(options.input, options.threads);
  return options;
}

/// Binds a tool as (clips, is_ours, keywords) -> report. The tools take their clips over, so a list
/// that no one else holds is moved and not copied.
template <Value tool(std::vector<Clip>&&, const Keywords&)>
nb::object run_tool(ClipList& list, bool is_ours, nb::dict given) {
  auto clips = is_ours ? std::move(list.clips) : without_gil([&] { return list.clips; });
  return to_python(tool(std::move(clips), {std::move(given)}));
}

/// Writes the manifest of the clips that `select` gives.
Value write_selection(const Keywords& field, const auto& select) {
  const auto output = field.get<CorpusPath>("output");
  const WriteOptions writing = writing_in(field);
  const nb::gil_scoped_release released;
  check_manifest_path(output, writing);
  const auto [selected, report] = select();
  write_manifest(selected, output, writing);
  return report.to_value();
}

Value convert_tool(std::vector<Clip>&& clips, const Keywords& field) {
  const auto output = field.get<CorpusPath>("output");
  const WriteOptions writing = writing_in(field);
  without_gil([&] { write_manifest(clips, output, writing); });
  return Value::Map{{"clips", clips.size()}};
}

Value split_tool(std::vector<Clip>&& clips, const Keywords& field) {
  SplitOptions options{.dialogues = dialogues_in(field)};
  BADLINE_FIELDS(options.by, options.seed, options.threads);
  BADLINE_FIELDS(options.dev_hours, options.test_hours, options.train_hours,
                 options.share_recordings);
  const auto folder = field.get<CorpusPath>("folder");
  const WriteOptions writing = writing_in(field);
  const nb::gil_scoped_release released;
  const Split split = split_clips(std::move(clips), options);
  write_split(split, folder, writing);
  return split.report.to_value();
}

Value sample_tool(std::vector<Clip>&& clips, const Keywords& field) {
  SampleOptions options;
  BADLINE_FIELDS(options.by, options.proportional, options.source, options.seed, options.threads);
  field("clips", options.size.clips);
  field("hours", options.size.hours);
  field("max_clips_per_source", options.max_per_source.clips);
  field("max_hours_per_source", options.max_per_source.hours);
  return write_selection(field, [&] { return sample_clips(std::move(clips), options); });
}

Value segment_tool(std::vector<Clip>&& clips, const Keywords& field) {
  SegmentOptions options{.progress = interruptible()};
  BADLINE_FIELDS(options.max_duration_s, options.max_pause_s, options.threads);
  return write_selection(field, [&] { return segment_clips(std::move(clips), options); });
}

Value filter_tool(std::vector<Clip>&& clips, const Keywords& field) {
  FilterOptions options{.progress = interruptible()};
  BADLINE_FIELDS(options.max_cer, options.max_median_cer, options.by, options.normalizer,
                 options.threads);
  const FilterPaths paths{field.get<CorpusPath>("output"), field.get<CorpusPath>("dropped")};
  Recognizer& recognizer = *field.get<Recognizer*>("recognizer");
  const WriteOptions writing = writing_in(field);
  const nb::gil_scoped_release released;
  paths.check(writing);
  const Filtered filtered = filter_clips(std::move(clips), recognizer, options);
  write_filtered(filtered, paths, writing);
  return filtered.report.to_value();
}

Value stats_tool(std::vector<Clip>&& clips, const Keywords& field) {
  StatsOptions options{.progress = interruptible()};
  BADLINE_FIELDS(options.by, options.open_audio, options.threads);
  return without_gil([&] { return corpus_stats(std::move(clips), options).to_value(); });
}

nb::object check_lists(const std::vector<std::string>& names, const std::vector<ClipList*>& lists,
                       nb::dict given) {
  const Keywords field{std::move(given)};
  CheckOptions options{.dialogues = dialogues_in(field), .progress = interruptible()};
  BADLINE_FIELDS(options.by, options.open_audio, options.threads);
  return to_python(without_gil([&] {
    std::vector<NamedClips> splits;
    for (std::size_t i = 0; i < lists.size(); ++i) splits.push_back({names.at(i), lists[i]->clips});
    return check_splits(std::move(splits), options).to_value();
  }));
}

}  // namespace

void bind_corpus(nb::module_& module) {
  module.def("convert", run_tool<convert_tool>);
  module.def("split", run_tool<split_tool>);
  module.def("sample", run_tool<sample_tool>);
  module.def("segment", run_tool<segment_tool>);
  module.def("filter", run_tool<filter_tool>);
  module.def("stats", run_tool<stats_tool>);
  module.def("check", check_lists);
  module.def("split_parts", split_parts);
}

}  // namespace badline::python
