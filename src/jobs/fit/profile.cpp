#include "badline/profile.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "fit/figures.hpp"
#include "fit/spread.hpp"
#include "fit/survey.hpp"

namespace badline {

std::vector<double> Profile::values(std::string_view mark) const {
  std::vector<std::string> names;
  for (const MarkType& type : mark_types()) {
    if (type.name == mark) return detail::matching::column(stretches, names.size());
    names.push_back(type.name);
  }
  detail::fail("there is no mark '{}'; {}", mark, detail::suggest(mark, names));
}

double Profile::median(std::string_view mark) const {
  return detail::matching::quantile(values(mark), 0.5);
}

Value Profile::to_value() const {
  using namespace detail::matching;
  const auto counts = [](const std::map<int, std::size_t>& sides_by_number) {
    Value::Map map;
    for (const auto& [number, count] : sides_by_number)
      map.emplace_back(std::to_string(number), count);
    return map;
  };
  const auto with_law = [&](Companding law) {
    return std::ranges::count(stretches, law, &MarkedStretch::companding);
  };
  Value::Map marks;
  for (const MarkType& type : mark_types()) {
    const std::vector<double> all = values(type.name);
    marks.emplace_back(type.name, Value::Map{{"measured", all.size()},
                                             {"mean", json_figure(average(all))},
                                             {"sd", json_figure(deviation(all))},
                                             {"p5", json_figure(quantile(all, 0.05))},
                                             {"p25", json_figure(quantile(all, 0.25))},
                                             {"median", json_figure(quantile(all, 0.5))},
                                             {"p75", json_figure(quantile(all, 0.75))},
                                             {"p95", json_figure(quantile(all, 0.95))}});
  }
  return Value::Map{{"clips", clips},
                    {"failed_clips", failures.size()},
                    {"sides", sides},
                    {"sides_without_speech", sides_without_speech},
                    {"duration_s", json_figure(duration_s)},
                    {"talk_s", json_figure(talk_s)},
                    {"stretches", stretches.size()},
                    {"sample_rates", counts(sample_rates)},
                    {"channels", counts(channels)},
                    {"companding", Value::Map{{"mu", with_law(Companding::mu)},
                                              {"a", with_law(Companding::a)},
                                              {"not_shown", with_law(Companding::not_shown)}}},
                    {"marks", std::move(marks)},
                    {"not_measured", Value::List{"reverberation", "codecs", "concealed_loss"}}};
}

Profile profile(std::span<const Clip> clips, const ProfileOptions& options) {
  return detail::matching::survey(clips,
                                  {.threads = options.threads, .progress = options.progress});
}

}  // namespace badline
