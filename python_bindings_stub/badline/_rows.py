"""Stores rows that are in memory as a manifest, so that they are read as any other is."""

import dataclasses
import hashlib
import json
import math
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from badline._arrays import mixed
from badline._checks import AnyPath
from badline.audio import save
from badline.errors import UsageError

Rows: TypeAlias = Iterable[Mapping[str, Any]]


def _cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "badline" / "rows"


def _digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=16).hexdigest()


def _stored(data: bytes, name: str | None) -> Path:
    """A file whose folder is named by its content, so that it is written once."""
    digest = _digest(data)
    path = _cache() / digest / (name or f"{digest}.wav")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(data)
        os.replace(file.name, path)
    return path


def _stored_samples(samples: Any, rate: int | None, name: str | None) -> Path:
    if rate is None:
        raise UsageError("a row holds samples and no 'sampling_rate'; add one")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "samples.wav")
        save(path, samples, rate, format="float")
        return _stored(path.read_bytes(), name and f"{Path(name).stem}.wav")


def _audio_file(audio: Any, row: Mapping[str, Any]) -> Any:
    rate = row.get("sampling_rate", row.get("sample_rate"))
    name = None
    if hasattr(audio, "get_all_samples"):  # A decoder of torchcodec.
        decoded = audio.get_all_samples()
        return _stored_samples(mixed(decoded.data), decoded.sample_rate, None)
    if isinstance(audio, Mapping):
        name = Path(audio.get("path") or "").name or None
        rate = audio.get("sampling_rate", rate)
        held = (audio.get(key) for key in ("array", "bytes", "path"))
        audio = next((each for each in held if each is not None), None)
    if audio is None or isinstance(audio, str | os.PathLike):
        return audio
    return _stored(audio, name) if isinstance(audio, bytes) else _stored_samples(audio, rate, name)


def _plain(value: Any) -> Any:
    """As JSON holds it. Tables mark a missing cell with NaN."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value if value is None or isinstance(value, str | int | float) else str(value)


def _lines(rows: Any, audio: str) -> Iterator[str]:
    feature: Any = (getattr(rows, "features", None) or {}).get(audio)
    if getattr(feature, "decode", False):  # A Hugging Face dataset, which holds the files' bytes.
        rows = rows.cast_column(audio, dataclasses.replace(feature, decode=False))
    for number, row in enumerate(rows):
        if not isinstance(row, Mapping):
            raise UsageError(f"row {number} is {row!r:.80}; pass a path, or rows that are dicts")
        fields = dict(row)
        if audio in row:
            fields[audio] = _audio_file(row[audio], row)
            if fields[audio] is not row[audio]:
                fields["audio_filepath"] = fields[audio]
        yield json.dumps(_plain(fields)) + "\n"


def as_path(source: AnyPath | Rows, audio: str = "audio") -> Path:
    """The path itself, or a manifest of the rows."""
    if isinstance(source, str | os.PathLike):
        return Path(source).absolute()
    if not isinstance(source, Iterable) or isinstance(source, Mapping | bytes):
        raise UsageError(f"the clips are {source!r:.80}; pass a path, or an iterable of rows")
    return _stored("".join(_lines(source, audio)).encode(), "rows.jsonl")
