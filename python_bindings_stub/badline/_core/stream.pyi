from collections.abc import Callable
from typing import Any

import numpy as np

from badline._arrays import Samples
from badline._core.graph import Graph, _Key

class Stream:
    def __init__(
        self,
        graph: Graph,
        sample_rate: int,
        key: _Key,
        speech_level_dbov: float,
        output_rate: int,
        pad_start: bool,
        /,
    ) -> None: ...
    def process(
        self,
        frame: Samples,
        new_array: Callable[[int, np.dtype[np.float32]], Samples],
        dtype: np.dtype[np.float32],
        /,
    ) -> Samples: ...
    def output_size(self, input_size: int, /) -> int: ...
    def finish(self) -> Samples: ...
    def trace(self) -> list[dict[str, Any]]: ...
    def latency(self) -> int: ...
    def sample_rate(self) -> int: ...
