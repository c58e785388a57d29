"""Turns what users hold audio in into what the library reads."""

from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from badline._core.audio import mix_channels
from badline.errors import AudioError, UsageError

Samples: TypeAlias = npt.NDArray[np.float32]

# Overs and sums of voices stay far below this, and 16-bit values held as floats far above.
MAX_FLOAT_PEAK = 100.0

FLOAT32 = np.dtype(np.float32)


def as_array(audio: Any) -> npt.NDArray[Any]:
    """A NumPy view of an array, a CPU tensor or a list."""
    if hasattr(audio, "detach"):
        if audio.device.type != "cpu":
            raise AudioError(f"the audio is on {audio.device}; pass audio.cpu()")
        audio = audio.detach()
        if audio.is_floating_point() and audio.element_size() < 4:
            audio = audio.float()  # NumPy has no bfloat16.
        audio = audio.numpy()
    return np.asarray(audio)


def as_float32(audio: Any) -> Samples:
    """Contiguous float32 of any shape with full scale at 1, copied only if it must be."""
    array = as_array(audio)
    if array.dtype.kind == "f":
        return np.require(array, FLOAT32, ["C_CONTIGUOUS", "ALIGNED"])
    if array.dtype.kind == "i" and array.dtype.itemsize == 2:
        scaled: Samples = np.multiply(array, 1 / 32768, dtype=FLOAT32, order="C")
        return scaled
    if array.dtype.kind in "iu":
        raise AudioError(
            f"the audio is {array.dtype}, whose full scale is ambiguous; pass int16, or divide by "
            "its full scale and pass floats from -1 to 1"
        )
    raise AudioError(
        f"the audio is a {type(audio).__name__} of {array.dtype}; pass an array or tensor of "
        "float32, float64 or int16 samples, such as badline.load(path) gives"
    )


def as_samples(audio: Any) -> Samples:
    """One mono clip, as `as_float32` gives it. [1, samples] and [samples, 1] are mono too."""
    if type(audio) is np.ndarray and audio.dtype is FLOAT32 and audio.ndim == 1:
        flags = audio.flags
        if flags.c_contiguous and flags.aligned:
            return audio
    array = as_float32(audio)
    if array.ndim == 1 or (array.ndim == 2 and 1 in array.shape):
        return array.reshape(-1)
    raise AudioError(
        f"the audio has the shape {array.shape}, which could be channels or a batch; pass one mono "
        "clip of shape (samples,). Mix channels with audio.mean(axis), or use graph.batch"
    )


def check_out(out: Any, size: int) -> None:
    if getattr(out, "dtype", None) != FLOAT32 or out.ndim != 1 or len(out) < size:
        raise UsageError(f"out must be a flat float32 array of at least {size} samples")
    if not isinstance(out, np.ndarray) or not out.flags.writeable:
        raise UsageError("out cannot be written to; pass a NumPy array that is not read-only")


def copied_into(out: Samples, audio: Samples) -> Samples:
    start = out[: len(audio)]
    start[:] = audio
    return start


def mixed(channels: Any) -> Samples:
    """[channels, samples] as mono, by the rule for files: channels that cancel are not lost."""
    return mix_channels(np.asfortranarray(as_float32(channels)))
