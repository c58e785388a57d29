"""Importing this registers the perturbation `badline` with NeMo."""

import os
from collections.abc import Iterable
from typing import Any

from nemo.collections.asr.parts.preprocessing import perturb

from badline._adapter import Adapter, Source
from badline._checks import AnyPath
from badline._epoch import Epoch
from badline.bank import BankSource
from badline.errors import UsageError
from badline.graph import Graph, RecipeSource, native_recipe
from badline.lightning import EpochCallback
from badline.manifest import Clips

__all__ = ["EpochCallback", "Perturbation", "set_epoch"]

# NeMo builds perturbations from its configuration, out of the caller's reach, so they share this.
_epoch = Epoch()


def set_epoch(epoch: int) -> None:
    """Sets the epoch of every perturbation. It reaches persistent workers too."""
    _epoch.set(epoch)


def _place(path: str, offset_s: float | None) -> tuple[str, float]:
    return os.path.abspath(path), offset_s or 0


class Perturbation(Adapter, perturb.Perturbation):  # type: ignore[misc]
    """Runs a recipe in NeMo's `augmentor`. Give it `prob: 1.0`: NeMo's own draw ignores the id.

    NeMo tells a perturbation only a clip's file and offset, so `manifest` must name the manifests
    that the dataset reads, in which its id is looked up. The rest are Graph's arguments, and
    `speech` defaults to the manifest if there is only one. `epoch` pins it, as for validation.
    """

    def __init__(
        self,
        recipe: RecipeSource,
        manifest: AnyPath | Iterable[AnyPath],
        seed: int = 0,
        noise: BankSource = None,
        speech: BankSource = None,
        rirs: BankSource = None,
        epoch: int | None = None,
    ) -> None:
        if isinstance(manifest, str | os.PathLike):
            manifest = os.fspath(manifest).split(",")
        manifests = list(manifest)
        if speech is None and len(manifests) == 1 and native_recipe(recipe).needs_bank("speech"):
            speech = manifests[0]
        super().__init__(Graph(recipe, seed=seed, noise=noise, speech=speech, rirs=rirs), epoch)
        if epoch is None:
            self._epoch = _epoch
        self._clips = [Clips(path) for path in manifests]
        self._require_fields(*self._clips)
        self._places = {
            _place(clip.path, clip.offset_s): (manifest, index)
            for manifest, clips in enumerate(self._clips)
            for index, clip in enumerate(clips)
        }

    def perturb(self, data: Any) -> None:
        place = self._places.get(_place(data.audio_file or "", data.offset))
        if place is None:
            raise UsageError(
                f"{data.audio_file} is not in badline's `manifest`, so it has no id. Tarred audio "
                "reaches a perturbation without a name: for that, use badline.lhotse.Dataset"
            )
        if data.sample_rate != self.graph.sample_rate:
            raise UsageError(
                f"the dataset's sample_rate is {data.sample_rate} and the recipe's is "
                f"{self.graph.sample_rate}; make them the same"
            )
        clip = self._clips[place[0]][place[1]]
        row = clip.fields | {"speaker": clip.speaker, "audio_filepath": clip.path}
        source = Source(data.samples, data.sample_rate, clip.id, row)
        output, _ = self._degrade(source, self._epoch.for_clip(clip.id))
        data._samples = output.audio  # NeMo has no setter, and its own perturbations do this.


if "badline" not in perturb.perturbation_types:
    perturb.register_perturbation("badline", Perturbation)
