"""A transform for Hugging Face datasets, and a collator and a callback for the Trainer."""

import functools
import importlib
import json
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from badline._adapter import Adapter, Source
from badline._arrays import Samples, as_samples
from badline._checks import whole_number
from badline._items import ItemReader, followed_fields
from badline._map_cache import cache_key
from badline._model_inputs import Masker, ModelInputs, model_inputs, padded_labels
from badline.audio import resample
from badline.errors import AudioError, UsageError
from badline.features import Layout
from badline.graph import Graph

if TYPE_CHECKING:
    from badline._trainer_callback import EpochCallback

__all__ = ["Collator", "EpochCallback", "Transform"]


class Transform(Adapter):
    """For `dataset.map`, batched or not, and for `dataset.with_transform`.

    `audio`, `id` and `speaker` name columns. The audio may be an Audio feature, decoded or not, a
    path, or samples; it becomes {"array", "sampling_rate"}, which `map` stores in an Audio feature
    as 16-bit WAV. `epoch` is added, and `trace` as JSON text, because its steps differ from row to
    row. `sample_rate` is for samples without a `sampling_rate`. `clean` adds a column of that name:
    the clean clip, moved in time as the degraded one was.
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
        clean: bool = False,
    ) -> None:
        super().__init__(graph, epoch, clean)
        self._reader = ItemReader(audio, id, speaker, sample_rate)

    def __call__(self, rows: Mapping[str, Any]) -> dict[str, Any]:
        if self._reader.id not in rows or not _is_column(rows[self._reader.id]):
            return self._degrade_row(rows)
        columns = {name: rows[name] for name in rows}
        degraded = [
            self._degrade_row(dict(zip(columns, values, strict=True)))
            for values in zip(*columns.values(), strict=True)
        ]
        names = degraded[0] if degraded else [*columns, "trace", "epoch", *["clean"] * self.clean]
        return {name: [row[name] for row in degraded] for name in names}

    def _degrade_row(self, row: Mapping[str, Any]) -> dict[str, Any]:
        source = self._reader.read(row)
        epoch = self._epoch.for_clip(source.id)
        output, clean = self._degrade(source, epoch)
        audios = {self._reader.audio: output.audio} | ({} if clean is None else {"clean": clean})
        return {
            **row,
            **followed_fields(row, output),
            **source.history,
            **{
                name: {"array": audio, "sampling_rate": output.sample_rate}
                for name, audio in audios.items()
            },
            "trace": json.dumps(output.trace),
            "epoch": epoch,
        }

    def __getstate__(self) -> dict[str, Any]:
        # `map` caches by a hash of this, which would otherwise hold only the names of files.
        return vars(self) | {"_cache_key": cache_key(self.graph, self._reader.audio)}

    def __deepcopy__(self, memo: object) -> "Transform":
        # Datasets copy their transform at every step, and set_epoch must reach the copies.
        return self


def _is_column(ids: Any) -> bool:
    return isinstance(ids, list) or getattr(ids, "ndim", 0) > 0


class Collator(Adapter):
    """The Trainer's `data_collator`: degrades a batch of rows, and makes a model's inputs of it.

    The features are those of `processor`, whatever the recipe's `log_mel` says. The recipe's masks
    fall on the speech, and never on padding. `labels` are the row's own, or else its `text` in the
    processor's tokens. While the Trainer evaluates, the epoch stays the same and nothing is masked.

    Rows are what Transform takes. One that has a `trace` and an `epoch`, as those of Transform and
    ManifestDataset do, is not degraded again.

    Args:
        masks: False leaves the masks out, as for a validation loop of your own.
        clean: Adds the clean clip's unmasked inputs, such as `clean_input_features`.
        threads: By default one for each core, or one in a DataLoader's worker.
    """

    processor: Any
    text: str
    masks: bool
    threads: int

    def __init__(
        self,
        graph: Graph,
        processor: Any,
        *,
        audio: str = "audio",
        id: str = "id",
        text: str = "text",
        speaker: str | None = None,
        sample_rate: int | None = None,
        epoch: int | None = None,
        masks: bool = True,
        clean: bool = False,
        threads: int = 0,
    ) -> None:
        super().__init__(graph, epoch, clean)
        self._fix(processor=processor, text=text, masks=bool(masks))
        self._fix(threads=whole_number("threads", threads))
        self._reader = ItemReader(audio, id, speaker, sample_rate)
        self._extractor = getattr(processor, "feature_extractor", processor)
        if not hasattr(self._extractor, "sampling_rate"):
            raise UsageError(
                f"processor is {processor!r:.80}; pass AutoProcessor.from_pretrained(model_name)"
            )
        self._masks = graph.spec_augment if masks else None
        if clean and self._masks and self._masks.time_warp:
            raise UsageError("the recipe's time_warp would not move the clean clip; leave it out")

    def __call__(self, rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        import torch

        if self._reader.audio not in rows[0] and self._reader.id not in rows[0]:
            raise UsageError(
                f"a row has neither '{self._reader.audio}' nor '{self._reader.id}'; give the "
                "Trainer callbacks=[badline.huggingface.EpochCallback()], which keeps the columns, "
                f"or name them with audio= and id=. It has: {', '.join(rows[0])}"
            )
        masked = self._masks is not None and not self._epoch.reader().evaluating
        epochs = [self._epoch_of(row) for row in rows]
        inputs = [model_inputs(self._extractor, len(rows)) for _ in range(1 + self.clean)]
        put = functools.partial(self._put, inputs, masked)
        in_worker = torch.utils.data.get_worker_info() is not None
        threads = self.threads or (1 if in_worker else len(os.sched_getaffinity(0)))
        with ThreadPoolExecutor(threads) as pool:
            list((map if threads == 1 else pool.map)(put, range(len(rows)), rows, epochs))
        batch = inputs[0].finish()
        if self.clean:
            name = self._extractor.model_input_names[0]
            batch[f"clean_{name}"] = inputs[1].finish()[name]
        tokenizer = getattr(self.processor, "tokenizer", None)
        if tokenizer is not None or "labels" in rows[0]:
            batch["labels"] = padded_labels(tokenizer, [self._labels_of(row) for row in rows])
        return {name: torch.from_numpy(array) for name, array in batch.items()}

    def _epoch_of(self, row: Mapping[str, Any]) -> int:
        if _is_degraded(row) and not self._epoch.is_set:
            return int(row["epoch"])
        return self._epoch.for_clip(self._reader.id_of(row))

    def _labels_of(self, row: Mapping[str, Any]) -> Any:
        return row["labels"] if "labels" in row else self._reader.field(row, "text", self.text)

    def _put(
        self, inputs: list[ModelInputs], masked: bool, at: int, row: Mapping[str, Any], epoch: int
    ) -> None:
        source = self._reader.read(row)
        audios, rate = self._audios(row, source, epoch)
        if rate != self._extractor.sampling_rate:
            audios = [resample(audio, rate, self._extractor.sampling_rate) for audio in audios]
        try:
            inputs[0].put(at, audios[0], self._masker(source.id, epoch) if masked else None)
            if self.clean:
                inputs[1].put(at, audios[1], None)
        except AudioError as error:
            raise AudioError(f"clip '{source.id}': {error}") from None

    def _audios(
        self, row: Mapping[str, Any], source: Source, epoch: int
    ) -> tuple[list[Samples], int]:
        """The degraded clip, then the clean one if that is wanted, and their rate."""
        if not _is_degraded(row):
            output, clean = self._degrade(source, epoch)
            return [output.audio] + ([] if clean is None else [clean]), output.sample_rate
        audios = [source.audio]
        if self.clean:
            if "clean" not in row:
                raise UsageError("the rows are degraded already; pass clean=True there too")
            audios.append(replace(self._reader, audio="clean").read(row).audio)
        return [as_samples(audio) for audio in audios], source.sample_rate

    def _masker(self, id: str, epoch: int) -> Masker:
        def mask(features: Any, frames: int, layout: Layout) -> None:
            assert self._masks is not None
            self._masks(
                features, [frames], id=id, epoch=epoch, layout=layout, in_place=True, threads=1
            )

        return mask


def _is_degraded(row: Mapping[str, Any]) -> bool:
    return "trace" in row and "epoch" in row


def __getattr__(name: str) -> Any:
    if name != "EpochCallback":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module("badline._trainer_callback").EpochCallback
