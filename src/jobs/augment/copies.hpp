#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "badline/graph.hpp"
#include "badline/manifest.hpp"

namespace badline::detail {

/// A lone copy keeps the clip's id.
std::string id_of_copy(const Clip& clip, std::size_t copy, std::size_t count);

/// Throws UsageError unless `count` is from 1 to 1000.
void check_copies(std::size_t count);

/// The graph for each copy of a clip.
std::vector<Graph> graphs_of_copies(const Graph& graph, std::size_t count);

}  // namespace badline::detail
