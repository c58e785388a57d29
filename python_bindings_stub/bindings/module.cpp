#include "convert.hpp"

namespace badline::python {

// Each bind_NAME is defined by a file in this folder. It fills the module badline._core.NAME, whose
// types are declared in badline/_core/NAME.pyi.
using Bind = void(nb::module_& module);
Bind bind_audio, bind_command, bind_corpus, bind_cuda, bind_dialogue, bind_evaluation,
    bind_features, bind_graph, bind_loader, bind_manifest, bind_matching, bind_preview,
    bind_recognizers, bind_scoring, bind_steps, bind_stream, bind_writing;

constexpr std::pair<const char*, Bind*> topics[] = {{"audio", bind_audio},
                                                    {"command", bind_command},
                                                    {"corpus", bind_corpus},
                                                    {"cuda", bind_cuda},
                                                    {"dialogue", bind_dialogue},
                                                    {"evaluation", bind_evaluation},
                                                    {"features", bind_features},
                                                    {"graph", bind_graph},
                                                    {"loader", bind_loader},
                                                    {"manifest", bind_manifest},
                                                    {"matching", bind_matching},
                                                    {"preview", bind_preview},
                                                    {"recognizers", bind_recognizers},
                                                    {"scoring", bind_scoring},
                                                    {"steps", bind_steps},
                                                    {"stream", bind_stream},
                                                    {"writing", bind_writing}};

}  // namespace badline::python

NB_MODULE(_core, core) {
  // Registered steps hold their Python functions to the end, and those may hold graphs.
  nanobind::set_leak_warnings(false);
  badline::python::translate_errors();
  for (const auto& [name, bind] : badline::python::topics) {
    nanobind::module_ topic = core.def_submodule(name);
    bind(topic);
  }
}
