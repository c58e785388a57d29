#include "badline/step.hpp"

namespace badline::detail {

StepType clean_step() {
  return {.name = "clean",
          .summary = "Leaves the clip as it is: the untouched share of a one_of.",
          .apply = [](StepContext&) {},
          .streams = true};
}

}  // namespace badline::detail
