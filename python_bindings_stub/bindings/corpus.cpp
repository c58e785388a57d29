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

/// The tools take their clips over, so a list that no one else holds is moved and not copied.
std::vector<Clip> clips_for_tool(ClipList& list, bool is_ours) {
  if (is_ours) return std::move(list.clips);
  return list.clips;
}

/// Binds a tool as (clips, is_ours, keywords) -> report. `prepare` reads the keywords, and returns
/// the work, which runs without the GIL.
template <class Prepare>
void define_tool(nb::module_& module, const char* name, Prepare prepare) {
  module.def(name, [prepare](ClipList& list, bool is_ours, nb::dict given) {
    const auto work = prepare(Keywords{std::move(given)});
    return to_python(without_gil([&] { return Value(work(clips_for_tool(list, is_ours))); }));
  });
}

/// For a tool that writes one manifest.
template <class Select>
auto writing_selection(const Keywords& field, Select select) {
  const auto output = field.get<CorpusPath>("output");
  const WriteOptions writing = writing_in(field);
  check_manifest_path(output, writing);
  return [=](std::vector<Clip> clips) {
    const auto [selected, report] = select(std::move(clips));
    write_manifest(selected, output, writing);
    return report.to_value();
  };
}

auto prepare_convert(const Keywords& field) {
  const auto output = field.get<CorpusPath>("output");
  return [=, writing = writing_in(field)](const std::vector<Clip>& clips) {
    write_manifest(clips, output, writing);
    return Value::Map{{"clips", clips.size()}};
  };
}

auto prepare_split(const Keywords& field) {
  SplitOptions options{.dialogues = dialogues_in(field)};
  BADLINE_FIELDS(options.by, options.seed, options.threads);
  BADLINE_FIELDS(options.dev_hours, options.test_hours, options.train_hours);
  const auto folder = field.get<CorpusPath>("folder");
  return [=, writing = writing_in(field)](std::vector<Clip> clips) {
    const Split split = split_clips(std::move(clips), options);
    write_split(split, folder, writing);
    return split.report.to_value();
  };
}

auto prepare_sample(const Keywords& field) {
  SampleOptions options;
  BADLINE_FIELDS(options.by, options.proportional, options.source, options.seed, options.threads);
  Amount& size = options.size;
  BADLINE_FIELDS(size.clips, size.hours);
  field("max_clips_per_source", options.max_per_source.clips);
  field("max_hours_per_source", options.max_per_source.hours);
  return writing_selection(
      field, [=](std::vector<Clip> clips) { return sample_clips(std::move(clips), options); });
}

auto prepare_segment(const Keywords& field) {
  SegmentOptions options{.progress = interruptible()};
  BADLINE_FIELDS(options.max_duration_s, options.max_pause_s, options.threads);
  return writing_selection(
      field, [=](std::vector<Clip> clips) { return segment_clips(std::move(clips), options); });
}

auto prepare_filter(const Keywords& field) {
  FilterOptions options{.progress = interruptible()};
  BADLINE_FIELDS(options.max_cer, options.max_median_cer, options.by, options.normalizer,
                 options.threads);
  const FilterPaths paths{field.get<CorpusPath>("output"), field.get<CorpusPath>("dropped")};
  auto* const recognizer = field.get<Recognizer*>("recognizer");
  const WriteOptions writing = writing_in(field);
  paths.check(writing);
  return [=](std::vector<Clip> clips) {
    const Filtered filtered = filter_clips(std::move(clips), *recognizer, options);
    write_filtered(filtered, paths, writing);
    return filtered.report.to_value();
  };
}

auto prepare_stats(const Keywords& field) {
  StatsOptions options{.progress = interruptible()};
  BADLINE_FIELDS(options.by, options.open_audio, options.threads);
  return
      [=](std::vector<Clip> clips) { return corpus_stats(std::move(clips), options).to_value(); };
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
  define_tool(module, "convert", prepare_convert);
  define_tool(module, "split", prepare_split);
  define_tool(module, "sample", prepare_sample);
  define_tool(module, "segment", prepare_segment);
  define_tool(module, "filter", prepare_filter);
  define_tool(module, "stats", prepare_stats);
  module.def("check", check_lists);
  module.def("split_parts", split_parts);
}

}  // namespace badline::python
