"""What the features need from each array library. None is imported until its arrays are seen."""

import sys
from typing import Any, ClassVar

from badline._core import cuda
from badline.errors import UsageError

_DLPACK_CPU = 1
_DLPACK_CUDA = (2, 13)  # Device memory, and managed memory.


def dtype_name(dtype: Any) -> str:
    """`float16`, for that name or for any library's type."""
    return str(getattr(dtype, "__name__", dtype)).removeprefix("torch.")


class Framework:
    """One call's dealings with the library, and the device, that its input came from."""

    gpu: int | None = None
    stream: int = 0
    count_dtype = "int64"

    def __init__(self, library: Any) -> None:
        self.library = library

    def dense(self, array: Any, dtype: str) -> Any:
        """The array itself, or else a contiguous copy of that type."""
        return self.library.ascontiguousarray(array, dtype=self._dtype(dtype))

    def from_int16(self, audio: Any) -> Any:
        return self.dense(audio, "float32") / 32768

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        return self.library.empty(shape, dtype=self._dtype(dtype))

    def _dtype(self, name: str) -> Any:
        try:
            return self.library.dtype(name)
        except TypeError:
            raise UsageError(f"{self.library.__name__} has no {name}; pass a tensor") from None

    def counts(self, values: list[int]) -> Any:
        return self.library.asarray(values, dtype=self.count_dtype)

    def export(self, array: Any) -> Any:
        """What the native code takes: a view of the same memory, good for one call."""
        return array

    def will_change(self, array: Any) -> None:
        """Called before an array of the caller's is changed in place."""
        if not array.flags.writeable:
            raise UsageError("these features are read-only, so they cannot be changed in place")

    def finish(self, result: Any, *used: Any) -> Any:
        """The result as the caller gets it. Work on it, and on `used`, may still be queued."""
        return result


class _Torch(Framework):
    def __init__(self, library: Any, like: Any) -> None:
        super().__init__(library)
        self.device = like.device
        if like.requires_grad and library.is_grad_enabled():
            raise UsageError("this tensor requires a gradient, and badline has none; detach it")
        if like.is_cuda:
            self.gpu = self.device.index
            self.stream = library.cuda.current_stream(self.device).cuda_stream
        elif self.device.type != "cpu":
            raise UsageError(f"this tensor is on {self.device}, but must be on cpu or cuda")

    def dense(self, array: Any, dtype: str) -> Any:
        return array.to(getattr(self.library, dtype)).contiguous()

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        return self.library.empty(shape, dtype=getattr(self.library, dtype), device=self.device)

    def counts(self, values: list[int]) -> Any:
        return self.library.tensor(values, dtype=self.library.int64, device=self.device)

    def export(self, array: Any) -> Any:
        return self.library.utils.dlpack.to_dlpack(array)

    def will_change(self, array: Any) -> None:
        # So that autograd notices, if it had saved the old values.
        if not array.is_inference():
            self.library.autograd.graph.increment_version(array)


class _CuPy(Framework):
    """CuPy computes on the current device, which need not be the one that holds the arrays."""

    def __init__(self, library: Any, like: Any) -> None:
        super().__init__(library)
        self.device = like.device
        self.gpu = self.device.id
        with self.device:
            self.stream = library.cuda.get_current_stream().ptr

    def dense(self, array: Any, dtype: str) -> Any:
        with self.device:
            return super().dense(array, dtype)

    def from_int16(self, audio: Any) -> Any:
        with self.device:
            return super().from_int16(audio)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        with self.device:
            return super().empty(shape, dtype)

    def export(self, array: Any) -> Any:
        return array.__dlpack__(stream=-1)  # No ordering is needed within one stream.

    def will_change(self, array: Any) -> None:
        pass


class _JaxOnCpu(Framework):
    """JAX's arrays cannot be written to, so the work is done in NumPy's."""

    count_dtype = "int32"

    def __init__(self, jax: Any, like: Any) -> None:
        super().__init__(sys.modules["numpy"])
        self.jax = jax
        self.device = like.device

    def will_change(self, array: Any) -> None:
        raise UsageError("JAX arrays cannot be changed in place")

    def finish(self, result: Any, *used: Any) -> Any:
        return self.jax.device_put(result, self.device)


class _Unfinished:
    """An array that kernels on a stream are still writing, as DLPack hands it over.

    The consumer names the stream on which it will take the array to be ready, and the producer
    must make that one wait. JAX names the next of several in turn, so not the one that it lent.
    """

    def __init__(self, array: Any, stream: int) -> None:
        self.array = array
        self.stream = stream

    def __dlpack_device__(self) -> Any:
        return self.array.__dlpack_device__()

    def __dlpack__(self, *, stream: int, **options: Any) -> Any:
        cuda.order_streams(self.stream, stream, self.__dlpack_device__()[1])
        return self.array.__dlpack__(stream=stream, **options)


class _JaxOnGpu(_JaxOnCpu):
    """JAX has no current stream, but lends one for DLPack, and orders its own work around that."""

    # JAX does not know of queued kernels, so their arrays are held until the result is ready.
    _queued: ClassVar[dict[int, tuple[Any, ...]]] = {}

    def __init__(self, jax: Any, like: Any) -> None:
        super().__init__(jax, like)
        self.gpu = like.__dlpack_device__()[1]
        self.stream = self.device.get_stream_for_external_ready_events()

    def dense(self, array: Any, dtype: str) -> Any:
        return array.astype(dtype)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        return self.jax.numpy.empty(shape, dtype=dtype, device=self.device)

    def export(self, array: Any) -> Any:
        return array.__dlpack__(stream=self.stream)

    def finish(self, result: Any, *used: Any) -> Any:
        for key, (marker, *_) in self._queued.copy().items():
            if marker.is_ready():
                self._queued.pop(key, None)
        # An array that is imported anew is ready only once the lent stream has got this far. The
        # caller may delete theirs, so another is kept to watch.
        unfinished = _Unfinished(result, self.stream)
        marker = self.jax.dlpack.from_dlpack(unfinished)
        self._queued[id(marker)] = (marker, *used)
        return self.jax.dlpack.from_dlpack(unfinished)


def gpu_of(array: Any) -> int | None:
    """The CUDA device that holds an array, if one does."""
    if not hasattr(array, "__dlpack_device__"):
        return None
    kind, index = array.__dlpack_device__()
    return int(index) if kind in _DLPACK_CUDA else None


def framework_of(array: Any) -> tuple[Framework, Any]:
    """The array's framework, and the array. What is not one already becomes NumPy's."""
    if (torch := sys.modules.get("torch")) and isinstance(array, torch.Tensor):
        return _Torch(torch, array), array
    if (cupy := sys.modules.get("cupy")) and isinstance(array, cupy.ndarray):
        return _CuPy(cupy, array), array
    if (jax := sys.modules.get("jax")) and isinstance(array, jax.Array):
        if isinstance(array, jax.core.Tracer):
            raise UsageError("badline cannot be traced by JAX; call it outside jit and grad")
        return (_JaxOnCpu if gpu_of(array) is None else _JaxOnGpu)(jax, array), array
    if hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] != _DLPACK_CPU:
        raise UsageError(
            f"an array on a GPU must be PyTorch's, CuPy's or JAX's, not {type(array).__name__}; "
            "their from_dlpack converts it without a copy"
        )
    import numpy as np  # Not at the top: scripts/gpu-check runs where there may be none.

    try:
        return Framework(np), np.asanyarray(array)
    except ValueError:
        raise UsageError(
            "the clips differ in length; pad them into one array, and pass each one's length too"
        ) from None
