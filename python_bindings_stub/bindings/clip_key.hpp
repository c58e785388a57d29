#pragma once

#include "badline/graph.hpp"
#include "convert.hpp"

namespace badline::python {

/// From what `Graph._key` gives, whose text it points into.
ClipKey clip_key_of(const nb::tuple& key);

}  // namespace badline::python
