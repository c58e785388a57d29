#pragma once

#include "badline/report.hpp"

namespace badline::detail {

Repetition repetition_of(const Report& earlier, const Report& now);

}  // namespace badline::detail
