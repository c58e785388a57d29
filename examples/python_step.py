"""Adds a step of your own, a fluttering level, before a phone line.

python python_step.py clip.wav fluttering.wav
"""

import sys

import numpy as np
from numpy.typing import NDArray

import badline


@badline.register_step
def flutter(
    audio: NDArray[np.float32],
    sample_rate: int,
    rng: np.random.Generator,
    rate_hz: float = 4,
    depth: float = 0.3,
) -> NDArray[np.float32]:
    """Makes the level rise and fall."""
    time = np.arange(len(audio)) / sample_rate
    audio *= 1 + depth * np.sin(2 * np.pi * rate_hz * time + rng.uniform(0, 2 * np.pi))
    return audio


if __name__ == "__main__":
    source, target = sys.argv[1:]
    steps = [
        {"type": "flutter", "rate_hz": {"choice": [2, 8]}, "depth": {"min": 0.1, "max": 0.5}},
        {"type": "g711"},
    ]
    out = badline.Graph({"steps": steps})(*badline.load(source), id="clip-17")
    badline.save(target, out.audio, out.sample_rate)
    print(out.trace)
