"""Recordings that steps draw from."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from badline._checks import AnyPath, whole_number
from badline._core import graph as _native
from badline._listed import Listed
from badline._rows import Rows, as_path

# A quarter of the command's: each of a DataLoader's workers fills a cache of its own, and with a
# training corpus no cache of a sensible size is hit often.
DEFAULT_CACHE_BYTES = 64 << 20


class Bank(Listed):
    """Noise, speech or room responses, from a file, a folder, a manifest or an iterable of rows.

    A graph makes its own banks from paths. Make one yourself to share it among graphs, or to size
    the cache of decoded audio, which each process fills as it goes. It is listed on
    `threads` threads (0: all cores).
    """

    def __init__(
        self,
        source: AnyPath | Rows,
        cache_bytes: int = DEFAULT_CACHE_BYTES,
        *,
        allow_commands: bool = False,
        threads: int = 0,
    ) -> None:
        self.allow_commands = bool(allow_commands)
        self.source = as_path(source)
        self.cache_bytes = whole_number("cache_bytes", cache_bytes, 64)
        self._threads = whole_number("threads", threads)
        self._native = _native.Bank(
            self.source, self.cache_bytes, self.allow_commands, self._threads
        )

    def __len__(self) -> int:
        return len(self._native)

    def _arguments(self) -> dict[str, Any]:
        return {
            "cache_bytes": self.cache_bytes,
            "allow_commands": self.allow_commands,
            "threads": self._threads,
        }

    def _fingerprint(self) -> str:
        return self._native.fingerprint()


class NamedBanks:
    """Several banks of one kind, of which a step's `bank` picks one."""

    def __init__(self, sources: Mapping[str, Bank | AnyPath | Rows], threads: int = 0) -> None:
        self.banks = {
            str(name): source if isinstance(source, Bank) else Bank(source, threads=threads)
            for name, source in sources.items()
        }
        self._native = _native.Bank.named(
            list(self.banks),
            [bank._native for bank in self.banks.values()],
            max((bank.cache_bytes for bank in self.banks.values()), default=DEFAULT_CACHE_BYTES),
        )

    def __reduce__(self) -> tuple[type, tuple[dict[str, Bank]]]:
        return NamedBanks, (self.banks,)

    def __repr__(self) -> str:
        return repr(self.banks)


BankSource: TypeAlias = (
    Bank | NamedBanks | AnyPath | Rows | Mapping[str, Bank | AnyPath | Rows] | None
)


def as_bank(source: BankSource, threads: int = 0) -> Bank | NamedBanks | None:
    if source is None or isinstance(source, Bank | NamedBanks):
        return source
    if isinstance(source, Mapping):
        return NamedBanks(source, threads)
    return Bank(source, threads=threads)


def native_bank(bank: Bank | NamedBanks | None) -> _native.Bank | None:
    return None if bank is None else bank._native
