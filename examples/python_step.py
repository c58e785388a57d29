"""Adds a step of your own, a fluttering level, before a phone line, for clips and for streams.

python python_step.py clip.wav fluttering.wav
"""

import sys
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import badline

Samples = NDArray[np.float32]


@badline.register_step(streams=True)
def flutter(
    sample_rate: int, rng: np.random.Generator, rate_hz: float = 4, depth: float = 0.3
) -> Callable[[Samples], Samples]:
    """Makes the level rise and fall."""
    phase = rng.uniform(0, 2 * np.pi)
    heard = 0

    def process(frame: Samples) -> Samples:
        nonlocal heard
        time = (heard + np.arange(len(frame))) / sample_rate
        heard += len(frame)
        frame *= 1 - depth * np.sin(np.pi * rate_hz * time + phase) ** 2
        return frame

    return process


if __name__ == "__main__":
    source, target = sys.argv[1:]
    steps = [
        {"type": "flutter", "rate_hz": {"choice": [2, 8]}, "depth": {"min": 0.2, "max": 0.7}},
        {"type": "g711"},
    ]
    graph = badline.Graph({"steps": steps})
    audio, rate = badline.load(source)
    out = graph(audio, rate, id="clip-17")
    badline.save(target, out.audio, out.sample_rate)
    print(out.trace)

    stream = graph.stream(rate, id="clip-17")
    frames = [stream.process(audio[start : start + 320]) for start in range(0, len(audio), 320)]
    live = np.concatenate([*frames, stream.finish()])
    print("A stream gave", "the same" if np.array_equal(live, out.audio) else "other", "audio.")
