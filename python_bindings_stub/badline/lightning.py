"""Keeps badline's epoch, and the place in it, in step with a Lightning trainer."""

import itertools
import math
import os
import sys
from collections.abc import Iterator
from typing import Any

from torch import Generator
from torch.utils.data import DataLoader, IterableDataset, RandomSampler

from badline._driver import ranks_of
from badline._epoch import Epoch
from badline.errors import UsageError
from badline.loader import Loader

# Lightning has two packages, and neither takes the other's callbacks.
if "pytorch_lightning" in sys.modules and "lightning" not in sys.modules:
    from pytorch_lightning import Callback
else:
    from lightning.pytorch import Callback

__all__ = ["EpochCallback"]


class EpochCallback(Callback):  # type: ignore[misc]
    """Gives the trainer's epoch to every adapter, and to `targets`' `set_epoch`.

    After a resume it takes the training loader to the batch where the checkpoint left it.
    badline's loaders and torch datasets add one by themselves.
    """

    def __init__(self, *targets: Any) -> None:
        self._targets = targets
        self._unseeded: list[Any] = []

    @classmethod
    def _join(cls, trainer: Any) -> None:
        if not any(isinstance(callback, cls) for callback in trainer.callbacks):
            # It goes first, so that an epoch which the user's own hooks set has the last word.
            trainer.callbacks.insert(0, joined := cls())
            joined._announce(trainer.fit_loop.epoch_progress.current.processed)

    # Workers start on their first batches before the trainer announces its first epoch.
    def setup(self, trainer: Any, module: Any, stage: str) -> None:
        if stage == "fit":
            self._announce(trainer.current_epoch)

    def on_load_checkpoint(self, trainer: Any, module: Any, checkpoint: dict[str, Any]) -> None:
        if trainer.state.fn == "fit" and "loops" in checkpoint:
            progress = checkpoint["loops"]["fit_loop"]["epoch_progress"]
            self._announce(progress["current"]["processed"])

    def on_train_start(self, trainer: Any, module: Any) -> None:
        samplers = _samplers(trainer)
        _refuse_unsharded(trainer, samplers)
        # PyTorch's own shuffle draws from a generator that no checkpoint holds.
        self._unseeded = [
            sampler
            for sampler in samplers
            if isinstance(sampler, RandomSampler)
            and (sampler.generator is None or sampler in self._unseeded)
        ]
        done = _batches_done(trainer)
        self.on_train_epoch_start(trainer, module)
        if done or trainer.current_epoch or self._unseeded:
            _begin_again(trainer, done)

    def on_train_epoch_start(self, trainer: Any, module: Any) -> None:
        epoch = trainer.current_epoch
        self._announce(epoch)
        for each in (*_loaders(trainer), *_samplers(trainer)):
            if hasattr(each, "set_epoch"):
                each.set_epoch(epoch)
        for sampler in self._unseeded:  # As Lightning shuffles for several ranks.
            seed = int(os.environ.get("PL_GLOBAL_SEED", "0")) + epoch
            sampler.generator = Generator().manual_seed(seed)

    def on_fit_end(self, trainer: Any, module: Any) -> None:
        Epoch.end_training()

    def on_exception(self, trainer: Any, module: Any, exception: BaseException) -> None:
        Epoch.end_training()

    def _announce(self, epoch: int) -> None:
        Epoch.announce(epoch, to_later=True)
        for target in self._targets:
            target.set_epoch(epoch)


def _loaders(trainer: Any) -> list[Any]:
    return list(trainer.fit_loop._combined_loader.flattened)


def _is_indexed(loader: Any) -> bool:
    return isinstance(loader, DataLoader) and not isinstance(loader.dataset, IterableDataset)


def _samplers(trainer: Any) -> list[Any]:
    indexed = filter(_is_indexed, _loaders(trainer))
    return [getattr(loader.batch_sampler, "sampler", loader.sampler) for loader in indexed]


def _refuse_unsharded(trainer: Any, samplers: list[Any]) -> None:
    ranks = (trainer.distributed_sampler_kwargs or {}).get("num_replicas", 1)
    for each in (*_loaders(trainer), *samplers):
        if ranks > 1 and ranks_of(each) == 1:
            raise UsageError(
                f"the {type(each).__name__} was made for one rank, so all {ranks} would train on "
                "the same batches; make it inside train_dataloader(), with "
                "rank=self.trainer.global_rank and world_size=self.trainer.world_size"
            )


def _batches_done(trainer: Any) -> int:
    """How many batches of this epoch came before the checkpoint.

    Where Lightning's counters would repeat a batch or pass over an epoch, they are mended.
    """
    loop, epochs = trainer.fit_loop.epoch_loop, trainer.fit_loop.epoch_progress
    batches, size = loop.batch_progress, trainer.num_training_batches
    if not loop.restarting:
        return 0
    done = 0 if batches.is_last_batch else batches.current.processed
    if batches.total.completed < batches.total.processed:  # It was saved as a batch ended.
        if not hasattr(loop, "restarted_on_train_batch_end"):  # Up to 2.4 that batch is run again.
            batches.increment_completed()
        elif batches.is_last_batch and math.isinf(size):  # The next epoch would count on from it.
            loop.reset_restart_stage()
            batches.increment_completed()
            batches.reset_on_run()
    counted_twice = epochs.current.processed - epochs.current.completed
    cut_short = done and batches.total.processed == (trainer.current_epoch - 1) * size + done
    for counts in (epochs.current, epochs.total):
        counts.processed -= counted_twice
        if cut_short:  # By max_steps, which counts the epoch as over.
            vars(counts).update({name: count - 1 for name, count in vars(counts).items()})
    return int(done)


class _Rest:
    """A sampler whose first pass leaves out what was done."""

    def __init__(self, sampler: Any, done: int) -> None:
        self._sampler = sampler
        self._done = done

    def __len__(self) -> int:
        return len(self._sampler)

    def __iter__(self) -> Iterator[Any]:
        done, self._done = self._done, 0
        yield from itertools.islice(self._sampler, done, None)


def _begin_again(trainer: Any, done: int) -> None:
    """Replaces the iterator that Lightning made before the epoch was known."""
    loaders = [loader for loader in _loaders(trainer) if not isinstance(loader, Loader)]
    knows_its_place = done and any(hasattr(loader, "state_dict") for loader in loaders)
    if knows_its_place or not all(map(_is_indexed, loaders)):  # A stream cannot go back.
        return
    samplers = [
        (vars(loader), "sampler" if loader.batch_sampler is None else "batch_sampler")
        for loader in loaders
        if done
    ]
    trainer.fit_loop._combined_loader.reset()
    for fields, name in samplers:
        fields[name] = _Rest(fields[name], done)
    try:
        iter(trainer.fit_loop._data_fetcher)
    finally:
        for fields, name in samplers:
            fields[name] = fields[name]._sampler
