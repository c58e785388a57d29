"""Audio files and sample rates."""

from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from badline._arrays import Samples, as_samples
from badline._checks import AnyPath, whole_number
from badline._core import audio as _native

Format: TypeAlias = Literal["wav", "flac", "float", "ulaw", "alaw"]


def load(
    path: AnyPath,
    *,
    offset_s: float = 0,
    duration_s: float | None = None,
    channel: int | None = None,
) -> tuple[Samples, int]:
    """Reads a file, or a part of it, as mono float32. Returns the samples and their rate.

    `channel` counts from 0. Without it, the channels are mixed.
    """
    side = None if channel is None else whole_number("channel", channel)
    return _native.load(path, offset_s, duration_s, side)


def save(
    path: AnyPath, audio: ArrayLike, sample_rate: int, *, format: Format | None = None
) -> None:
    """Writes a 16-bit .wav or .flac, or a "float", "ulaw" or "alaw" WAV, whole or not at all."""
    _native.save(path, as_samples(audio), whole_number("sample_rate", sample_rate), format)


def to_int16(audio: ArrayLike) -> NDArray[np.int16]:
    """Rounds to 16 bits as `save` does. Its `tobytes()` is the PCM that calls are sent as."""
    return _native.to_int16(as_samples(audio))


def resample(audio: ArrayLike, from_rate: int, to_rate: int) -> Samples:
    """Changes the sample rate, with no delay."""
    return _native.resample(
        as_samples(audio), whole_number("from_rate", from_rate), whole_number("to_rate", to_rate)
    )
