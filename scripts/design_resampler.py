"""Prints src/core/dsp/resampler_prototypes.hpp. Needs NumPy and SciPy.

A prototype is a cosine series on [-half_length, half_length], in samples of the lower rate. A
linear programme finds the one with the deepest stop band, from the Nyquist frequency up, whose
passband keeps to a tolerance. That is 0.001 dB at low frequencies, where speech has its energy, and
widens towards the edge, which takes 15% fewer taps than a Kaiser window.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog

HEADER = """\
// Written by scripts/design_resampler.py, which gives the method.
#pragma once

namespace badline::detail {
"""


def design(half_length: int, edge: float) -> tuple[NDArray[np.float64], float]:
    """The series, and its stop band in dB. Frequencies are shares of the Nyquist frequency."""
    orders = np.arange(half_length + 3)

    def responses(frequencies: NDArray[np.float64]) -> NDArray[np.float64]:
        cycles = frequencies[:, None] * half_length
        return (np.sinc(cycles - orders) + np.sinc(cycles + orders)) / 2

    passband = np.linspace(0, edge, 600)
    above = 1e-4 * 50 ** ((passband / edge) ** 2)
    below = np.where(passband > edge - 0.02, 0.009, above)
    stopband = 1 + 3 * np.linspace(0, 1, 1200) ** 2
    # The stop band must fall away, because a tone's many images add up. 1e4 suits the solver.
    leaks = responses(stopband) * np.sqrt(np.minimum(10 * stopband - 9, 9))[:, None] * 1e4
    gains = responses(passband)
    zeros, ones = np.zeros((len(passband), 1)), np.ones((len(stopband), 1))
    best = linprog(
        c=np.append(np.zeros(len(orders)), 1),
        A_ub=np.block([[gains, zeros], [-gains, zeros], [leaks, -ones], [-leaks, -ones]]),
        b_ub=np.concatenate([1 + above, below - 1, np.zeros(2 * len(stopband))]),
        # A gain of 1 at 0 Hz, and no step at the ends, whose spectrum would alias.
        A_eq=[np.append(orders == 0, 0), np.append((-1.0) ** orders, 0)],
        b_eq=[1, 0],
        bounds=(None, None),
    )
    return best.x[:-1], 20 * np.log10(best.x[-1] / 1e4)


def main() -> None:
    print(HEADER)
    for name, half_length, edge in (("full", 39, 0.9), ("telephone", 27, 0.85)):
        series, stop_db = design(half_length, edge)
        print(f"// Passband to {edge}; stop band {-stop_db:.0f} dB down.")
        print(f"inline constexpr int {name}_half_length = {half_length};")
        terms = ", ".join(f"{term:.9f}" for term in series)
        print(f"inline constexpr double {name}_series[] = {{{terms}}};\n")
    print("}  // namespace badline::detail")


if __name__ == "__main__":
    main()
