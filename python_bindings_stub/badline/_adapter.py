"""What the adapters have in common: a graph, and the epoch to run it at."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from badline._arrays import Samples
from badline._core.graph import same_field_name
from badline._core.manifest import require_fields
from badline._epoch import Epoch
from badline._settings import FixedSettings
from badline.errors import AudioError, UsageError
from badline.graph import Graph, Output, checked_graph
from badline.manifest import Clips


@dataclass(frozen=True)
class Source:
    """A clip before it is degraded. `row` is what is known of it, in a manifest's fields."""

    audio: Any
    sample_rate: int
    id: str
    row: Mapping[str, Any]

    @property
    def history(self) -> dict[str, list[Any]]:
        """The field that keeps the row's trace when a new one takes its place."""
        if "trace" not in self.row:
            return {}
        traces = (*(self.row.get("earlier_traces") or ()), self.row["trace"])
        return {"earlier_traces": [trace for trace in traces if trace is not None]}


class Adapter(FixedSettings):
    graph: Graph
    clean = False
    _optional_fields: tuple[str, ...] = ()

    def __init__(self, graph: Graph, epoch: int | None, clean: bool = False) -> None:
        self._fix(graph=checked_graph(graph), clean=bool(clean))
        self._epoch = Epoch(epoch)

    @property
    def epoch(self) -> int:
        return self._epoch.value

    def set_epoch(self, epoch: int) -> None:
        """Call this before each epoch's iterator is made. It reaches persistent workers too.

        What was made with `epoch=` stays at that epoch.
        """
        self._epoch.set(epoch)

    def _require_fields(self, *clips: Clips) -> None:
        """Refuses a `when` on a field that none of the clips has."""
        require_fields(self.graph._native, [each._native for each in clips])
        self._allow_missing(self.graph._fields)

    def _allow_missing(self, fields: str | Iterable[str]) -> None:
        """Lets rows lack these fields. Any other that a `when` names is then a slip."""
        self._optional_fields = (fields,) if isinstance(fields, str) else tuple(fields)
        for name in self._optional_fields:
            if not self.graph._goes_by(name):
                raise UsageError(f"optional_fields has no effect: no step goes by '{name}'")

    def _degrade(self, source: Source, epoch: int) -> tuple[Output, Samples | None]:
        """The degraded clip, and with `clean` the clean one in step with it."""
        audio, rate = source.audio, source.sample_rate
        row = dict(source.row)
        for name in self._optional_fields:
            if not any(same_field_name(str(key), name) for key in row):
                row[name] = None
        try:
            output = self.graph(audio, rate, id=source.id, epoch=epoch, row=row)
            return output, self.graph.clean(audio, rate, output) if self.clean else None
        except AudioError as error:
            raise AudioError(f"clip '{source.id}': {error}") from None

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state.pop("_was_given_epoch", False):  # A version 1 pickle.
            state["_epoch"].pinned = state["_epoch"].count
        vars(self).update(state)
