"""Degrades the dicts that users' datasets hold."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from badline._checks import clip_id
from badline._core import manifest as _native
from badline._epoch import Epoch
from badline.audio import load
from badline.errors import AudioError, UsageError
from badline.graph import Graph, Output

_RATES = ("sample_rate", "sampling_rate")


def _load_bytes(data: bytes) -> tuple[Any, int]:
    with open(os.memfd_create("audio"), "wb") as file:
        file.write(data)
        file.flush()
        return load(f"/proc/self/fd/{file.fileno()}")


def _is_timed(value: Any) -> bool:
    """Whether this could be a list of words or turns."""
    if not isinstance(value, list) or not value or not isinstance(value[0], Mapping):
        return False
    return any(name in value[0] for name in ("start", "start_time", "start_s"))


def followed_fields(item: Mapping[str, Any], output: Output) -> dict[str, Any]:
    """Those of the item's fields that degrading changes, as a written manifest would have them."""
    sizes = ("duration", "num_samples", *_RATES)
    given = {name: 0 for name in sizes if name in item}
    given |= {name: value for name, value in item.items() if _is_timed(value)}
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

    def degrade(self, item: Mapping[str, Any], graph: Graph, epoch: Epoch) -> Output:
        id = self.id_of(item)
        speaker = self._field(item, "speaker", self.speaker) if self.speaker else None
        try:
            audio, rate = self._read_audio(item)
            return graph(audio, rate, id=id, epoch=epoch.for_clip(id), speaker=speaker)
        except AudioError as error:
            raise AudioError(f"clip '{id}': {error}") from None

    def id_of(self, item: Mapping[str, Any]) -> str:
        return clip_id(self._field(item, "id", self.id))

    def _read_audio(self, item: Mapping[str, Any]) -> tuple[Any, int]:
        audio = self._field(item, "audio", self.audio)
        if hasattr(audio, "get_all_samples"):  # A decoder of torchcodec.
            decoded = audio.get_all_samples()
            return decoded.data.mean(0), decoded.sample_rate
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
    def _field(item: Mapping[str, Any], option: str, key: str) -> Any:
        if key not in item:
            raise UsageError(
                f"the item has no '{key}'; pass {option}= with the key of each clip's {option}. "
                f"It has: {', '.join(map(str, item))}"
            )
        return item[key]
