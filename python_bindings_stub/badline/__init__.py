"""Turns clean speech into what a recognizer hears on a bad line, the same way every time.

>>> graph = badline.Graph("call-train", seed=0, noise="musan/noise", speech="train.jsonl")
>>> audio, rate = badline.load("clip.flac")
>>> out = graph(audio, rate, id="clip-17", epoch=3)  # out.audio, out.sample_rate, out.trace
"""

from badline._core.command import version as _version
from badline._core.command import versions
from badline.audio import load, resample, save
from badline.bank import Bank
from badline.errors import AudioError, Error, UsageError
from badline.features import LogMel, SpecAugment
from badline.graph import Graph, Output, presets

__version__ = _version()

__all__ = [
    "AudioError",
    "Bank",
    "Error",
    "Graph",
    "LogMel",
    "Output",
    "SpecAugment",
    "UsageError",
    "load",
    "presets",
    "resample",
    "save",
    "versions",
]
