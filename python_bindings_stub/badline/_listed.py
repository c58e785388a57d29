"""Pickling by reference, for what was read from a manifest or a folder."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from badline.errors import UsageError


class Listed(ABC):
    """Pickles as its constructor's arguments, and raises if it then finds other clips there."""

    source: Path

    @abstractmethod
    def _arguments(self) -> dict[str, Any]: ...

    @abstractmethod
    def _fingerprint(self) -> str: ...

    def __getstate__(self) -> tuple[dict[str, Any], str]:
        return {"source": str(self.source), **self._arguments()}, self._fingerprint()

    def __setstate__(self, state: tuple[dict[str, Any], str]) -> None:
        type(self).__init__(self, **state[0])
        if self._fingerprint() != state[1]:
            raise UsageError(
                f"{self.source} lists other clips than when it was pickled, so output would "
                "differ; put those back, or make the object anew"
            )

    def __deepcopy__(self, memo: object) -> "Listed":
        return self

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.source)!r})"
