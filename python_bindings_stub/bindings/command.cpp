#include "cli/command.hpp"

#include "badline/audio.hpp"
#include "convert.hpp"

namespace badline::python {

void bind_command(nb::module_& module) {
  module.def("run", [](const nb::list& arguments) {
    std::vector<std::string> words;
    for (const nb::handle argument : arguments) words.push_back(from_text(argument));
    return without_gil([&] { return cli::run(std::move(words)); });
  });
  module.def("version", version);
  module.def("versions", [] { return to_python(versions()); });
}

}  // namespace badline::python
