#include "badline/corpus_tools.hpp"
#include "base/fail.hpp"
#include "clip_list.hpp"
#include "convert.hpp"

namespace badline::python {
namespace {
using CorpusPath = std::filesystem::path;

/// Reads options by name from a dict, so that the two languages need not agree on an order.
class ToolKeywords {
 public:
  explicit ToolKeywords(nb::dict given) : given_(std::move(given)) {}

  template <class Target>
  const ToolKeywords& operator()(const char* name, Target& target) const {
    if (!nb::try_cast(given_[name], target)) {
      detail::fail("{} cannot be {:.80}", name, nb::repr(given_[name]).c_str());
    }
    return *this;
  }

  DialogueRule dialogues() const {
    return dialogue_rule_named(nb::cast<std::string>(given_["dialogues"]));
  }

  WriteOptions writing() const {
    WriteOptions options{manifest_format_named(nb::cast<std::string>(given_["manifest_format"]))};
    (*this)("input", options.input)("threads", options.threads);
    return options;
  }

 private:
  nb::dict given_;
};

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
    const auto work = prepare(ToolKeywords(std::move(given)));
    return to_python(without_gil([&] { return Value(work(clips_for_tool(list, is_ours))); }));
  });
}

/// For a tool that writes one manifest.
template <class Select>
auto writing_selection(const ToolKeywords& read, Select select) {
  CorpusPath output;
  read("output", output);
  const WriteOptions writing = read.writing();
  check_manifest_path(output, writing);
  return [=](std::vector<Clip> clips) {
    const auto [selected, report] = select(std::move(clips));
    write_manifest(selected, output, writing);
    return report.to_value();
  };
}

auto prepare_convert(const ToolKeywords& read) {
  CorpusPath output;
  read("output", output);
  return [=, writing = read.writing()](const std::vector<Clip>& clips) {
    write_manifest(clips, output, writing);
    return Value::Map{{"clips", clips.size()}};
  };
}

auto prepare_split(const ToolKeywords& read) {
  SplitOptions options{.dialogues = read.dialogues()};
  CorpusPath folder;
  read("folder", folder)("by", options.by)("seed", options.seed)("threads", options.threads);
  read("dev_hours", options.dev_hours)("test_hours", options.test_hours);
  read("train_hours", options.train_hours);
  return [=, writing = read.writing()](std::vector<Clip> clips) {
    const Split split = split_clips(std::move(clips), options);
    write_split(split, folder, writing);
    return split.report.to_value();
  };
}

auto prepare_sample(const ToolKeywords& read) {
  SampleOptions options;
  read("by", options.by)("clips", options.size.clips)("hours", options.size.hours);
  read("proportional", options.proportional)("seed", options.seed)("threads", options.threads);
  read("source", options.source)("max_clips_per_source", options.max_per_source.clips);
  read("max_hours_per_source", options.max_per_source.hours);
  return writing_selection(
      read, [=](std::vector<Clip> clips) { return sample_clips(std::move(clips), options); });
}

auto prepare_segment(const ToolKeywords& read) {
  SegmentOptions options{.progress = interruptible()};
  read("max_duration_s", options.max_duration_s)("max_pause_s", options.max_pause_s);
  read("threads", options.threads);
  return writing_selection(
      read, [=](std::vector<Clip> clips) { return segment_clips(std::move(clips), options); });
}

auto prepare_filter(const ToolKeywords& read) {
  FilterOptions options{.progress = interruptible()};
  FilterPaths paths;
  Recognizer* recognizer = nullptr;
  read("output", paths.kept)("dropped", paths.dropped)("recognizer", recognizer);
  read("max_cer", options.max_cer)("max_median_cer", options.max_median_cer)("by", options.by);
  read("normalizer", options.normalizer)("threads", options.threads);
  const WriteOptions writing = read.writing();
  paths.check(writing);
  return [=](std::vector<Clip> clips) {
    const Filtered filtered = filter_clips(std::move(clips), *recognizer, options);
    write_filtered(filtered, paths, writing);
    return filtered.report.to_value();
  };
}

auto prepare_stats(const ToolKeywords& read) {
  StatsOptions options{.progress = interruptible()};
  read("by", options.by)("open_audio", options.open_audio)("threads", options.threads);
  return
      [=](std::vector<Clip> clips) { return corpus_stats(std::move(clips), options).to_value(); };
}

nb::object check_lists(const std::vector<std::string>& names, const std::vector<ClipList*>& lists,
                       nb::dict given) {
  const ToolKeywords read(std::move(given));
  CheckOptions options{.dialogues = read.dialogues(), .progress = interruptible()};
  read("by", options.by)("open_audio", options.open_audio)("threads", options.threads);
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
