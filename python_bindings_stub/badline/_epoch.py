"""An epoch that reaches worker processes, and that training cannot do without."""

import ctypes
import multiprocessing.context
import multiprocessing.sharedctypes
import weakref
import zlib
from typing import Any, ClassVar

from badline._checks import whole_number
from badline._driver import Driver, accelerate_skips, driver, launching_ranks, refuse_sharding_twice
from badline.errors import UsageError

_MOST_READS_OF_A_LOOK = 10


class _Shared(ctypes.Structure):
    _fields_ = (
        ("count", ctypes.c_uint64),
        ("is_set", ctypes.c_bool),
        # What an evaluation hears: the last epoch that was set on this very object.
        ("own", ctypes.c_uint64),
        ("has_own", ctypes.c_bool),
        # While it is not set: the first clip that was read, and how many others since.
        ("first_id", ctypes.c_uint64),
        ("others", ctypes.c_uint64),
    )


class Epoch:
    """A number in shared memory, so that workers which are already running see it change.

    Workers share it whether they are forked or spawned. Any other pickle holds its value.
    """

    _all: ClassVar["weakref.WeakSet[Epoch]"] = weakref.WeakSet()
    _announced: ClassVar[int | None] = None

    def __init__(self, pinned: int | None = None) -> None:
        self.pinned = None if pinned is None else whole_number("epoch", pinned, 64)
        self._shared: Any = multiprocessing.sharedctypes.RawValue(_Shared)
        self._counters: set[object] = set()
        self._spawned_by: Driver | None = None
        Epoch._all.add(self)
        if Epoch._announced is not None:
            self._move_to(Epoch._announced)

    @classmethod
    def announce(cls, epoch: int, *, to_later: bool = False) -> None:
        """Gives a trainer's epoch to all adapters, and with `to_later` to those not yet made."""
        cls._announced = epoch if to_later else None
        for each in cls._all:
            each._move_to(epoch)

    @classmethod
    def end_training(cls) -> None:
        """The next training must set an epoch of its own."""
        cls._announced = None
        for each in cls._all:
            each._shared.is_set = each._shared.has_own

    @property
    def count(self) -> int:
        """The number of the pass, which moves on even if the audio is pinned."""
        return int(self._shared.count)

    @property
    def value(self) -> int:
        return self.count if self.pinned is None else self.pinned

    @property
    def is_set(self) -> bool:
        return self.pinned is not None or bool(self._shared.is_set)

    def _move_to(self, epoch: int) -> None:
        self._shared.count, self._shared.is_set = epoch, True
        self._counters.clear()

    def _set_own(self, epoch: int) -> None:
        self._move_to(epoch)
        self._shared.own, self._shared.has_own = epoch, True

    def set(self, epoch: int, through: str = "dataset") -> None:
        """A wrapper may announce one pass `through` both the sampler and the dataset."""
        if not driver().counting:
            self._set_own(whole_number("epoch", epoch, 64))
        elif accelerate_skips() and not self.is_set:
            raise UsageError(
                "accelerate resumes without saying in which epoch; call dataset.set_epoch(epoch) "
                "before each epoch"
            )
        else:
            # A wrapper's count starts at 0 after a resume too, and would undo what the user set.
            self.begin_pass(through)

    def begin_pass(self, counter: object) -> None:
        """Takes the next epoch, if `counter` has begun a pass in this one already."""
        if driver().evaluating:
            return
        self._shared.is_set = True
        if counter in self._counters:
            self._move_to(self.count + 1)
        self._counters.add(counter)

    def reader(self) -> Driver:
        """Who reads now. A spawned worker's stack does not show that, so it was told."""
        return self._spawned_by or driver()

    def for_clip(self, id: str) -> int:
        """The epoch to degrade a clip at. Raises if training would run on one that nobody set."""
        reader = self.reader()
        if reader.batching:
            refuse_sharding_twice()
        if reader.evaluating and self.pinned is None:
            return int(self._shared.own)
        if not self.is_set and (reader.batching or self._comes_round(id)):
            raise UsageError(
                f"no epoch was set, so every pass would have the same audio; {reader.advice}, or "
                "pass epoch=0 if every pass is meant to be the same"
            )
        return self.value

    def _comes_round(self, id: str) -> bool:
        """Whether a loop without a DataLoader is beginning its second pass."""
        shared, encoded = self._shared, id.encode(errors="replace")
        mark = zlib.crc32(encoded) << 32 | zlib.adler32(encoded) or 1
        shared.first_id = shared.first_id or mark
        if shared.first_id != mark:
            shared.others += 1
            return False
        if shared.others <= _MOST_READS_OF_A_LOOK:
            shared.others = 0
        return bool(shared.others)

    def __getstate__(self) -> dict[str, Any]:
        state: dict[str, Any] = {"pinned": self.pinned}
        if multiprocessing.context.get_spawning_popen() is None or launching_ranks():
            return state | {"epoch": self.count if self._shared.is_set else None}
        refuse_sharding_twice()
        reader = driver()
        return state | {"shared": self._shared, "driver": reader if reader.batching else None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Epoch.__init__(self, state.get("pinned"))
        if "shared" in state:
            self._shared, self._spawned_by = state["shared"], state["driver"]
        elif state["epoch"] is not None:
            self._set_own(state["epoch"])
