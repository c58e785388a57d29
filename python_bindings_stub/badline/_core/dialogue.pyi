from pathlib import Path
from typing import Any

from badline._arrays import Samples
from badline._checks import AnyPath
from badline._core.graph import Graph
from badline._core.manifest import Clips
from badline._core.writing import Options

class Dialogues:
    def __init__(
        self,
        clips: Clips,
        seed: int,
        epoch: int,
        count: int,
        duration_s: float,
        speakers: int,
        overlap: float,
        min_pause_s: float,
        max_pause_s: float,
        graphs: list[Graph],
        sample_rate: int,
        threads: int,
        /,
    ) -> None: ...
    def __len__(self) -> int: ...
    def mix(self, index: int, /) -> tuple[Samples, int, dict[str, Any]]: ...
    def failures(self) -> list[tuple[str, str, str]]: ...
    def unused(self) -> list[str]: ...
    def write(
        self, folder: AnyPath, options: Options, /
    ) -> tuple[int, float, list[tuple[str, str, str]], Path, int]: ...
