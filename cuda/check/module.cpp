#include <nanobind/nanobind.h>

#include "badline/error.hpp"

namespace badline::python {
void bind_features(nanobind::module_& module);
void bind_cuda(nanobind::module_& module);
}  // namespace badline::python

NB_MODULE(_core, core) {
  const nanobind::module_ errors = nanobind::module_::import_("badline.errors");
  const nanobind::exception<badline::UsageError> usage(core, "Usage", errors.attr("UsageError"));
  const nanobind::exception<badline::AudioError> audio(core, "Audio", errors.attr("AudioError"));
  nanobind::module_ features = core.def_submodule("features");
  badline::python::bind_features(features);
  nanobind::module_ cuda = core.def_submodule("cuda");
  badline::python::bind_cuda(cuda);
}
