"""Log-mel features and SpecAugment, on the device that holds the input.

Arrays are NumPy's, PyTorch's, CuPy's or JAX's, and results are of the same kind.
"""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, asdict, dataclass
from numbers import Real
from typing import Any, Literal, SupportsIndex, TypeVar, overload

from badline._checks import clip_id, clip_ids, whole_number
from badline._core import cuda
from badline._core import features as native
from badline._feature_batch import Layout, Masking, make_features, mask_features
from badline.errors import UsageError

__all__ = ["Array", "Layout", "LogMel", "SpecAugment", "masked_features"]

Array = TypeVar("Array")


def _require(name: str, value: object, kind: type, allowed: str) -> None:
    """The bindings would refuse a value of the wrong kind without saying which."""
    if not isinstance(value, kind):
        raise UsageError(f"{name} is {value!r}, but must be {allowed}")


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
        _require("style", self.style, str, "a name, such as 'nemo'")
        _require("edges", self.edges or "", str, "a name, such as 'reflect'")
        _require("normalize", self.normalize, bool, "True or False")
        self.frames(0)  # Checks the rest.

    @functools.cached_property
    def _native(self) -> native.LogMel:
        return native.LogMel(
            self.style,
            whole_number("mels", self.mels),
            whole_number("sample_rate", self.sample_rate),
            self.edges or "",
            self.normalize,
        )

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
        _require("time_width", self.time_width, Real, "a number")
        _require("fill", self.fill, str, "a name, such as 'zero'")
        self._masking([], 0)  # Checks the rest.

    @functools.cached_property
    def _native(self) -> native.SpecAugment:
        return native.SpecAugment(
            whole_number("freq_masks", self.freq_masks),
            whole_number("freq_width", self.freq_width),
            whole_number("time_masks", self.time_masks),
            self.time_width,
            whole_number("time_warp", self.time_warp),
            self.fill,
            whole_number("seed", self.seed, 64),
        )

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


def masked_features(
    log_mel: LogMel,
    spec_augment: SpecAugment | None,
    padded: Array,
    lengths: Array | Sequence[SupportsIndex] | None,
    *,
    ids: Iterable[str | int] | None = None,
    epoch: int = 0,
    layout: Layout = "mels_frames",
    dtype: object = "float32",
    threads: int = 0,
) -> tuple[Array, Array]:
    """Both in one pass, as `Graph.features` does. Returns the features and each clip's frames."""
    masking = None if spec_augment is None else spec_augment._masking(ids, epoch)
    return make_features(
        log_mel._native,
        log_mel._on_gpus,
        padded,
        lengths,
        masking,
        layout=layout,
        dtype=dtype,
        threads=threads,
    )
