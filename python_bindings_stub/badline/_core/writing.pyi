from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeAlias

from badline._checks import AnyPath
from badline._core.audio import Format
from badline._core.graph import Graph
from badline._core.loader import _Failure
from badline._core.manifest import Clips

_Written: TypeAlias = tuple[bytes, bytes, float]

class Options:
    def __init__(
        self,
        epoch: int,
        threads: int,
        shard: str,
        format: Format,
        overwrite: bool,
        input: AnyPath,
        copies: int,
        manifest_format: str,
        clean: bool,
        /,
    ) -> None: ...

def augment(
    graph: Graph,
    clips: Clips,
    folder: AnyPath,
    options: Options,
    report: Callable[[int, int], object] | None,
    write: Callable[[int, int], Iterable[_Written]] | None,
    /,
) -> tuple[int, float, list[_Failure], Path, int]: ...
def write_clips(
    graph: Graph, clips: Clips, first: int, count: int, folder: AnyPath, options: Options, /
) -> list[_Written]: ...
