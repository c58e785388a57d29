#include "badline/trace.hpp"

namespace badline {

const Value* Trace::find(std::string_view type) const {
  for (const Value& step : steps) {
    if (step.at("type").string() == type) return &step;
  }
  return nullptr;
}

double Trace::map_time(double input_s) const {
  double time_s = input_s;
  for (const Value& step : steps) {
    if (const Value* scale = step.find("time_scale")) time_s *= scale->number();
    if (const Value* shift_s = step.find("time_shift_s")) time_s += shift_s->number();
  }
  return time_s;
}

}  // namespace badline
