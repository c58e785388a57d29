"""From files to degraded, padded batches, on threads in this process."""

import warnings
import weakref
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from badline._batch import Batch, make_batch
from badline._checks import optional_number, whole_number
from badline._core import loader as _native
from badline.errors import UsageError
from badline.graph import Graph, checked_graph
from badline.manifest import ClipFailure, ClipSource, as_clips

_STATE_VERSION = 1


@dataclass
class _Position:
    epoch: int
    batch: int = 0
    begun: bool = False


class Loader:
    """Reads, degrades and pads the clips of a manifest or a folder. Each pass is the next epoch.

    A batch is a dict: `audio` [clips, samples] padded with zeros, `lengths`, `sample_rate`,
    `epoch`, and a list for `id`, `trace` and each field of the manifest.

    Args:
        batch_size: The most clips in a batch.
        batch_duration_s: The most seconds in a batch with its padding, before a speed change.
        buckets: Clips are batched within this many groups of like duration. By default one, or
            with `batch_duration_s` up to 30.
        shuffle: Seeded by the graph's seed and the epoch.
        rank, world_size: The ranks together get each clip once, and each gets `len(loader)`
            batches. Only if no batch has two clips are a few clips given twice.
        threads: By default, one for each core.
        prefetch: Batches made ahead. By default, enough to keep the threads busy.
        skip_bad_clips: Leave out a clip that cannot be read, with a warning and an entry in
            `failures`, instead of raising AudioError.
    """

    def __init__(
        self,
        clips: ClipSource,
        graph: Graph,
        *,
        batch_size: int = 0,
        batch_duration_s: float = 0,
        buckets: int = 0,
        shuffle: bool = True,
        rank: int = 0,
        world_size: int = 1,
        threads: int = 0,
        prefetch: int = 0,
        skip_bad_clips: bool = False,
    ) -> None:
        self.graph = checked_graph(graph)
        self.failures: list[ClipFailure] = []
        """The clips that the latest pass left out."""
        self._position = _Position(0)
        self._native = _native.Loader(
            graph._native,
            as_clips(clips)._native,
            whole_number("batch_size", batch_size),
            optional_number("batch_duration_s", batch_duration_s) or 0,
            whole_number("buckets", buckets),
            bool(shuffle),
            whole_number("rank", rank),
            whole_number("world_size", world_size),
            whole_number("threads", threads),
            whole_number("prefetch", prefetch),
            bool(skip_bad_clips),
        )

    def __len__(self) -> int:
        return len(self._native)

    @property
    def epoch(self) -> int:
        """Of the pass that is under way, or else of the next."""
        return self._position.epoch

    def set_epoch(self, epoch: int) -> None:
        """Chooses the next pass's epoch. A position that was loaded for that epoch is kept."""
        epoch = whole_number("epoch", epoch, 63)
        if epoch != self._position.epoch or self._position.begun:
            self._position = _Position(epoch)

    def state_dict(self) -> dict[str, Any]:
        """Where the reader is, counting only batches it has had. It is the same on every rank."""
        return {
            "version": _STATE_VERSION,
            "epoch": self._position.epoch,
            "batch": self._position.batch,
            "fingerprint": self._native.fingerprint(),
        }

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Makes the next pass go on from there."""
        if state.get("version") != _STATE_VERSION:
            raise UsageError(f"{state!r} is not the state_dict of this version's Loader")
        position = _Position(
            whole_number("epoch", state.get("epoch"), 63), whole_number("batch", state.get("batch"))
        )
        if position.batch > 0 and state.get("fingerprint") != self._native.fingerprint():
            raise UsageError(
                "the state was saved in mid-epoch with other clips, seed, batch settings or "
                f"world_size; use the same, or start an epoch with set_epoch({position.epoch + 1})"
            )
        self._position = position

    def __iter__(self) -> Iterator[Batch]:
        # This is a generator, so an iterator that is made and never read uses up no epoch.
        if self._position.begun:
            self._position = _Position(self._position.epoch + 1)
        position = self._position
        position.begun = True
        self.failures = []
        stream = self._native.batches(position.epoch, position.batch)
        # The threads must also end before the interpreter does, if the pass is left unfinished.
        stop = weakref.finalize(self, stream.stop)
        try:
            while (made := stream.next()) is not None:
                audio, lengths, rows, failures = made
                for failure in map(ClipFailure._make, failures):
                    self.failures.append(failure)
                    warnings.warn(f"left out {failure.cause}", stacklevel=2)
                position.batch += 1
                yield make_batch(rows, audio, lengths, self.graph.sample_rate, position.epoch)
        finally:
            stop()
        if self._position is position:
            self._position = _Position(position.epoch + 1)

    def __getstate__(self) -> None:
        raise UsageError(
            "a Loader has threads of its own, and cannot be pickled; make one in each process, "
            "and save its state_dict()"
        )
