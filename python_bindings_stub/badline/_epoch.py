"""An epoch that reaches worker processes."""

import ctypes
import multiprocessing.context
import multiprocessing.sharedctypes
import warnings
import zlib
from typing import Any

from badline._checks import whole_number
from badline.graph import Graph, checked_graph


class _Shared(ctypes.Structure):
    _fields_ = (
        ("epoch", ctypes.c_uint64),
        ("settled", ctypes.c_bool),
        ("first_id", ctypes.c_uint64),
        ("has_moved_on", ctypes.c_bool),
    )


class Epoch:
    """A number in shared memory, so that workers which are already running see it change.

    Workers share it whether they are forked or spawned. Any other pickle holds its value.
    """

    def __init__(self, epoch: int | None = None) -> None:
        self._shared: Any = multiprocessing.sharedctypes.RawValue(_Shared)
        if epoch is not None:
            self.set(epoch)

    @property
    def value(self) -> int:
        return int(self._shared.epoch)

    def set(self, epoch: int) -> None:
        self._shared.epoch = whole_number("epoch", epoch, 64)
        self._shared.settled = True

    def for_clip(self, id: str) -> int:
        """The value. Warns once if the first clip comes round again, and it was never set."""
        shared = self._shared
        if not shared.settled:
            encoded = id.encode(errors="replace")
            mark = zlib.crc32(encoded) << 32 | zlib.adler32(encoded) or 1
            shared.first_id = shared.first_id or mark
            if shared.first_id != mark:
                shared.has_moved_on = True
            elif shared.has_moved_on:
                shared.settled = True
                warnings.warn(
                    f"clip '{id}' is being degraded as in epoch 0 again: call set_epoch(epoch) "
                    "before each epoch, or pass epoch=0 if every pass is meant to be the same",
                    stacklevel=3,
                )
        return self.value

    def __getstate__(self) -> dict[str, Any]:
        if multiprocessing.context.get_spawning_popen() is not None:
            return {"shared": self._shared}
        return {"epoch": self.value if self._shared.settled else None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "shared" in state:
            self._shared = state["shared"]
        else:
            Epoch.__init__(self, state["epoch"])


class FollowsEpoch:
    """What the adapters have in common: a graph, and the epoch to run it at."""

    def __init__(self, graph: Graph, epoch: int | None) -> None:
        self.graph = checked_graph(graph)
        self._epoch = Epoch(epoch)
        self._was_given_epoch = epoch is not None

    @property
    def epoch(self) -> int:
        return self._epoch.value

    def set_epoch(self, epoch: int) -> None:
        """Call this before each epoch's iterator is made. It reaches persistent workers too."""
        self._epoch.set(epoch)
