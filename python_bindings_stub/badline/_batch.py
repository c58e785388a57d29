"""The one shape of a training batch."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

Batch: TypeAlias = dict[str, Any]

_ALWAYS = ("id", "trace", "duration")


def make_batch(
    rows: Sequence[Mapping[str, Any]], arrays: Mapping[str, Any], sample_rate: int, epoch: int
) -> Batch:
    """Each field becomes a list, with None for a clip that lacks it. `arrays` are padded."""
    names = dict.fromkeys((*_ALWAYS, *(name for row in rows for name in row)))
    batch: Batch = {name: [row.get(name) for row in rows] for name in names}
    return batch | {**arrays, "sample_rate": sample_rate, "epoch": epoch}
