from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from badline._arrays import Samples
from badline._checks import AnyPath
from badline._core.graph import Graph
from badline._core.manifest import Clips

_Failure: TypeAlias = tuple[str, str, str]
_Batch: TypeAlias = tuple[Samples, Samples, NDArray[np.int64], list[dict[str, Any]], list[_Failure]]

class BatchStream:
    def stop(self) -> None: ...
    def next(self) -> _Batch | None: ...

class Loader:
    def __init__(
        self,
        graph: Graph,
        clips: Clips,
        rank: int,
        world_size: int,
        batch_size: int,
        batch_duration_s: float,
        buckets: int,
        shuffle: bool,
        threads: int,
        prefetch: int,
        skip_bad_clips: bool,
        clean: bool,
    ) -> None: ...
    def __len__(self) -> int: ...
    def fingerprint(self) -> str: ...
    def audio_fingerprint(self) -> str: ...
    def batches(self, epoch: int, first_batch: int, /) -> BatchStream: ...

def stamp_of_banks(graph: Graph, /) -> str: ...
def stamp_of_files(paths: Sequence[AnyPath], /) -> str | None: ...
