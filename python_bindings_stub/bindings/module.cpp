#include "convert.hpp"

namespace badline::python {

// Each NAME is a file in this folder that defines `void bind_NAME(nb::module_& module)`. It fills
// the module badline._core.NAME, whose types are declared in badline/_core/NAME.pyi.
// clang-format off
#define BADLINE_TOPICS(TOPIC) \
  TOPIC(audio) \
  TOPIC(command) \
  TOPIC(corpus) \
  TOPIC(cuda) \
  TOPIC(dialogue) \
  TOPIC(evaluation) \
  TOPIC(features) \
  TOPIC(graph) \
  TOPIC(loader) \
  TOPIC(manifest) \
  TOPIC(preview) \
  TOPIC(recognizers) \
  TOPIC(scoring) \
  TOPIC(steps) \
  TOPIC(writing)
// clang-format on

#define BADLINE_DECLARE_TOPIC(name) void bind_##name(nb::module_& module);
BADLINE_TOPICS(BADLINE_DECLARE_TOPIC)

}  // namespace badline::python

NB_MODULE(_core, core) {
  // Registered steps hold their Python functions to the end, and those may hold graphs.
  nanobind::set_leak_warnings(false);
  badline::python::translate_errors();
#define BADLINE_BIND_TOPIC(name)                         \
  {                                                      \
    nanobind::module_ topic = core.def_submodule(#name); \
    badline::python::bind_##name(topic);                 \
  }
  BADLINE_TOPICS(BADLINE_BIND_TOPIC)
}
