"""From files to degraded, padded batches, on threads in this process."""

import warnings
import weakref
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

from badline._batch import Batch, make_batch
from badline._checks import whole_number
from badline._core import loader as _native
from badline._driver import checked_place, driver, follow_lightning, place_in_group
from badline._settings import FixedSettings
from badline.errors import UsageError
from badline.graph import Graph, checked_graph
from badline.manifest import ClipFailure, Clips, ClipSource, as_clips

_STATE_VERSION = 1


@dataclass
class _Position:
    epoch: int
    batch: int = 0
    begun: bool = False
    after_last_batch: bool = False
    """It was loaded from the very end of the epoch before."""


class Loader(FixedSettings):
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
            batches. Only if no batch has two clips are a few clips given twice. By default they are
            torch.distributed's, or else 0 and 1.
        threads: By default, one for each core.
        prefetch: Batches made ahead. By default, enough to keep the threads busy.
        skip_bad_clips: Leave out a clip that cannot be read, with a warning and an entry in
            `failures`, instead of raising AudioError.
        clean: Also gives `clean`: the clean clips, moved in time as those in `audio` were.
        epoch: Makes every pass this epoch, as for validation.
    """

    clips: Clips
    graph: Graph
    rank: int | None
    world_size: int | None
    clean: bool

    def __init__(
        self,
        clips: ClipSource,
        graph: Graph,
        *,
        batch_size: int = 0,
        batch_duration_s: float = 0,
        buckets: int = 0,
        shuffle: bool = True,
        rank: int | None = None,
        world_size: int | None = None,
        threads: int = 0,
        prefetch: int = 0,
        skip_bad_clips: bool = False,
        clean: bool = False,
        epoch: int | None = None,
    ) -> None:
        checked_place(rank, world_size)
        self._options: dict[str, Any] = {
            "batch_size": batch_size,
            "batch_duration_s": batch_duration_s or 0,
            "buckets": buckets,
            "shuffle": shuffle,
            "threads": threads,
            "prefetch": prefetch,
            "skip_bad_clips": skip_bad_clips,
            "clean": clean,
        }
        self._fix(
            graph=checked_graph(graph), clips=as_clips(clips, threads=threads), **self._options
        )
        self._fix(rank=rank, world_size=world_size)
        self.failures: list[ClipFailure] = []
        """The clips that the latest pass left out."""
        self._pinned = None if epoch is None else whole_number("epoch", epoch, 63)
        self._position = _Position(0)
        self._by_place: dict[tuple[int, int], _native.Loader] = {}
        self._for_this_rank()  # Checks the rest.

    def _for_this_rank(self) -> _native.Loader:
        place = place_in_group(self.rank, self.world_size)
        if place not in self._by_place:
            options = self._options | {"rank": place[0], "world_size": place[1]}
            self._by_place = {
                place: _native.Loader(self.graph._native, self.clips._native, options)
            }
        return self._by_place[place]

    def __len__(self) -> int:
        follow_lightning()
        return len(self._for_this_rank())

    @property
    def epoch(self) -> int:
        """Of the pass that is under way, or else of the next."""
        return self._position.epoch if self._pinned is None else self._pinned

    def set_epoch(self, epoch: int) -> None:
        """Chooses the next pass's epoch. A position that was loaded for that epoch is kept."""
        epoch = whole_number("epoch", epoch, 63)
        position = self._position
        if position.after_last_batch and not position.begun and epoch == position.epoch - 1:
            self._position = _Position(epoch, len(self._for_this_rank()))
        elif epoch != position.epoch or position.begun:
            self._position = _Position(epoch)

    def state_dict(self) -> dict[str, Any]:
        """Where the reader is, counting only batches it has had. It is the same on every rank."""
        return {
            "version": _STATE_VERSION,
            "epoch": self._position.epoch,
            "batch": self._position.batch,
            "fingerprint": self._for_this_rank().fingerprint(),
            "audio": self._audio_fingerprint,
        }

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Makes the next pass go on from there."""
        if state.get("version") != _STATE_VERSION:
            raise UsageError(f"{state!r} is not the state_dict of this version's Loader")
        position = _Position(
            whole_number("epoch", state.get("epoch"), 63), whole_number("batch", state.get("batch"))
        )
        if position.batch > 0 and state.get("fingerprint") != self._for_this_rank().fingerprint():
            raise UsageError(
                "the state was saved in mid-epoch with other clips, seed, batch settings or "
                f"world_size; use the same, or start an epoch with set_epoch({position.epoch + 1})"
            )
        # The first release's states do not have this.
        if position.batch > 0 and "audio" in state and state["audio"] != self._audio_fingerprint:
            raise UsageError(
                "the state was saved in mid-epoch with other audio under the same names, or with "
                f"other banks; use the same, or start an epoch with set_epoch({position.epoch + 1})"
            )
        if position.batch == len(self._for_this_rank()):
            position = _Position(position.epoch + 1, after_last_batch=True)
        self._position = position

    @cached_property
    def _audio_fingerprint(self) -> str:
        return self._for_this_rank().audio_fingerprint()

    def __iter__(self) -> Iterator[Batch]:
        # This is a generator, so an iterator that is made and never read uses up no epoch.
        onward = 0 if driver().evaluating else 1
        if self._position.begun:
            self._position = _Position(self._position.epoch + onward)
        position, epoch = self._position, self.epoch
        position.begun = True
        self.failures = []
        stream = self._for_this_rank().batches(epoch, position.batch)
        # The threads must also end before the interpreter does, if the pass is left unfinished.
        stop = weakref.finalize(self, stream.stop)
        try:
            while (made := stream.next()) is not None:
                audio, clean, lengths, rows, failures = made
                for failure in map(ClipFailure._make, failures):
                    self.failures.append(failure)
                    warnings.warn(f"left out {failure.cause}", stacklevel=2)
                position.batch += 1
                arrays = {"audio": audio, "lengths": lengths}
                if self.clean:
                    arrays["clean"] = clean
                arrays = {name: self._convert(array) for name, array in arrays.items()}
                yield make_batch(rows, arrays, self.graph.sample_rate, epoch)
        finally:
            stop()
        if self._position is position:
            self._position = _Position(position.epoch + onward)

    @staticmethod
    def _convert(array: Any) -> Any:
        return array

    def __getitem__(self, index: object) -> NoReturn:
        raise UsageError(
            "a Loader makes its own batches, and is no dataset: loop over it. A DataLoader and "
            "the Hugging Face Trainer take badline.torch.ManifestDataset(clips, graph)"
        )

    @property
    def dataset(self) -> NoReturn:
        raise AttributeError(
            "a Loader has no dataset to skip batches of; to resume it, keep its state_dict(), as "
            "accelerator.register_for_checkpointing(loader) does"
        )

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_by_place": {}}
