from typing import Any, TypeAlias

# An array that has the buffer protocol, or a DLPack capsule. It is never copied.
_Array: TypeAlias = Any

class LogMel:
    def __init__(self, options: dict[str, Any], /) -> None: ...
    def keywords(self) -> dict[str, Any]: ...
    def mels(self) -> int: ...
    def frames(self, samples: int, /) -> int: ...
    def write(
        self,
        audio: _Array,
        lengths: list[int] | None,
        out: _Array,
        mels_last: bool,
        threads: int,
        /,
    ) -> list[int]: ...

class SpecAugment:
    def __init__(self, options: dict[str, Any], seed: int, /) -> None: ...
    def keywords(self) -> dict[str, Any]: ...
    def write(
        self,
        features: _Array,
        frames: list[int] | None,
        out: _Array,
        mels_last: bool,
        ids: list[str],
        epoch: int,
        threads: int,
        /,
    ) -> None: ...
