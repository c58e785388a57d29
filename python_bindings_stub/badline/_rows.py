"""Stores rows that are in memory as a manifest, so that they are read as any other is."""

import dataclasses
import hashlib
import io
import json
import math
import os
import shutil
import struct
import tarfile
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from badline._arrays import as_samples, mixed
from badline._checks import AnyPath, whole_number
from badline._nameless import linked
from badline.errors import UsageError

Rows: TypeAlias = Iterable[Mapping[str, Any]]


_ARCHIVE = "held-audio.tar"
_archives: dict[Path, Path] = {}
"""For each manifest of rows that held audio, where that is."""


def _digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=16).hexdigest()


class _Member(str):
    """The name of a file in the archive of held audio."""


class _HeldAudio:
    """Adds the audio that rows hold to an archive, each content once."""

    def __init__(self, archive: tarfile.TarFile) -> None:
        self._archive = archive
        self.members: dict[str, None] = {}

    def add(self, data: bytes, name: str | None) -> _Member:
        digest = _digest(data)
        entry = tarfile.TarInfo(f"{digest}/{name or f'{digest}.wav'}")
        entry.size = len(data)
        if entry.name not in self.members:
            self.members[entry.name] = None
            self._archive.addfile(entry, io.BytesIO(data))
        return _Member(entry.name)

    def add_samples(self, samples: Any, rate: int | None, name: str | None) -> _Member:
        if rate is None:
            raise UsageError("a row holds samples and no 'sampling_rate'; add one")
        data = as_samples(samples).astype("<f4").tobytes()
        rate = whole_number("sampling_rate", rate)
        # A mono WAV file of floats, made here since `save` would give it a name on the disk.
        fields = (b"fmt ", 16, 3, 1, rate, 4 * rate, 4, 32, b"data", len(data))
        header = struct.pack("<4sI4s4sIHHIIHH4sI", b"RIFF", 36 + len(data), b"WAVE", *fields)
        return self.add(header + data, name and f"{Path(name).stem}.wav")


def _audio_file(audio: Any, row: Mapping[str, Any], held: _HeldAudio) -> Any:
    rate = row.get("sampling_rate", row.get("sample_rate"))
    name = None
    if hasattr(audio, "get_all_samples"):  # A decoder of torchcodec.
        decoded = audio.get_all_samples()
        return held.add_samples(mixed(decoded.data), decoded.sample_rate, None)
    if isinstance(audio, Mapping):
        name = Path(audio.get("path") or "").name or None
        rate = audio.get("sampling_rate", rate)
        forms = (audio.get(key) for key in ("array", "bytes", "path"))
        audio = next((each for each in forms if each is not None), None)
    if audio is None or isinstance(audio, str | os.PathLike):
        return audio
    if isinstance(audio, bytes):
        return held.add(audio, name)
    return held.add_samples(audio, rate, name)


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


def _stored_rows(rows: Any, audio: str, held: _HeldAudio) -> Iterator[dict[str, Any]]:
    feature: Any = (getattr(rows, "features", None) or {}).get(audio)
    if getattr(feature, "decode", False):  # A Hugging Face dataset, which holds the files' bytes.
        rows = rows.cast_column(audio, dataclasses.replace(feature, decode=False))
    for number, row in enumerate(rows):
        if not isinstance(row, Mapping):
            raise UsageError(f"row {number} is {row!r:.80}; pass a path, or rows that are dicts")
        fields = dict(row)
        if audio in row:
            fields[audio] = _audio_file(row[audio], row, held)
            if fields[audio] is not row[audio] or audio != "audio":
                fields["audio_filepath"] = fields[audio]
            if isinstance(fields[audio], _Member) and audio != "audio_filepath":
                del fields[audio]  # It would carry a passing path into what is written.
        yield _plain(fields)


def _manifest(text: str) -> Path:
    with tempfile.TemporaryFile() as file:
        data = text.encode()
        file.write(data)
        return linked(file, _digest(data), "rows.jsonl")


def as_path(source: AnyPath | Rows, audio: str = "audio") -> Path:
    """The path itself, or a manifest of the rows."""
    if isinstance(source, str | os.PathLike):
        return Path(source).absolute()
    if not isinstance(source, Iterable) or isinstance(source, Mapping | bytes):
        raise UsageError(f"the clips are {source!r:.80}; pass a path, or an iterable of rows")
    with tempfile.TemporaryFile() as file:
        with tarfile.open(fileobj=file, mode="w") as archive:
            held = _HeldAudio(archive)
            rows = list(_stored_rows(source, audio, held))
        if held.members:
            path = linked(file, _digest(json.dumps(list(held.members)).encode()), _ARCHIVE)
            for row in rows:
                row |= {k: f"{path}/{v}" for k, v in row.items() if isinstance(v, _Member)}
    manifest = _manifest("".join(json.dumps(row) + "\n" for row in rows))
    if held.members:
        _archives[manifest] = path
    return manifest


def holds_audio(manifest: Path) -> bool:
    """Whether `as_path` stored audio for it. Its rows then name theirs in `audio_filepath`."""
    return manifest in _archives


def with_audio_kept(manifest: Path, folder: Path) -> Path:
    """The manifest itself, or if its audio ends with the process, one of a copy in `folder`."""
    archive = _archives.get(manifest)
    if archive is None:
        return manifest
    kept = folder.absolute() / f"audio-{archive.parent.name}.tar"
    if not kept.exists() or kept.stat().st_size != archive.stat().st_size:
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(archive, kept)
    old, new = (json.dumps(str(path))[:-1] for path in (archive, kept))
    return _manifest(manifest.read_text().replace(old, new))
