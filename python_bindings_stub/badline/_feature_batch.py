"""Checks a padded batch, and hands it to the CPU or the GPU code."""

import operator
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, SupportsIndex, TypeVar

from badline._checks import whole_number
from badline._core import cuda
from badline._core import features as native
from badline._frameworks import Framework, dtype_name, framework_of, gpu_of
from badline.errors import AudioError, UsageError

if TYPE_CHECKING:
    from badline.features import LogMel, SpecAugment

Array = TypeVar("Array")
Layout = Literal["mels_frames", "frames_mels"]
_FLOATS = ("float32", "float16", "bfloat16")


class Masking(NamedTuple):
    masks: native.SpecAugment
    ids: list[str]
    epoch: int


def _mels_last(layout: str) -> bool:
    if layout not in ("mels_frames", "frames_mels"):
        raise UsageError(f"layout is {layout!r}, but must be one of: mels_frames, frames_mels")
    return layout == "frames_mels"


def _lengths(framework: Framework, lengths: Any, clips: int) -> tuple[list[int] | None, Any]:
    """As a list, or else as an array on the batch's GPU, where reading them would mean waiting."""
    if lengths is None:
        return None, None
    if isinstance(lengths, int | float):
        raise UsageError(
            f"lengths is {lengths}, but must hold one length for each clip; a sample rate is given "
            "when the LogMel is made"
        )
    shape = tuple(lengths.shape) if hasattr(lengths, "shape") else (len(lengths),)
    if shape != (clips,):
        raise UsageError(f"lengths has shape {shape}, but must be ({clips},): one for each clip")
    if framework.gpu is not None and gpu_of(lengths) is not None:
        dtype = dtype_name(lengths.dtype)
        if dtype not in ("int32", "int64") or gpu_of(lengths) != framework.gpu:
            raise UsageError("lengths on a GPU must be int32 or int64, and on the batch's device")
        return None, framework.dense(lengths, dtype)
    values = lengths.tolist() if hasattr(lengths, "tolist") else lengths
    try:
        return [operator.index(value) for value in values], None
    except TypeError:
        raise UsageError("lengths must be whole numbers, not fractions or seconds") from None


def _float32_audio(framework: Framework, audio: Any) -> Any:
    shape, dtype = tuple(audio.shape), dtype_name(audio.dtype)
    # No clip is this short, and stereo audio read from a file has this shape.
    if len(shape) not in (1, 2) or (len(shape) == 2 and 0 < shape[1] <= 8 < shape[0]):
        raise AudioError(f"the audio has the shape {shape}; pass (samples,) or (clips, samples)")
    if dtype == "int16":
        return framework.from_int16(audio)
    if "float" not in dtype:
        raise AudioError(f"the audio is {dtype}; pass int16, or floats from -1 to 1")
    return framework.dense(audio, "float32")


def masked_features(
    log_mel: "LogMel",
    spec_augment: "SpecAugment | None",
    padded: Array,
    lengths: Array | Sequence[SupportsIndex] | None,
    *,
    ids: Iterable[str | int] | None = None,
    epoch: int = 0,
    layout: Layout = "mels_frames",
    dtype: Any = "float32",
    threads: int = 0,
) -> tuple[Array, Array]:
    """Both in one pass, as `Graph.features` does. Returns the features and each clip's frames."""
    masking = None if spec_augment is None else spec_augment._masking(ids, epoch)
    on_cpu, on_gpus = log_mel._native, log_mel._on_gpus
    framework, audio = framework_of(padded)
    audio = _float32_audio(framework, audio)
    if (dtype := dtype_name(dtype)) not in _FLOATS:
        raise UsageError(f"dtype is {dtype}, but must be one of: {', '.join(_FLOATS)}")
    *batch, width = audio.shape
    clips = batch[0] if batch else 1
    mels_last = _mels_last(layout)
    cell = (on_cpu.mels(), on_cpu.frames(width))[:: -1 if mels_last else 1]
    on_host, on_device = _lengths(framework, lengths, clips)
    export = framework.export

    if framework.gpu is None:
        threads = whole_number("threads", threads)
        out = framework.empty((*batch, *cell), "float32")
        frames = on_cpu.write(export(audio), on_host, export(out), mels_last, threads)
        if masking is not None:
            masks, ids, epoch = masking
            masks.write(export(out), frames, export(out), mels_last, ids, epoch, threads)
        out = framework.dense(out, dtype)
        return framework.finish(out), framework.finish(framework.counts(frames))

    if (on_gpu := on_gpus.get(framework.gpu)) is None:
        on_gpu = on_gpus.setdefault(framework.gpu, cuda.LogMel(on_cpu, framework.gpu))
    out = framework.empty((*batch, *cell), dtype)
    counts = framework.empty((clips,), framework.count_dtype)
    workspace = framework.empty((on_gpu.workspace_bytes(clips, width),), "uint8")
    on_gpu.queue(
        export(audio),
        on_host,
        None if on_device is None else export(on_device),
        export(out),
        export(counts),
        mels_last,
        masking.masks if masking else None,
        masking.ids if masking else [],
        masking.epoch if masking else 0,
        export(workspace),
        framework.stream,
    )
    return framework.finish(out, audio, on_device, workspace), framework.finish(counts)


def mask_features(
    masking: Masking, given: Any, frames: Any, *, layout: Layout, in_place: bool, threads: int
) -> Any:
    framework, features = framework_of(given)
    shape, dtype = tuple(features.shape), dtype_name(features.dtype)
    if len(shape) not in (2, 3):
        raise UsageError(f"features have shape {shape}, but must have 2 axes, or 3 for a batch")
    if dtype not in (_FLOATS if framework.gpu is not None else ("float32",)):
        raise UsageError(
            f"features are {dtype}, but must be float32, or on a GPU float16 or bfloat16"
        )
    mels_last = _mels_last(layout)
    on_host, on_device = _lengths(framework, frames, shape[0] if len(shape) == 3 else 1)
    if in_place:
        framework.will_change(features)
        if features is not given:
            raise UsageError(f"a {type(given).__name__} cannot be changed in place; give an array")
        out = features
    else:
        features = framework.dense(features, dtype)
        out = framework.empty(shape, dtype)
    masks, ids, epoch = masking
    export = framework.export

    if framework.gpu is None:
        threads = whole_number("threads", threads)
        masks.write(export(features), on_host, export(out), mels_last, ids, epoch, threads)
        return framework.finish(out)

    size = cuda.masks_workspace_bytes(masks, export(out), mels_last, in_place)
    workspace = framework.empty((size,), "uint8") if size else None
    cuda.queue_masks(
        masks,
        export(features),
        on_host,
        None if on_device is None else export(on_device),
        export(out),
        mels_last,
        ids,
        epoch,
        None if workspace is None else export(workspace),
        framework.stream,
        framework.gpu,
    )
    return framework.finish(out, features, on_device, workspace)
