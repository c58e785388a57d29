"""Datasets, a sampler, a collate function and the native loader, for PyTorch."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import torch
import torch.distributed
import torch.utils.data

from badline import loader
from badline._batch import Batch, make_batch
from badline._epoch import FollowsEpoch
from badline._items import ItemReader, followed_fields
from badline.errors import UsageError
from badline.graph import Graph
from badline.manifest import ClipSource, as_clips

__all__ = ["AugmentedDataset", "Loader", "ManifestDataset", "Sampler", "collate"]


def _place_in_group(rank: int | None, world_size: int | None) -> tuple[int, int]:
    if rank is not None and world_size is not None:
        return rank, world_size
    if rank is not None or world_size is not None:
        raise UsageError("pass both rank and world_size, or neither to take torch.distributed's")
    if torch.distributed.is_available() and torch.distributed.is_initialized():
        return torch.distributed.get_rank(), torch.distributed.get_world_size()
    if int(os.environ.get("WORLD_SIZE", "1")) > 1 and "RANK" in os.environ:
        # Under torchrun, before the process group is made.
        return int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
    return 0, 1


class ManifestDataset(FollowsEpoch, torch.utils.data.Dataset):  # type: ignore[misc]
    """The degraded clips of a manifest or a folder.

    An item is the clip's row with `audio` (a tensor), `sample_rate`, `id`, `epoch` and `trace`.
    """

    def __init__(self, clips: ClipSource, graph: Graph, *, epoch: int | None = None) -> None:
        super().__init__(graph, epoch)
        self.clips = as_clips(clips)

    def __len__(self) -> int:
        return len(self.clips)

    def __getitem__(self, index: int) -> dict[str, Any]:
        position = self.clips._position(index)
        epoch = self._epoch.for_clip(self.clips[position].id)
        audio, fields = self.clips._native.degrade(position, self.graph._native, epoch)
        rate = self.graph.sample_rate
        return fields | {"audio": torch.from_numpy(audio), "sample_rate": rate, "epoch": epoch}


class AugmentedDataset(FollowsEpoch, torch.utils.data.Dataset):  # type: ignore[misc]
    """Degrades the items of your own map-style dataset, and gives items like ManifestDataset's.

    Its items must be dicts, or `read` must turn them into dicts. `audio`, `id` and `speaker` name
    their keys. The audio is an array, a tensor or a path. `sample_rate` is for items without one.
    """

    def __init__(
        self,
        dataset: Any,
        graph: Graph,
        *,
        read: Callable[[Any], Mapping[str, Any]] | None = None,
        audio: str = "audio",
        id: str = "id",
        speaker: str | None = None,
        sample_rate: int | None = None,
        epoch: int | None = None,
    ) -> None:
        super().__init__(graph, epoch)
        self.dataset = dataset
        self._read = read
        self._reader = ItemReader(audio, id, speaker, sample_rate)

    def __len__(self) -> int:
        return len(self.dataset)

    def __getitem__(self, index: int) -> dict[str, Any]:
        item = self._read(self.dataset[index]) if self._read else self.dataset[index]
        if not isinstance(item, Mapping):
            raise UsageError(
                f"an item is a {type(item).__name__}; pass read=, a function that turns it into "
                "{'audio': ..., 'sample_rate': ..., 'id': ...}"
            )
        output = self._reader.degrade(item, self.graph, self._epoch)
        return {
            **{name: value for name, value in item.items() if name != self._reader.audio},
            **followed_fields(item, output),
            "audio": torch.from_numpy(output.audio),
            "sample_rate": output.sample_rate,
            "duration": output.duration_s,
            "id": self._reader.id_of(item),
            "epoch": self.epoch,
            "trace": output.trace,
        }


class Sampler(torch.utils.data.DistributedSampler):  # type: ignore[misc]
    """A DistributedSampler whose `set_epoch` sets the dataset's too, for trainers that call only
    the sampler's.

    A pass that nobody has set an epoch for takes the next. A dataset that was made with `epoch=`,
    as for validation, stays at it. No process group is needed.
    """

    def __init__(
        self,
        dataset: ManifestDataset | AugmentedDataset,
        num_replicas: int | None = None,
        rank: int | None = None,
        shuffle: bool = True,
        seed: int | None = None,
        drop_last: bool = False,
    ) -> None:
        rank, num_replicas = _place_in_group(rank, num_replicas)
        seed = dataset.graph.seed % 2**62 if seed is None else seed
        super().__init__(dataset, num_replicas, rank, shuffle, seed, drop_last)
        self._used_epoch: int | None = None

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch
        self._used_epoch = None
        if not self.dataset._was_given_epoch:
            self.dataset.set_epoch(epoch)

    def __iter__(self) -> Iterator[int]:
        # This is a generator, because a DataLoader makes iterators that it never reads.
        epoch = self.epoch if self.dataset._was_given_epoch else self.dataset.epoch
        self.set_epoch(epoch + 1 if epoch == self._used_epoch else epoch)
        self._used_epoch = self.epoch
        yield from super().__iter__()


def collate(items: Sequence[Mapping[str, Any]]) -> Batch:
    """Pads `audio` with zeros to [clips, samples], adds `lengths`, and lists the other fields."""
    rates = {item["sample_rate"] for item in items}
    if len(rates) != 1:
        raise UsageError(f"a batch must have one sample rate, and this one has {sorted(rates)}")
    audios = [item["audio"] for item in items]
    padded = torch.nn.utils.rnn.pad_sequence(audios, batch_first=True)
    lengths = torch.tensor([len(audio) for audio in audios])
    return make_batch(items, padded, lengths, rates.pop(), items[0].get("epoch", 0))


class Loader(loader.Loader):
    """badline.Loader with tensors. `rank` and `world_size` default to torch.distributed's."""

    def __init__(
        self,
        clips: ClipSource,
        graph: Graph,
        *,
        rank: int | None = None,
        world_size: int | None = None,
        **options: Any,
    ) -> None:
        rank, world_size = _place_in_group(rank, world_size)
        super().__init__(clips, graph, rank=rank, world_size=world_size, **options)

    def __iter__(self) -> Iterator[Batch]:
        for batch in super().__iter__():
            yield batch | {name: torch.from_numpy(batch[name]) for name in ("audio", "lengths")}
