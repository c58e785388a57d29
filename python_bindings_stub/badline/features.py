"""Log-mel features and SpecAugment, on the device that holds the input.

Arrays are NumPy's, PyTorch's, CuPy's or JAX's, and results are of the same kind.
"""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, asdict, dataclass
from typing import Any, Literal, SupportsIndex, overload

from badline._checks import clip_id, clip_ids, whole_number
from badline._core import cuda
from badline._core import features as native
from badline._feature_batch import Array, Layout, Masking, mask_features, masked_features
from badline.errors import UsageError

__all__ = ["Array", "Layout", "LogMel", "SpecAugment", "masked_features"]


@dataclass(frozen=True)
class LogMel:
    """Log-mel features, as a pretrained model's own front end makes them.

    `edges` is for `nemo` only: `"reflect"` matches NeMo up to 2.4. With `normalize` off, the last
    stage is left out: NeMo's mean and variance, or Whisper's floor and scale.
    """

    style: Literal["nemo", "whisper", "kaldi"] = "nemo"
    _: KW_ONLY
    mels: int = 80
    sample_rate: int = 16000
    edges: Literal["zeros", "reflect"] | None = None
    normalize: bool = True

    def __post_init__(self) -> None:
        self.frames(0)  # Checks the settings.

    @functools.cached_property
    def _native(self) -> native.LogMel:
        return native.LogMel(asdict(self) | {"edges": self.edges or ""})

    @functools.cached_property
    def _on_gpus(self) -> dict[int, cuda.LogMel]:
        return {}

    def __getstate__(self) -> dict[str, Any]:
        return asdict(self)

    def frames(self, samples: int) -> int:
        """How many frames a clip of this many samples makes."""
        return self._native.frames(whole_number("samples", samples))

    @overload
    def __call__(
        self, audio: Array, *, layout: Layout = ..., dtype: object = ..., threads: int = ...
    ) -> Array: ...

    @overload
    def __call__(
        self,
        audio: Array,
        lengths: Array | Sequence[SupportsIndex],
        *,
        layout: Layout = ...,
        dtype: object = ...,
        threads: int = ...,
    ) -> tuple[Array, Array]: ...

    def __call__(
        self,
        audio: Any,
        lengths: Any = None,
        *,
        layout: Layout = "mels_frames",
        dtype: object = "float32",
        threads: int = 0,
    ) -> Any:
        """`[mels, frames]` of `[samples]`, or `[clips, mels, frames]` of `[clips, samples]`.

        Given a padded batch's `lengths` in samples, it returns each clip's frames too, and pads
        with 0. On the CPU, clips are shared among `threads`: 0 for all cores.
        """
        made = masked_features(
            self, None, audio, lengths, layout=layout, dtype=dtype, threads=threads
        )
        return made[0] if lengths is None else made


@dataclass(frozen=True, kw_only=True)
class SpecAugment:
    """Masks and a time warp that depend on the seed, the clip's id and the epoch alone.

    The defaults are FastConformer's. A mask's width is drawn evenly from those below its limit.
    A `time_width` below 1 is a fraction of the clip's frames.
    """

    freq_masks: int = 2
    freq_width: int = 27
    time_masks: int = 10
    time_width: float = 0.05
    time_warp: int = 0
    fill: Literal["zero", "mean"] = "zero"
    seed: int = 0

    def __post_init__(self) -> None:
        self._masking([], 0)  # Checks the settings.

    @functools.cached_property
    def _native(self) -> native.SpecAugment:
        return native.SpecAugment(asdict(self), whole_number("seed", self.seed, 64))

    def __getstate__(self) -> dict[str, Any]:
        return asdict(self)

    def _masking(self, ids: Iterable[str | int] | None, epoch: int) -> Masking:
        return Masking(self._native, clip_ids(ids), whole_number("epoch", epoch, 64))

    def __call__(
        self,
        features: Array,
        frames: Array | Sequence[SupportsIndex] | None = None,
        *,
        id: str | int | None = None,
        ids: Iterable[str | int] | None = None,
        epoch: int = 0,
        layout: Layout = "mels_frames",
        in_place: bool = False,
        threads: int = 0,
    ) -> Array:
        """Masks one clip with its `id`, or a batch with its `ids`. Cells past `frames` are kept.

        With `in_place`, the array given is changed and returned, or else there is an error.
        """
        if ids is None:
            ids = [clip_id(id, "id, or ids for a batch,")]
        elif id is not None:
            raise UsageError("pass either id, for one clip, or ids, for a batch")
        masked: Array = mask_features(
            self._masking(ids, epoch),
            features,
            frames,
            layout=layout,
            in_place=in_place,
            threads=threads,
        )
        return masked
