#include "badline/graph.hpp"

#include "audio/fingerprint.hpp"
#include "badline/pairs.hpp"
#include "base/fields.hpp"
#include "clip_key.hpp"
#include "clips/origin.hpp"
#include "convert.hpp"
#include "graph/bank_needs.hpp"
#include "graph/clip_run.hpp"

namespace badline::python {
namespace {

void bind_recipes(nb::module_& module) {
  nb::class_<Recipe>(module, "Recipe")
      .def("__init__",
           [](Recipe* self, nb::handle definition) { new (self) Recipe(to_value(definition)); })
      .def_static("load", [](const std::filesystem::path& name) { return Recipe::load(name); })
      .def("definition", [](const Recipe& self) { return to_python(self.definition()); })
      .def("needs_bank",
           [](const Recipe& self, std::string_view bank) { return self.needs_bank(bank); })
      .def("fields", &Recipe::fields);

  module.def("presets", [] {
    nb::dict texts;
    for (const Preset& each : presets()) texts[to_text(each.name)] = each.yaml;
    return texts;
  });
}

void bind_banks(nb::module_& module) {
  nb::class_<Bank>(module, "Bank")
      .def("__init__",
           [](Bank* self, const std::filesystem::path& source, std::size_t cache_bytes,
              bool allow_commands, int threads) {
             const ReadOptions options{.allow_commands = allow_commands, .threads = threads};
             new (self) Bank(without_gil([&] { return Bank(source, options, cache_bytes); }));
           })
      .def_static("named",
                  [](const std::vector<std::string>& names, const std::vector<Bank>& banks,
                     std::size_t cache_bytes) {
                    std::map<std::string, Bank> named;
                    for (std::size_t i = 0; i < names.size(); ++i) named[names[i]] = banks.at(i);
                    return without_gil([&] { return named_banks(named, cache_bytes); });
                  })
      .def("__len__", &Bank::size)
      .def("fingerprint", [](const Bank& self) { return detail::fingerprint_of_bank(self); });
}

Origin origin_of_row(const nb::dict& row) {
  const Value fields = to_value(row);
  const auto text = [&](const char* key) {
    return fields.find(key) ? fields.at(key).to_text() : "";
  };
  return detail::origin_of(
      {.path = text("audio_filepath"), .speaker = text("speaker"), .row = fields.to_json()});
}

/// The fields of a badline.Output, in order.
nb::tuple output_tuple(Output output) {
  return nb::make_tuple(to_array(std::move(output.audio)), output.sample_rate,
                        to_python(output.trace.steps));
}

nb::list degrade_batch(const Graph& graph, const std::vector<Samples>& audios, int sample_rate,
                       const std::vector<std::string>& ids, std::uint64_t epoch, int threads,
                       nb::handle rows) {
  std::vector<std::span<const float>> spans;
  spans.reserve(audios.size());
  for (const Samples& audio : audios) spans.push_back(span_of(audio));
  const Value fields = to_value(rows);
  const BatchOptions options{epoch, threads, interruptible(), fields.list()};
  nb::list outputs;
  for (Output& output :
       without_gil([&] { return graph.batch(spans, sample_rate, ids, options); })) {
    outputs.append(output_tuple(std::move(output)));
  }
  return outputs;
}

}  // namespace

ClipKey clip_key_of(const nb::tuple& key) {
  const auto text = [](nb::handle name) {
    Py_ssize_t size = 0;
    const char* const bytes = PyUnicode_AsUTF8AndSize(name.ptr(), &size);
    if (!bytes) throw nb::python_error();
    return std::string_view(bytes, size);
  };
  return {text(key[0]), nb::cast<std::uint64_t>(key[1]), text(key[2]),
          key[3].is_none() ? Origin() : origin_of_row(nb::cast<nb::dict>(key[3])),
          to_value(key[4])};
}

void bind_graph(nb::module_& module) {
  bind_recipes(module);
  bind_banks(module);
  using MaybeBank = const std::optional<Bank>&;
  nb::class_<Graph>(module, "Graph")
      .def("__init__",
           [](Graph* self, const Recipe& recipe, std::uint64_t seed, MaybeBank noise,
              MaybeBank speech, MaybeBank rirs) {
             const GraphOptions options{seed, noise.value_or(Bank()), speech.value_or(Bank()),
                                        rirs.value_or(Bank())};
             detail::refuse_misnamed_banks({&recipe, 1}, options);
             new (self) Graph(recipe, options);
           })
      .def("with_max_input_peak",
           [](const Graph& self, float peak) {
             GraphOptions options = self.options();
             options.max_input_peak = peak;
             return Graph(self.recipe(), options);
           })
      .def("sample_rate", &Graph::sample_rate)
      .def("log_mel", &Graph::log_mel, nb::rv_policy::copy)
      .def("spec_augment", &Graph::spec_augment)
      .def("degrade",
           [](const Graph& self, const Samples& audio, int sample_rate, const nb::tuple& clip) {
             const ClipKey key = clip_key_of(clip);
             return output_tuple(
                 without_gil([&] { return self(span_of(audio), sample_rate, key); }));
           })
      .def("batch", degrade_batch)
      .def("clean",
           [](const Graph& self, const Samples& audio, int sample_rate, nb::handle steps,
              std::size_t size) {
             const Trace trace{to_value(steps).list()};
             return to_array(without_gil(
                 [&] { return aligned_clean(self, span_of(audio), sample_rate, trace, size); }));
           })
      .def("replay",
           [](const Graph& self, const Samples& audio, int sample_rate, nb::handle steps) {
             const Trace trace{to_value(steps).list()};
             return output_tuple(
                 without_gil([&] { return self.replay(span_of(audio), sample_rate, trace); }));
           });

  module.def("id_of_samples",
             [](const Samples& audio) { return detail::id_of_samples(span_of(audio)); });
  module.def("same_field_name", detail::same_field_name);
  module.def("map_time", [](nb::handle steps, double input_s) {
    return Trace{to_value(steps).list()}.map_time(input_s);
  });
}

}  // namespace badline::python
