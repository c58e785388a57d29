#pragma once

// The standard normal distribution by plain arithmetic, since draws may use no maths library.
namespace badline::detail {

/// The share of it that lies below `z`. Beyond 6 on either side, `z` counts as 6.
double normal_share(double z);
/// The reverse.
double normal_deviate(double share);

}  // namespace badline::detail
