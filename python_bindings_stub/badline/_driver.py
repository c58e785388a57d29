"""Who is reading the data now, told from the call stack.

Trainers tell a dataset too little: not that it is being validated, sharded again or resumed, nor
whether an epoch is the user's or a count of their own. A forked worker inherits the stack.
"""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from types import FrameType
from typing import Any

from badline._checks import whole_number
from badline.errors import UsageError

_LIGHTNING = ("lightning.pytorch", "pytorch_lightning")
_FIT_LOOPS = {f"{package}.loops.fit_loop" for package in _LIGHTNING}
_EVALUATION_LOOPS = {
    f"{package}.loops.{loop}_loop"
    for package in _LIGHTNING
    for loop in ("evaluation", "prediction")
}
_TRAINER = "transformers.trainer"
_ACCELERATE = "accelerate.data_loader"
_COUNTING_WRAPPERS = {_ACCELERATE, "lightning.fabric.wrappers", "lightning_fabric.wrappers"}
_DATA_LOADERS = {
    "torch.utils.data.dataloader",
    "torch.utils.data._utils.fetch",
    "torchdata.stateful_dataloader.stateful_dataloader",
}


def _calls() -> Iterator[tuple[str, FrameType]]:
    """Each running call's module and frame, from the innermost out."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        yield frame.f_globals.get("__name__", ""), frame
        frame = frame.f_back


def callers_in(module: str, method: str | None = None) -> Iterator[Any]:
    """The objects of a module that are running any method, or that one."""
    for name, frame in _calls():
        if name == module and method in (None, frame.f_code.co_name) and "self" in frame.f_locals:
            yield frame.f_locals["self"]


@dataclass
class Driver:
    batching: bool = False
    """A DataLoader is making a batch, or starting the workers that will."""
    evaluating: bool = False
    """A trainer is validating, testing or predicting."""
    counting: bool = False
    """A loader's wrapper is beginning a pass. The epoch it announces is its own count from 0."""
    advice: str = "call set_epoch(epoch) on the dataset or transform before each epoch"
    """The line that sets the epoch under this trainer."""


def driver() -> Driver:
    found = Driver()
    for module, frame in _calls():
        if module in _DATA_LOADERS:
            found.batching = True
        elif module in _COUNTING_WRAPPERS:
            found.counting |= frame.f_code.co_name == "__iter__"
        elif module in _EVALUATION_LOOPS:
            found.evaluating = True
        elif module in _FIT_LOOPS:
            found.advice = "give the Trainer callbacks=[badline.lightning.EpochCallback()]"
        elif module == _TRAINER:
            found.evaluating |= frame.f_code.co_name in ("evaluate", "predict")
            found.advice = "give the Trainer callbacks=[badline.huggingface.EpochCallback()]"
    return found


def launching_ranks() -> bool:
    """Whether the processes being spawned are ranks, each of which counts epochs for itself."""
    return any(module == "torch.multiprocessing.spawn" for module, _ in _calls())


def follow_lightning() -> None:
    """Adds the epoch callback to a Lightning trainer that is setting its training data up."""
    for module in _FIT_LOOPS:
        for loop in callers_in(module, "setup_data"):
            from badline.lightning import EpochCallback

            EpochCallback._join(loop.trainer)


def _layers(loader: Any) -> Iterator[Any]:
    """A prepared loader's samplers, each inside the last."""
    layer = loader
    while layer is not None:
        yield layer
        inner = getattr(layer, "batch_sampler", None)
        layer = getattr(layer, "sampler", None) if inner is None else inner


def _accelerate_layers() -> list[Any]:
    return [layer for caller in callers_in(_ACCELERATE) for layer in _layers(caller)]


def accelerate_shards() -> bool:
    """Whether accelerate shares the batches that are being made among the ranks."""
    return any(
        type(layer).__name__ == "DataLoaderDispatcher" or getattr(layer, "num_processes", 1) > 1
        for layer in _accelerate_layers()
    )


def accelerate_skips() -> bool:
    """Whether accelerate is resuming in mid-epoch."""
    return any(getattr(layer, "skip_batches", 0) for layer in _accelerate_layers())


def ranks_of(sampler: Any) -> int | None:
    """Among how many ranks a sampler of PyTorch's or Lhotse's shares the data."""
    return getattr(sampler, "num_replicas", None) or getattr(sampler, "world_size", None)


def refuse_sharding_twice() -> None:
    if not accelerate_shards():
        return
    for layer in _accelerate_layers():
        if (ranks_of(layer) or 1) > 1:
            raise UsageError(
                f"accelerate shards the batches of a {type(layer).__name__} that is sharded "
                "already, so most clips would never be seen; pass "
                "sampler=badline.torch.Sampler(dataset), or leave this loader out of prepare()"
            )


def checked_place(rank: int | None, world_size: int | None) -> None:
    if (rank is None) != (world_size is None):
        raise UsageError("pass both rank and world_size, or neither to take torch.distributed's")
    if rank is not None and whole_number("rank", rank) >= whole_number("world_size", world_size):
        raise UsageError(f"rank is {rank} and world_size {world_size}; rank must be below it")


def place_in_group(rank: int | None, world_size: int | None) -> tuple[int, int]:
    """The given rank and world size, or else this process's as they are now.

    Ask for each pass: Lightning forms its group only after the data has been made.
    """
    if rank is not None and world_size is not None:
        return rank, world_size
    group: Any = sys.modules.get("torch.distributed")
    if group is not None and group.is_available() and group.is_initialized():
        return group.get_rank(), group.get_world_size()
    if int(os.environ.get("WORLD_SIZE", "1")) > 1 and "RANK" in os.environ:
        # Under torchrun, before the process group is made.
        return int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
    return 0, 1
