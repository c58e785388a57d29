from typing import Any

from badline._arrays import Samples
from badline._core.graph import Graph

def preview(
    graph: Graph,
    audio: Samples,
    sample_rate: int,
    id: str,
    epoch: int,
    draws: int,
    fields: dict[str, Any] | None,
    /,
) -> str: ...
