from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from badline._arrays import Samples
from badline._core.graph import Graph
from badline._core.manifest import Clips

_Failure: TypeAlias = tuple[str, str, str]
_Batch: TypeAlias = tuple[Samples, NDArray[np.int64], list[dict[str, Any]], list[_Failure]]

class BatchStream:
    def stop(self) -> None: ...
    def next(self) -> _Batch | None: ...

class Loader:
    def __init__(
        self,
        graph: Graph,
        clips: Clips,
        batch_size: int,
        batch_duration_s: float,
        buckets: int,
        shuffle: bool,
        rank: int,
        world_size: int,
        threads: int,
        prefetch: int,
        skip_bad_clips: bool,
        /,
    ) -> None: ...
    def __len__(self) -> int: ...
    def fingerprint(self) -> str: ...
    def batches(self, epoch: int, first_batch: int, /) -> BatchStream: ...
