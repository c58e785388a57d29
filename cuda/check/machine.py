"""The GPU that the checks run on, or the emulator in its place."""

from __future__ import annotations

import os
from typing import Any

import torch

from badline import _feature_batch, _frameworks

EMULATED = os.environ.get("BADLINE_GPU_CHECK") == "badline_cuda_emulated"
# The emulator and compute-sanitizer are both hundreds of times slower than a GPU.
SLOW = EMULATED or "BADLINE_GPU_SANITIZED" in os.environ


class _Emulated(torch.Tensor):  # type: ignore[misc]  # PyTorch's types are not read.
    """Host memory that is to be handed to the emulated kernels."""


def to_gpu(tensor: torch.Tensor) -> torch.Tensor:
    return tensor.clone().as_subclass(_Emulated) if EMULATED else tensor.cuda()


def wait() -> None:
    if not EMULATED:
        torch.cuda.synchronize()


def _emulated_gpu_of(array: Any) -> int | None:
    return 0 if isinstance(array, _Emulated) else None


def _emulated_framework_of(array: Any) -> tuple[_frameworks.Framework, Any]:
    framework, array = _frameworks.framework_of(array)
    framework.gpu = _emulated_gpu_of(array)
    return framework, array


if EMULATED:
    vars(_feature_batch).update(gpu_of=_emulated_gpu_of, framework_of=_emulated_framework_of)
