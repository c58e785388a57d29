"""A transform for Hugging Face datasets."""

import json
from collections.abc import Mapping
from typing import Any

from badline._core.command import versions
from badline._epoch import FollowsEpoch
from badline._items import ItemReader, followed_fields
from badline.graph import Graph

__all__ = ["Transform"]


class Transform(FollowsEpoch):
    """For `dataset.map`, batched or not, and for `dataset.with_transform`.

    `audio`, `id` and `speaker` name columns. The audio may be an Audio feature, decoded or not, a
    path, or samples; it becomes {"array", "sampling_rate"}, which `map` stores in an Audio feature
    as 16-bit WAV. `trace` is added as JSON text, because its steps differ from row to row.
    `sample_rate` is for samples without a `sampling_rate`.
    """

    def __init__(
        self,
        graph: Graph,
        *,
        audio: str = "audio",
        id: str = "id",
        speaker: str | None = None,
        sample_rate: int | None = None,
        epoch: int | None = None,
    ) -> None:
        super().__init__(graph, epoch)
        self._reader = ItemReader(audio, id, speaker, sample_rate)
        self._versions = versions()  # `map` caches by a hash of this object.

    def __call__(self, rows: Mapping[str, Any]) -> dict[str, Any]:
        if self._reader.id not in rows or not _is_column(rows[self._reader.id]):
            return self._degrade(rows)
        columns = {name: rows[name] for name in rows}
        degraded = [
            self._degrade(dict(zip(columns, values, strict=True)))
            for values in zip(*columns.values(), strict=True)
        ]
        names = degraded[0] if degraded else [*columns, "trace"]
        return {name: [row[name] for row in degraded] for name in names}

    def _degrade(self, row: Mapping[str, Any]) -> dict[str, Any]:
        output = self._reader.degrade(row, self.graph, self._epoch)
        return {
            **row,
            **followed_fields(row, output),
            self._reader.audio: {"array": output.audio, "sampling_rate": output.sample_rate},
            "trace": json.dumps(output.trace),
        }

    def __deepcopy__(self, memo: object) -> "Transform":
        # Datasets copy their transform at every step, and set_epoch must reach the copies.
        return self


def _is_column(ids: Any) -> bool:
    return isinstance(ids, list) or getattr(ids, "ndim", 0) > 0
