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

}  // namespace

Fft::Fft(std::size_t size) {
  const AlignedFloats in(2 * size);
  const AlignedFloats out(2 * size);
  const WisdomSetAside aside;
  const auto plan = [&](int sign) {
    return fftwf_plan_dft_1d(static_cast<int>(size), as_complex(in.data()), as_complex(out.data()),
                             sign, FFTW_ESTIMATE);
  };
  forward_ = plan(FFTW_FORWARD);
  inverse_ = plan(FFTW_BACKWARD);
}

const Fft& Fft::of_size(std::size_t size) {
  static ForkSafeMutex planner;
  static auto& plans = *new std::map<std::size_t, Fft>;
  const std::lock_guard lock(planner);
  return plans.try_emplace(size, size).first->second;
}

void Fft::forward(const float* in, float* out) const {
  fftwf_execute_dft(forward_, as_complex(in), as_complex(out));
}

void Fft::inverse(const float* in, float* out) const {
  fftwf_execute_dft(inverse_, as_complex(in), as_complex(out));
}

const char* fftw_version() { return fftwf_version; }

}  // namespace badline::detail
