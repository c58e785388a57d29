"""Reads the dicts that users' datasets hold."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from badline._adapter import Source
from badline._arrays import Samples, as_float32
from badline._checks import clip_id
from badline._core import manifest as _native
from badline._core.audio import mix_channels
from badline.audio import load
from badline.errors import AudioError, UsageError
from badline.graph import Output

_RATES = ("sample_rate", "sampling_rate")


def mixed(channels: Any) -> Samples:
    """[channels, samples] as mono, by the rule for files: channels that cancel are not lost."""
    return mix_channels(np.asfortranarray(as_float32(channels)))


def _load_bytes(data: bytes) -> tuple[Any, int]:
    with open(os.memfd_create("audio"), "wb") as file:
        file.write(data)
        file.flush()
        return load(f"/proc/self/fd/{file.fileno()}")


def followed_fields(item: Mapping[str, Any], output: Output) -> dict[str, Any]:
    """Those of the item's fields that degrading changes, as a written manifest would have them."""
    sizes = ("duration", "num_samples", *_RATES)
    given = {name: 0 for name in sizes if name in item}
    given |= {name: value for name, value in item.items() if _native.holds_times(value)}
    if not given:
        return {}
    moved = _native.degraded_fields(given, output.trace, len(output.audio), output.sample_rate)
    return {name: moved[name] for name in given}


@dataclass(frozen=True)
class ItemReader:
    """The keys of an item's audio, id and speaker, and the rate of items that state none."""

    audio: str
    id: str
    speaker: str | None
    sample_rate: int | None

    def read(self, item: Mapping[str, Any]) -> Source:
        id = self.id_of(item)
        known = {"speaker": self._speaker_of(item), "audio_filepath": self._path_of(item)}
        try:
            return Source(*self._read_audio(item), id, {**item, **known})
        except AudioError as error:
            raise AudioError(f"clip '{id}': {error}") from None

    def id_of(self, item: Mapping[str, Any]) -> str:
        return clip_id(self.field(item, "id", self.id))

    def _speaker_of(self, item: Mapping[str, Any]) -> str | None:
        if self.speaker:
            speaker = self.field(item, "speaker", self.speaker)
            return None if speaker is None else clip_id(speaker, "speaker")
        return next(
            (item[name] for name in _native.speaker_names if item.get(name) is not None), None
        )

    def _path_of(self, item: Mapping[str, Any]) -> Any:
        audio = self.field(item, "audio", self.audio)
        audio = getattr(audio, "_hf_encoded", audio)  # What datasets made a decoder of.
        path = audio.get("path") if isinstance(audio, Mapping) else audio
        return (
            os.fspath(path) if isinstance(path, str | os.PathLike) else item.get("audio_filepath")
        )

    def _read_audio(self, item: Mapping[str, Any]) -> tuple[Any, int]:
        audio = self.field(item, "audio", self.audio)
        if hasattr(audio, "get_all_samples"):  # A decoder of torchcodec.
            decoded = audio.get_all_samples()
            return mixed(decoded.data), decoded.sample_rate
        if isinstance(audio, Mapping):
            if audio.get("array") is not None:
                return audio["array"], self._rate(audio, item)
            audio = audio.get("bytes") or audio.get("path")
        if isinstance(audio, bytes):
            return _load_bytes(audio)
        if isinstance(audio, str | os.PathLike):
            return load(audio)
        return audio, self._rate(item)

    def _rate(self, *places: Mapping[str, Any]) -> int:
        stated = (place[name] for place in places for name in _RATES if name in place)
        rate = next(stated, self.sample_rate)
        if rate is None:
            raise UsageError("the item has no 'sample_rate'; add one, or pass sample_rate=")
        return rate

    @staticmethod
    def field(item: Mapping[str, Any], option: str, key: str) -> Any:
        if key not in item:
            raise UsageError(
                f"the item has no '{key}'; pass {option}= with the key of each clip's {option}. "
                f"It has: {', '.join(map(str, item))}"
            )
        return item[key]
