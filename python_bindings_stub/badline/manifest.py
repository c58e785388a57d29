"""The clips of a manifest or a folder."""

import operator
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from badline._arrays import Samples
from badline._checks import AnyPath, whole_number
from badline._core import manifest as _native
from badline._listed import Listed
from badline._rows import Rows, as_path, holds_audio, with_audio_kept


@dataclass(frozen=True, slots=True)
class Clip:
    id: str
    path: str
    offset_s: float
    speaker: str
    """Empty when unknown."""
    fields: dict[str, Any]
    """Every field of its row, with `text`, `duration` and `offset` under those names."""
    text: str | None = None
    """Its row's text, or else the transcript of its turns."""


class ClipFailure(NamedTuple):
    id: str
    path: str
    cause: str


def _absolute(path: AnyPath | None) -> str:
    return str(Path(path).absolute()) if path else ""


class Clips(Listed):
    """Lists an audio file, a folder or a manifest as the command does.

    The source may also be any iterable of rows, such as a Hugging Face dataset. Audio that they
    hold in memory goes into a file with no name in TMPDIR, which ends with the process.

    The options are the command's. `exclude` is a folder to leave out when a folder is searched.
    """

    def __init__(
        self,
        source: AnyPath | Rows,
        *,
        exclude: AnyPath | None = None,
        channel: int | Literal["each"] | None = None,
        columns: Mapping[str, str] | None = None,
        allow_commands: bool = False,
        audio_root: AnyPath | None = None,
        recordings: AnyPath | None = None,
        threads: int = 0,
    ) -> None:
        columns = dict(columns or {})
        self.source = as_path(source, columns.get("audio", "audio"))
        if holds_audio(self.source):
            columns.pop("audio", None)
        if not isinstance(source, str | os.PathLike):
            audio_root = audio_root or Path.cwd()
        side = None if channel is None or channel == "each" else whole_number("channel", channel)
        self._options: dict[str, Any] = {
            "exclude": _absolute(exclude),
            "channel": side,
            "columns": columns,
            "allow_commands": allow_commands,
            "audio_root": _absolute(audio_root),
            "recordings": _absolute(recordings),
        }
        threads = whole_number("threads", threads)
        each = channel == "each"
        given: list[Any] = [*self._options.values(), each, threads]
        self._native = _native.Clips(self.source, *given)
        if each:
            self._options["channel"] = channel

    def __len__(self) -> int:
        return len(self._native)

    def __getitem__(self, index: int) -> Clip:
        return Clip(*self._native.describe(self._position(index)))

    def __iter__(self) -> Iterator[Clip]:
        return (self[index] for index in range(len(self)))

    def load(self, index: int) -> tuple[Samples, int]:
        """That clip's audio, and its sample rate."""
        return self._native.load(self._position(index))

    def _position(self, index: int) -> int:
        index = operator.index(index)
        if not -len(self) <= index < len(self):
            raise IndexError(f"there is no clip {index} among {len(self)}")
        return index % len(self)

    def _lasting(self, folder: Path) -> "Clips":
        """The same clips, with any audio that rows held in memory copied into `folder`."""
        source = with_audio_kept(self.source, folder)
        return self if source == self.source else Clips(source, **self._options)

    def _arguments(self) -> dict[str, Any]:
        return self._options

    def _fingerprint(self) -> str:
        return self._native.fingerprint()


ClipSource: TypeAlias = Clips | AnyPath | Rows


def as_clips(source: ClipSource, exclude: AnyPath | None = None, threads: int = 0) -> Clips:
    return source if isinstance(source, Clips) else Clips(source, exclude=exclude, threads=threads)
