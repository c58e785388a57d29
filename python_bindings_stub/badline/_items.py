"""Reads the dicts that users' datasets hold."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from badline._adapter import Source
from badline._arrays import as_samples, mixed
from badline._checks import clip_id, whole_number
from badline._core import manifest as _native
from badline.errors import AudioError, UsageError
from badline.graph import Output

_RATES = ("sample_rate", "sampling_rate")


def _place(item: Mapping[str, Any]) -> dict[str, Any]:
    """The fields that say which part of its audio an item is."""
    values = {
        name: value.item() if getattr(value, "ndim", None) == 0 else value
        for name, value in item.items()
        if isinstance(name, str) and _native.locates_audio(name)
    }
    # Tables mark a missing cell with NaN.
    place = {
        name: each
        for name, each in values.items()
        if isinstance(each, str | int | float) and each == each
    }
    # What badline has degraded is a clip of its own.
    return {} if item.get("trace") is not None and not place.get("offset") else place


def _part(samples: Any, rate: int, item: Mapping[str, Any]) -> tuple[Any, int]:
    place = _place(item)
    if not place or not hasattr(samples, "__len__"):
        return samples, rate
    frames = max(getattr(samples, "shape", None) or [len(samples)])
    start, end = _native.part_meant_by(place, frames, whole_number("sample_rate", rate))
    return (samples if (start, end) == (0, frames) else as_samples(samples)[start:end]), rate


def _load_bytes(data: bytes, item: Mapping[str, Any]) -> tuple[Any, int]:
    side = {name: value for name, value in _place(item).items() if "channel" in name.lower()}
    with open(os.memfd_create("audio"), "wb") as file:
        file.write(data)
        file.flush()
        return _part(*_native.load_row(f"/proc/self/fd/{file.fileno()}", side), item)


def followed_fields(item: Mapping[str, Any], output: Output) -> dict[str, Any]:
    """Those of the item's fields that degrading changes, as a written manifest would have them."""
    given: dict[str, Any] = {
        name: 0 for name in ("duration", "num_samples", *_RATES) if name in item
    }
    given |= {name: value for name, value in _place(item).items() if "channel" not in name.lower()}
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
            return _part(mixed(decoded.data), decoded.sample_rate, item)
        if isinstance(audio, Mapping):
            if audio.get("array") is not None:
                return _part(audio["array"], self._rate(audio, item), item)
            audio = audio.get("bytes") or audio.get("path")
        if isinstance(audio, bytes):
            return _load_bytes(audio, item)
        if isinstance(audio, str | os.PathLike):
            return _native.load_row(audio, _place(item))
        return _part(audio, self._rate(item), item)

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
