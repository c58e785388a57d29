#pragma once

#include "badline/graph.hpp"
#include "convert.hpp"

namespace badline::python {

/// The fields of a badline.Output, in order.
inline nb::tuple output_tuple(Output output) {
  return nb::make_tuple(to_array(std::move(output.audio)), output.sample_rate,
                        to_python(output.trace.steps));
}

}  // namespace badline::python
