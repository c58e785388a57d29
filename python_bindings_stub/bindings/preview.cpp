#include "badline/preview.hpp"

#include "convert.hpp"

namespace badline::python {

void bind_preview(nb::module_& module) {
  module.def(
      "preview", [](const Graph& graph, const Samples& audio, int sample_rate, std::string_view id,
                    std::uint64_t epoch, int draws, const std::optional<nb::dict>& fields) {
        const ClipKey key{.id = id, .epoch = epoch, .fields = fields ? to_value(*fields) : Value()};
        return to_text(
            without_gil([&] { return preview(graph, span_of(audio), sample_rate, key, draws); }));
      });
}

}  // namespace badline::python
