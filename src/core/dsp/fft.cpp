#include "dsp/fft.hpp"

#include <fftw3.h>

#include <cstdlib>
#include <map>
#include <memory>

#include "base/fork_safe_mutex.hpp"

namespace badline::detail {
namespace {

fftwf_complex* as_complex(const float* floats) {
  // FFTW takes no const pointers, but leaves the input of a complex transform alone.
  return reinterpret_cast<fftwf_complex*>(const_cast<float*>(floats));
}

/// Hides the process's wisdom, which would change the plan and with it the bits.
class WisdomSetAside {
 public:
  WisdomSetAside() : wisdom_(fftwf_export_wisdom_to_string(), &std::free) { fftwf_forget_wisdom(); }
  ~WisdomSetAside() {
    if (wisdom_) fftwf_import_wisdom_from_string(wisdom_.get());
  }

 private:
  std::unique_ptr<char, decltype(&std::free)> wisdom_;
};

const Fft& planned_fft(std::size_t size, bool real) {
  static ForkSafeMutex planner;
  static auto& plans = *new std::map<std::pair<std::size_t, bool>, Fft>;
  const std::lock_guard lock(planner);
  return plans.try_emplace({size, real}, size, real).first->second;
}

}  // namespace

Fft::Fft(std::size_t size, bool real) : real_(real) {
  AlignedFloats in(2 * size);
  AlignedFloats out(2 * size);
  const int n = static_cast<int>(size);
  const WisdomSetAside aside;
  const auto plan = [&](int sign) {
    return fftwf_plan_dft_1d(n, as_complex(in.data()), as_complex(out.data()), sign, FFTW_ESTIMATE);
  };
  forward_ = real ? fftwf_plan_dft_r2c_1d(n, in.data(), as_complex(out.data()), FFTW_ESTIMATE)
                  : plan(FFTW_FORWARD);
  inverse_ = real ? fftwf_plan_dft_c2r_1d(n, as_complex(in.data()), out.data(), FFTW_ESTIMATE)
                  : plan(FFTW_BACKWARD);
}

const Fft& Fft::of_size(std::size_t size) { return planned_fft(size, false); }
const Fft& Fft::of_real_size(std::size_t size) { return planned_fft(size, true); }

void Fft::forward(const float* in, float* out) const {
  if (real_) return fftwf_execute_dft_r2c(forward_, const_cast<float*>(in), as_complex(out));
  fftwf_execute_dft(forward_, as_complex(in), as_complex(out));
}

void Fft::inverse(const float* in, float* out) const {
  if (real_) return fftwf_execute_dft_c2r(inverse_, as_complex(in), out);
  fftwf_execute_dft(inverse_, as_complex(in), as_complex(out));
}

const char* fftw_version() { return fftwf_version; }

}  // namespace badline::detail
