from collections.abc import Mapping
from typing import Any

from badline._arrays import Samples
from badline._checks import AnyPath
from badline._core.graph import Graph, _Trace

class Clips:
    def __init__(
        self,
        input: AnyPath,
        exclude: AnyPath,
        channel: int | None,
        columns: dict[str, str],
        allow_commands: bool,
        audio_root: AnyPath,
        recordings: AnyPath,
        each_channel: bool,
        threads: int,
        /,
    ) -> None: ...
    def __len__(self) -> int: ...
    def fingerprint(self) -> str: ...
    def describe(
        self, index: int, /
    ) -> tuple[str, str, float, str, dict[str, Any], str | None]: ...
    def load(self, index: int, /) -> tuple[Samples, int]: ...
    def degrade(
        self, index: int, graph: Graph, epoch: int, clean: bool, /
    ) -> tuple[Samples, Samples, dict[str, Any]]: ...

speaker_names: list[str]

def require_fields(graph: Graph, clips: list[Clips], /) -> None: ...
def holds_times(labels: object, /) -> bool: ...
def locates_audio(name: str, /) -> bool: ...
def load_row(path: AnyPath, fields: Mapping[str, Any], /) -> tuple[Samples, int]: ...
def part_meant_by(
    fields: Mapping[str, Any], frames: int, sample_rate: int, /
) -> tuple[int, int]: ...
def moved_times(
    labels: list[dict[str, float]], trace: _Trace, output_s: float, input_s: float, /
) -> list[dict[str, float]]: ...
def degraded_fields(
    fields: Mapping[str, Any], trace: _Trace, size: int, sample_rate: int, /
) -> dict[str, Any]: ...
