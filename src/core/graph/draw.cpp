// Turns settings into one clip's values.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/normal.hpp"
#include "graph/setting.hpp"

namespace badline::detail {
namespace {

/// How far up its own distribution a draw lies, from 0 to 1. Draws that go together are joined by a
/// Gaussian copula, so each keeps the distribution that it was given.
double draw_share(const Setting& setting, Random& random, const DrawScope& scope) {
  const double own = random.uniform();
  if (setting.together.empty()) return own;
  double deviate = 0;
  double own_variance = 1;
  for (const auto& [name, correlation] : setting.together) {
    deviate +=
        correlation * normal_deviate(Random(derive_seed(scope.seed, "together:" + name)).uniform());
    own_variance -= correlation * correlation;
  }
  return normal_share(deviate + std::sqrt(std::max(own_variance, 0.0)) * normal_deviate(own));
}

std::uint64_t draw_index(const Setting& setting, std::uint64_t count, Random& random,
                         const DrawScope& scope) {
  if (setting.weights.empty() && setting.together.empty()) return random.below(count);
  const double share = draw_share(setting, random, scope);
  if (setting.weights.empty())
    return static_cast<std::uint64_t>(share * static_cast<double>(count));
  const double point = share * std::accumulate(setting.weights.begin(), setting.weights.end(), 0.0);
  std::uint64_t index = 0;
  for (double passed = setting.weights[0]; index + 1 < count && point >= passed;) {
    passed += setting.weights[++index];
  }
  return index;
}

Value draw_number(const Setting& setting, Random& random, const DrawScope& scope) {
  const double low = setting.values[0].number();
  const double high = setting.values[1].number();
  const GridSpan grid = grid_of(setting);
  double multiple = 0;
  if (setting.form == Setting::Form::normal) {
    const double below = normal_share((low - setting.mean) / setting.sd);
    const double within = normal_share((high - setting.mean) / setting.sd) - below;
    const double deviate = normal_deviate(below + within * draw_share(setting, random, scope));
    const double value = std::clamp(setting.mean + setting.sd * deviate, low, high);
    if (grid.per_unit == 0) return value;
    multiple = std::clamp(std::round(value * grid.per_unit), grid.first, grid.last);
  } else {
    if (grid.per_unit == 0) return low + draw_share(setting, random, scope) * (high - low);
    const auto count = static_cast<std::uint64_t>(grid.last - grid.first) + 1;
    multiple = grid.first + static_cast<double>(draw_index(setting, count, random, scope));
  }
  const double value = multiple / grid.per_unit;
  return setting.parameter->kind == Parameter::Kind::integer ? Value(std::llround(value))
                                                             : Value(value);
}

const Setting& in_force(const Setting& setting, std::uint64_t epoch) {
  if (setting.form != Setting::Form::by_epoch) return setting;
  return std::ranges::upper_bound(setting.members, epoch, {}, &Setting::first_epoch)[-1];
}

}  // namespace

void draw_settings(std::span<const Setting> settings, std::uint64_t seed, Value& values,
                   const DrawScope& scope) {
  for (const Setting& written : settings) {
    const std::string& name = written.name;
    const Setting& setting = in_force(written, scope.epoch);
    if (setting.form == Setting::Form::choice && setting.values.size() == 1) {
      values[name] = setting.values[0];
      continue;
    }
    const std::uint64_t own_seed = derive_seed(seed, name);
    Random random(own_seed);
    if (setting.form == Setting::Form::choice) {
      values[name] = setting.values[draw_index(setting, setting.values.size(), random, scope)];
    } else if (setting.form != Setting::Form::group) {
      values[name] = draw_number(setting, random, scope);
    } else if (random.chance(setting.probability.at(scope.epoch))) {
      draw_settings(setting.members, own_seed, values[name] = Value::Map(), scope);
    }
  }
}

}  // namespace badline::detail
