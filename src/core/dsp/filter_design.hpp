#pragma once

#include <vector>

// Linear-phase filters, by Kaiser's window method. Frequencies are in cycles per sample.
namespace badline::detail {

/// A windowed sinc, which can be read at any time and so gives every phase of a polyphase filter.
class WindowedSinc {
 public:
  WindowedSinc(double cutoff, double half_length, double beta);

  /// A low-pass filter whose error, up to `pass` and from `stop`, is `attenuation_db` down.
  static WindowedSinc low_pass(double pass, double stop, double attenuation_db);

  /// Zero from this many samples on either side of the centre.
  double half_length() const { return half_length_; }
  double operator()(double time) const;

 private:
  double cutoff_;
  double half_length_;
  double beta_;
  double gain_;
};

/// Flat from `low_pass` to `high_pass`; attenuated up to `low_stop` and from `high_stop`.
/// A `low_pass` of 0, or a `high_pass` of 0.5 or more, leaves that side open.
struct Band {
  double low_stop;
  double low_pass;
  double high_pass;
  double high_stop;
  double attenuation_db;
};

/// An odd number of symmetric taps.
std::vector<float> band_taps(const Band& band);

}  // namespace badline::detail
