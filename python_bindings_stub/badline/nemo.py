"""Importing this registers the perturbation `badline` with NeMo."""

import os
from collections.abc import Iterable
from typing import Any

from lightning.pytorch import Callback
from nemo.collections.asr.parts.preprocessing import perturb

from badline._checks import AnyPath
from badline._epoch import Epoch
from badline.errors import UsageError
from badline.graph import Graph, RecipeSource, native_recipe
from badline.manifest import Clips

__all__ = ["EpochCallback", "Perturbation", "set_epoch"]

# NeMo builds perturbations from its configuration, out of the caller's reach, so they share this.
_epoch = Epoch()


def set_epoch(epoch: int) -> None:
    """Sets the epoch of every perturbation. It reaches persistent workers too."""
    _epoch.set(epoch)


def _place(path: str, offset_s: float | None) -> tuple[str, float]:
    return os.path.abspath(path), offset_s or 0


class Perturbation(perturb.Perturbation):  # type: ignore[misc]
    """Runs a recipe in NeMo's `augmentor`. Give it `prob: 1.0`: NeMo's own draw ignores the id.

    NeMo tells a perturbation only a clip's file and offset, so `manifest` must name the manifests
    that the dataset reads, in which its id is looked up. The rest are Graph's arguments, and
    `speech` defaults to the manifest if there is only one.
    """

    def __init__(
        self,
        recipe: RecipeSource,
        manifest: AnyPath | Iterable[AnyPath],
        seed: int = 0,
        noise: AnyPath | None = None,
        speech: AnyPath | None = None,
        rirs: AnyPath | None = None,
    ) -> None:
        if isinstance(manifest, str | os.PathLike):
            manifest = os.fspath(manifest).split(",")
        manifests = list(manifest)
        if speech is None and len(manifests) == 1 and native_recipe(recipe).needs_bank("speech"):
            speech = manifests[0]
        self.graph = Graph(recipe, seed=seed, noise=noise, speech=speech, rirs=rirs)
        self._epoch = _epoch
        self._keys = {
            _place(clip.path, clip.offset_s): (clip.id, clip.speaker)
            for path in manifests
            for clip in Clips(path)
        }

    def perturb(self, data: Any) -> None:
        key = self._keys.get(_place(data.audio_file or "", data.offset))
        if key is None:
            raise UsageError(
                f"{data.audio_file} is not in badline's `manifest`, so it has no id. Tarred audio "
                "reaches a perturbation without a name: for that, use badline.lhotse.Dataset"
            )
        if data.sample_rate != self.graph.sample_rate:
            raise UsageError(
                f"the dataset's sample_rate is {data.sample_rate} and the recipe's is "
                f"{self.graph.sample_rate}; make them the same"
            )
        id, speaker = key
        epoch = self._epoch.for_clip(id)
        output = self.graph(data.samples, data.sample_rate, id=id, epoch=epoch, speaker=speaker)
        data._samples = output.audio  # NeMo has no setter, and its own perturbations do this.


class EpochCallback(Callback):  # type: ignore[misc]
    """Passes a Lightning trainer's epoch to every perturbation, and to `targets`' `set_epoch`."""

    def __init__(self, *targets: Any) -> None:
        self._targets = targets
        self._resuming = False

    def on_fit_start(self, trainer: Any, module: Any) -> None:
        if not self._resuming:
            self._set(trainer.current_epoch)
        self._resuming = False

    def on_load_checkpoint(self, trainer: Any, module: Any, checkpoint: dict[str, Any]) -> None:
        # Workers start on their first batches before the trainer announces its first epoch.
        self._set(checkpoint["loops"]["fit_loop"]["epoch_progress"]["current"]["processed"])
        self._resuming = True

    def on_train_epoch_start(self, trainer: Any, module: Any) -> None:
        self._set(trainer.current_epoch)

    def _set(self, epoch: int) -> None:
        set_epoch(epoch)
        for target in self._targets:
            target.set_epoch(epoch)


if "badline" not in perturb.perturbation_types:
    perturb.register_perturbation("badline", Perturbation)
