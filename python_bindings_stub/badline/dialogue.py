"""Conversations built from single-speaker clips."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from badline._arrays import Samples
from badline._checks import AnyPath
from badline._core import dialogue as _native
from badline.audio import Format
from badline.graph import Graph
from badline.manifest import ClipSource, as_clips
from badline.writing import AugmentSummary, reported_failures


@dataclass(slots=True, eq=False)
class Dialogue:
    audio: Samples
    sample_rate: int
    fields: dict[str, Any]
    """Its row of a manifest."""

    @property
    def id(self) -> str:
        return str(self.fields["id"])

    @property
    def text(self) -> str | None:
        """With `<sc>` between speakers. None if one of its clips has no text."""
        return self.fields.get("text")

    @property
    def turns(self) -> list[dict[str, Any]]:
        """Each has `speaker`, `start`, `end` and `text`, in seconds."""
        return list(self.fields["turns"])


class Dialogues:
    """The conversations of `badline dialogue`, each mixed when it is asked for.

    Making this, or unpickling it, reads every clip once. `count` left out uses each clip once at
    most. `graphs` degrade the speakers in the order in which they first speak.
    """

    def __init__(
        self,
        clips: ClipSource,
        *,
        seed: int = 0,
        epoch: int = 0,
        count: int = 0,
        duration_s: float = 30,
        speakers: int = 2,
        overlap: float = 0.1,
        min_pause_s: float = 0.1,
        max_pause_s: float = 1,
        graphs: Graph | Sequence[Graph] = (),
        sample_rate: int = 0,
        threads: int = 0,
    ) -> None:
        graphs = [graphs] if isinstance(graphs, Graph) else list(graphs)
        self._options = {k: v for k, v in locals().items() if k not in ("self", "clips")}
        self._clips = as_clips(clips, threads=threads)
        native = self._options | {"graphs": [graph._native for graph in graphs]}
        self._native = _native.Dialogues(self._clips._native, native)
        self.failures = reported_failures(self._native.failures(), stacklevel=3)
        """The clips that could not be read, or are silent."""

    @property
    def unused(self) -> list[str]:
        """The ids of the other clips that are in no conversation."""
        return self._native.unused()

    def __len__(self) -> int:
        return len(self._native)

    def __getitem__(self, index: int) -> Dialogue:
        return Dialogue(*self._native.mix(range(len(self))[index]))

    def __iter__(self) -> Iterator[Dialogue]:
        return (self[index] for index in range(len(self)))

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Dialogues, **self._options), (self._clips,)

    def write(
        self,
        folder: AnyPath,
        *,
        shard: str = "0/1",
        format: Format = "wav",
        overwrite: bool = False,
    ) -> AugmentSummary:
        """Writes `folder`/audio and `folder`/manifest.jsonl."""
        options: dict[str, Any] = {"shard": shard, "format": format, "overwrite": overwrite}
        options |= {"threads": self._options["threads"], "input": self._clips.source}
        count, duration_s, failures, manifest, shards = self._native.write(folder, options)
        return AugmentSummary(count, duration_s, reported_failures(failures, 3), manifest, shards)
