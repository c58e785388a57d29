"""Recordings that steps draw from."""

from pathlib import Path
from typing import TypeAlias

from badline._checks import AnyPath, whole_number
from badline._core import graph as _native


class Bank:
    """Noise, speech or room responses, from a file, a folder or a manifest.

    A graph makes its own banks from paths. Make one yourself to share it among graphs, or to size
    the cache of decoded audio, which each process fills as it goes.
    """

    def __init__(self, source: AnyPath, cache_bytes: int = _native.DEFAULT_CACHE_BYTES) -> None:
        self.source = Path(source).absolute()
        self.cache_bytes = whole_number("cache_bytes", cache_bytes, 64)
        self._native = _native.Bank(source, self.cache_bytes)

    def __len__(self) -> int:
        return len(self._native)

    def __reduce__(self) -> tuple[type["Bank"], tuple[str, int]]:
        return Bank, (str(self.source), self.cache_bytes)

    def __repr__(self) -> str:
        return f"Bank({str(self.source)!r})"


BankSource: TypeAlias = Bank | AnyPath | None


def as_bank(source: BankSource) -> Bank | None:
    return source if source is None or isinstance(source, Bank) else Bank(source)


def native_bank(bank: Bank | None) -> _native.Bank | None:
    return None if bank is None else bank._native
