from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeAlias

from badline._checks import AnyPath
from badline._core.graph import Graph
from badline._core.loader import _Failure
from badline._core.manifest import Clips

_Options: TypeAlias = dict[str, Any]
_Summary: TypeAlias = tuple[int, float, list[_Failure], Path, int]
_Written: TypeAlias = tuple[str, str, float]

def augment(
    graph: Graph,
    clips: Clips,
    folder: AnyPath,
    options: _Options,
    report: Callable[[int, int], object] | None,
    write: Callable[[int, int], Iterable[_Written]] | None,
    /,
) -> _Summary: ...
def write_clips(
    graph: Graph, clips: Clips, first: int, count: int, folder: AnyPath, options: _Options, /
) -> list[_Written]: ...
