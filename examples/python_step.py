"""Adds a step of your own, mains hum, before a phone line.

python python_step.py clip.wav hummed.wav
"""

import sys

import numpy as np
from numpy.typing import NDArray

import badline


@badline.register_step
def hum(
    audio: NDArray[np.float32],
    sample_rate: int,
    rng: np.random.Generator,
    mains_hz: float = 50,
    level_db: float = -40,
) -> NDArray[np.float32]:
    """Adds the odd harmonics of the mains."""
    time = np.arange(len(audio)) / sample_rate
    for harmonic in range(1, 20, 2):
        phase = rng.uniform(0, 2 * np.pi)
        wave = np.sin(2 * np.pi * mains_hz * harmonic * time + phase)
        audio += 10 ** (level_db / 20) / harmonic * wave
    return audio


if __name__ == "__main__":
    source, target = sys.argv[1:]
    steps = [
        {"type": "hum", "mains_hz": {"choice": [50, 60]}, "level_db": {"min": -40, "max": -20}},
        {"type": "g711"},
    ]
    out = badline.Graph({"steps": steps})(*badline.load(source), id="clip-17")
    badline.save(target, out.audio, out.sample_rate)
    print(out.trace)
