"""Datasets, a sampler, a collate function and the native loader, for PyTorch."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import torch
import torch.utils.data

from badline import loader
from badline._adapter import Adapter
from badline._arrays import Samples
from badline._batch import Batch, make_batch
from badline._driver import (
    accelerate_shards,
    checked_place,
    driver,
    follow_lightning,
    place_in_group,
)
from badline._items import ItemReader, followed_fields
from badline.errors import UsageError
from badline.graph import Graph
from badline.manifest import Clips, ClipSource, as_clips

__all__ = ["AugmentedDataset", "Loader", "ManifestDataset", "Sampler", "collate"]


class _Dataset(Adapter, torch.utils.data.Dataset):  # type: ignore[misc]
    def _item(self, audio: Samples, clean: Samples | None, epoch: int) -> dict[str, Any]:
        item = {"sample_rate": self.graph.sample_rate, "epoch": epoch}
        arrays = {"audio": audio, "clean": clean} if self.clean else {"audio": audio}
        return item | {name: torch.from_numpy(array) for name, array in arrays.items()}


class ManifestDataset(_Dataset):
    """The degraded clips of a manifest or a folder.

    An item is the clip's row with `audio` (a tensor), `sample_rate`, `id`, `epoch` and `trace`.
    With `clean` it also has `clean`: the clean clip, moved in time as the degraded one was.
    `epoch` makes every pass that epoch, as for validation.
    """

    clips: Clips

    def __init__(
        self, clips: ClipSource, graph: Graph, *, epoch: int | None = None, clean: bool = False
    ) -> None:
        super().__init__(graph, epoch, clean)
        self._fix(clips=as_clips(clips))
        self._require_fields(self.clips)

    def __len__(self) -> int:
        follow_lightning()
        return len(self.clips)

    def __getitem__(self, index: int) -> dict[str, Any]:
        position = self.clips._position(index)
        epoch = self._epoch.for_clip(self.clips[position].id)
        audio, clean, fields = self.clips._native.degrade(
            position, self.graph._native, epoch, self.clean
        )
        return fields | self._item(audio, clean, epoch)


class AugmentedDataset(_Dataset):
    """Degrades the items of your own map-style dataset, and gives items like ManifestDataset's.

    Its items must be dicts, or `read` must turn them into dicts. `audio`, `id` and `speaker` name
    their keys. The audio is an array, a tensor or a path. `sample_rate` is for items without one.
    `optional_fields` names the fields of a `when` that only some items have.
    """

    dataset: Any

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
        clean: bool = False,
        optional_fields: str | Iterable[str] = (),
    ) -> None:
        super().__init__(graph, epoch, clean)
        self._allow_missing(optional_fields)
        self._fix(dataset=dataset)
        self._read = read
        self._reader = ItemReader(audio, id, speaker, sample_rate)

    def __len__(self) -> int:
        follow_lightning()
        return len(self.dataset)

    def __getitem__(self, index: int) -> dict[str, Any]:
        item = self._read(self.dataset[index]) if self._read else self.dataset[index]
        if not isinstance(item, Mapping):
            raise UsageError(
                f"an item is a {type(item).__name__}; pass read=, a function that turns it into "
                "{'audio': ..., 'sample_rate': ..., 'id': ...}"
            )
        source = self._reader.read(item)
        epoch = self._epoch.for_clip(source.id)
        output, clean = self._degrade(source, epoch)
        return {
            **{name: value for name, value in item.items() if name != self._reader.audio},
            **followed_fields(item, output),
            **source.history,
            **self._item(output.audio, clean, epoch),
            "duration": output.duration_s,
            "id": source.id,
            "trace": output.trace,
        }


class Sampler(torch.utils.data.DistributedSampler):  # type: ignore[misc]
    """A DistributedSampler that shares its dataset's epoch, and needs no process group.

    A pass that nobody has set an epoch for takes the next. The rank is looked up for each pass,
    unless it is given. Under accelerate, which shards the batches itself, it gives every clip.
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
        if not isinstance(dataset, _Dataset):
            raise UsageError(
                f"dataset is a {type(dataset).__name__}; pass a ManifestDataset or AugmentedDataset"
            )
        checked_place(rank, num_replicas)
        self.__dict__.update(dataset=dataset, num_replicas=num_replicas, rank=rank)
        self.shuffle = shuffle
        self.seed = dataset.graph.seed % 2**62 if seed is None else seed
        self.drop_last = drop_last

    def _place(self) -> tuple[int, int]:
        given = vars(self)["rank"], vars(self)["num_replicas"]
        return (0, 1) if accelerate_shards() else place_in_group(*given)

    # DistributedSampler fixes these when it is made, which is too early.
    dataset = property(lambda self: vars(self)["dataset"])
    rank = property(lambda self: self._place()[0])
    num_replicas = property(lambda self: self._place()[1])
    total_size = property(lambda self: self.num_samples * self.num_replicas)

    @property
    def num_samples(self) -> int:
        each, left = divmod(len(self.dataset), self.num_replicas)
        return int(each + (left > 0 and not self.drop_last))

    @property
    def epoch(self) -> int:
        return int(self.dataset._epoch.count)

    def set_epoch(self, epoch: int) -> None:
        if not driver().evaluating:  # Lightning tells validation's samplers the training epoch.
            self.dataset._epoch.set(epoch, through="sampler")

    def __iter__(self) -> Iterator[int]:
        # This is a generator, because a DataLoader makes iterators that it never reads.
        self.dataset._epoch.begin_pass(id(self))
        yield from super().__iter__()


def collate(items: Sequence[Mapping[str, Any]]) -> Batch:
    """Pads `audio`, and `clean` if that is audio, with zeros to [clips, samples]. Adds `lengths`,
    and lists the other fields."""
    rates = {item["sample_rate"] for item in items}
    if len(rates) != 1:
        raise UsageError(f"a batch must have one sample rate, and this one has {sorted(rates)}")
    arrays = {
        name: torch.nn.utils.rnn.pad_sequence([item[name] for item in items], batch_first=True)
        for name in ("audio", "clean")
        if name == "audio" or torch.is_tensor(items[0].get(name))
    }
    arrays["lengths"] = torch.tensor([len(item["audio"]) for item in items])
    return make_batch(items, arrays, rates.pop(), items[0].get("epoch", 0))


class Loader(loader.Loader):
    """badline.Loader with tensors."""

    _convert = staticmethod(torch.from_numpy)
