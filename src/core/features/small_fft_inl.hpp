// Transforms of 16 to 32 points that unroll into registers, on as many frames as `Lanes` holds.
//
// This has no include guard. It is included inside a namespace, once for each instruction set and
// once for the GPU, after: the type `Lanes`, with + - *; `splat(x)`; `mul_add(a, b, c)`; and
// BADLINE_LANES_INLINE.

struct alignas(2 * sizeof(Lanes)) Complex {
  Lanes re;
  Lanes im;
};

/// exp(-2 pi i k / n), from its power series, as std::cos cannot run at compile time.
BADLINE_LANES_INLINE constexpr Twiddle unit_root(int k, int n) {
  const double angle = -6.283185307179586 * k / n;
  double sums[2] = {0, 0};
  double term = 1;
  for (int power = 0; power < 40; ++power) {
    sums[power % 2] += power % 4 < 2 ? term : -term;
    term *= angle / (power + 1);
  }
  return {static_cast<float>(sums[0]), static_cast<float>(sums[1])};
}

BADLINE_LANES_INLINE Complex rotate(const Complex& z, Twiddle by) {
  const Lanes re = splat(by.re);
  const Lanes im = splat(by.im);
  return {mul_add(z.re, re, -(z.im * im)), mul_add(z.re, im, z.im * re)};
}

template <int K, int N>
BADLINE_LANES_INLINE Complex rotate(const Complex& z) {
  if constexpr (K == 0) {
    return z;
  } else if constexpr (4 * K == N) {
    return {z.im, -z.re};
  } else {
    constexpr Twiddle root = unit_root(K, N);
    return rotate(z, root);
  }
}

/// Radix-2 butterflies K to Last. Of a real signal, the upper half is stored as its mirror image.
template <int N, bool Real, int K, int Last>
BADLINE_LANES_INLINE void butterflies(const Complex* even, const Complex* odd, Complex* out) {
  if constexpr (K <= Last) {
    const Complex turned = rotate<K, N>(odd[K]);
    out[K] = {even[K].re + turned.re, even[K].im + turned.im};
    if constexpr (Real) {
      out[N / 2 - K] = {even[K].re - turned.re, turned.im - even[K].im};
    } else {
      out[N / 2 + K] = {even[K].re - turned.re, even[K].im - turned.im};
    }
    butterflies<N, Real, K + 1, Last>(even, odd, out);
  }
}

template <int N, int Step = 1>
BADLINE_LANES_INLINE void complex_fft(const Complex* in, Complex* out) {
  if constexpr (N == 1) {
    out[0] = in[0];
  } else {
    Complex even[N / 2];
    Complex odd[N / 2];
    complex_fft<N / 2, 2 * Step>(in, even);
    complex_fft<N / 2, 2 * Step>(in + Step, odd);
    butterflies<N, false, 0, N / 2 - 1>(even, odd, out);
  }
}

/// Bins 0 to N / 2 of `Given` real values followed by zeros. More than half must be given.
template <int N, int Given, int Step = 1>
BADLINE_LANES_INLINE void real_fft(const Lanes* in, Complex* out) {
  const Lanes zero = splat(0);
  if constexpr (N == 2 && Given == 1) {
    out[0] = out[1] = {in[0], zero};
  } else if constexpr (N == 2) {
    out[0] = {in[0] + in[Step], zero};
    out[1] = {in[0] - in[Step], zero};
  } else {
    Complex even[N / 4 + 1];
    Complex odd[N / 4 + 1];
    real_fft<N / 2, (Given + 1) / 2, 2 * Step>(in, even);
    real_fft<N / 2, Given / 2, 2 * Step>(in + Step, odd);
    out[0] = {even[0].re + odd[0].re, zero};
    out[N / 4] = {even[N / 4].re, -odd[N / 4].re};
    out[N / 2] = {even[0].re - odd[0].re, zero};
    butterflies<N, true, 1, N / 4 - 1>(even, odd, out);
  }
}

/// Bins 0 to 2 of five real values.
template <int Step>
BADLINE_LANES_INLINE void real_fft5(const Lanes* in, Complex* out) {
  constexpr Twiddle one = unit_root(1, 5);
  constexpr Twiddle two = unit_root(2, 5);
  const Complex outer = {in[Step] + in[4 * Step], in[Step] - in[4 * Step]};
  const Complex inner = {in[2 * Step] + in[3 * Step], in[2 * Step] - in[3 * Step]};
  out[0] = {in[0] + outer.re + inner.re, splat(0)};
  out[1] = {mul_add(outer.re, splat(one.re), mul_add(inner.re, splat(two.re), in[0])),
            mul_add(outer.im, splat(one.im), inner.im * splat(two.im))};
  out[2] = {mul_add(outer.re, splat(two.re), mul_add(inner.re, splat(one.re), in[0])),
            mul_add(outer.im, splat(two.im), inner.im * splat(-one.im))};
}

/// Bins K, K + 5 and K + 10 of 25, and the mirror images of K + 15 and K + 20.
template <int K>
BADLINE_LANES_INLINE void join_fifths(const Complex (*fifths)[3], Complex* out) {
  const Complex turned[5] = {fifths[0][K], rotate<K, 25>(fifths[1][K]),
                             rotate<2 * K, 25>(fifths[2][K]), rotate<3 * K, 25>(fifths[3][K]),
                             rotate<4 * K, 25>(fifths[4][K])};
  const Lanes re[5] = {turned[0].re, turned[1].re, turned[2].re, turned[3].re, turned[4].re};
  const Lanes im[5] = {turned[0].im, turned[1].im, turned[2].im, turned[3].im, turned[4].im};
  Complex of_re[3];
  Complex of_im[3];
  real_fft5<1>(re, of_re);
  real_fft5<1>(im, of_im);
  out[K] = {of_re[0].re, of_im[0].re};
  BADLINE_UNROLL
  for (int j = 1; j <= 2; ++j) {
    out[5 * j + K] = {of_re[j].re - of_im[j].im, of_re[j].im + of_im[j].re};
    out[5 * j - K] = {of_re[j].re + of_im[j].im, of_re[j].im - of_im[j].re};
  }
}

/// Bins 0 to 12 of 25 real values.
BADLINE_LANES_INLINE void real_fft25(const Lanes* in, Complex* out) {
  Complex fifths[5][3];
  Lanes sums[5];
  BADLINE_UNROLL
  for (int i = 0; i < 5; ++i) {
    real_fft5<5>(in + i, fifths[i]);
    sums[i] = fifths[i][0].re;
  }
  Complex of_sums[3];
  real_fft5<1>(sums, of_sums);
  BADLINE_UNROLL
  for (int j = 0; j < 3; ++j) out[5 * j] = of_sums[j];
  join_fifths<1>(fifths, out);
  join_fifths<2>(fifths, out);
}
