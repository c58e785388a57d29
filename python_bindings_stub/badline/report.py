"""What an evaluation found, comparisons of such reports, and gates on them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias

from badline._checks import AnyPath
from badline._core import evaluation as _native
from badline.errors import UsageError
from badline.scoring import Scores, field_names, record_from

TableFormat: TypeAlias = Literal["text", "markdown", "latex", "csv", "html"]


@dataclass(frozen=True, repr=False)
class ConditionScores(Scores):
    """One row of a report. `wer_change` is from the clean condition."""

    name: str
    wer_interval: tuple[float, float]
    cer_interval: tuple[float, float]
    wer_change: float
    wer_change_interval: tuple[float, float]
    clips: int
    empty: int
    failed: int
    real_time_factor: float
    latency_median_s: float
    latency_p95_s: float


class Report:
    """`report["g711"].wer` is one condition's rate, and printing a report shows its table."""

    def __init__(self, data: Mapping[str, Any] | _native.Report) -> None:
        self._native = data if isinstance(data, _native.Report) else _native.Report(data)

    @classmethod
    def load(cls, path: AnyPath) -> "Report":
        """From a report.json, or the folder that holds one."""
        return cls(_native.Report.load(path))

    @cached_property
    def data(self) -> dict[str, Any]:
        """Everything in report.json, and the failures' causes if the report is this run's."""
        return self._native.data()

    @property
    def conditions(self) -> list[ConditionScores]:
        return [record_from(ConditionScores, entry) for entry in self.data["conditions"]]

    @property
    def failures(self) -> list[dict[str, str]]:
        """The clips that could not be read (in no rate) or recognized (counted as deleted)."""
        return list(self.data["failures"])

    def __getitem__(self, condition: str) -> ConditionScores:
        return self.conditions[self._native.place_of(condition)]

    def __iter__(self) -> Iterator[str]:
        """The conditions' names, as a dict gives its keys."""
        return (entry["name"] for entry in self.data["conditions"])

    def table(self, format: TableFormat = "text") -> str:
        return self._native.table(format)

    def to_json(self) -> str:
        return self._native.to_json()

    def check(
        self,
        *,
        max_wer: Mapping[str, float] | None = None,
        baseline: "Report | AnyPath | None" = None,
        max_rise: float | None = None,
    ) -> None:
        """Raises AssertionError, with the reasons and the table, if a gate trips.

        One does at a WER above its limit, at a rise from the baseline that is significant or above
        `max_rise` (0.05, or more on a small set), and at a failed clip in a condition that is
        gated. A baseline that heard other audio, or has failed clips, raises UsageError. With no
        arguments, the gates are those that the run was given.
        """
        __tracebackhide__ = True  # pytest then points at the caller.
        if max_wer or baseline is not None or max_rise is not None:
            earlier = None if baseline is None else as_report(baseline)._native
            tripped = _native.check_gates(self._native, dict(max_wer or {}), earlier, max_rise)
        elif "gates" in self.data:
            tripped = self._native.tripped()
        else:
            raise UsageError("there is nothing to check; pass max_wer or baseline")
        if tripped:
            raise AssertionError("\n".join([*tripped, "", self.table()]))

    def __reduce__(self) -> tuple[type["Report"], tuple[dict[str, Any]]]:
        return Report, (self._native.data(),)

    def __repr__(self) -> str:
        return self.table()


@dataclass(frozen=True)
class BreakingPoint:
    """Where WER reaches a target along one sweep. Unless it was "found", `value` is None."""

    name: str
    parameter: str
    outcome: Literal["found", "never", "always"]
    value: float | None
    interval: tuple[float, float] | None
    target_wer: float
    range: tuple[float, float]
    monotonic: bool
    conditions: tuple[str, ...]


class BreakingPoints(list[BreakingPoint]):
    """One for each sweep. `report` has the values that were heard as its conditions."""

    def __init__(self, report: Report) -> None:
        for entry in report.data.get("breaking_points", []):
            fields: Any = {k: tuple(v) if isinstance(v, list) else v for k, v in entry.items()}
            self.append(BreakingPoint(**fields))
        self.report = report

    def __repr__(self) -> str:
        return self.report.table()


@dataclass(frozen=True, repr=False)
class Comparison:
    """Reports side by side. `data` is what `badline compare --json` prints."""

    data: dict[str, Any]

    def table(self, format: TableFormat = "text") -> str:
        return _native.comparison_table(self.data, format)

    def __repr__(self) -> str:
        return self.table()


def as_report(source: Report | AnyPath) -> Report:
    return source if isinstance(source, Report) else Report.load(source)


def compare(
    *reports: Report | AnyPath,
    names: Iterable[str] = (),
    metric: str | Iterable[str] = (),
    conditions: str | Iterable[str] = (),
    by: str = "",
    rows: str | Iterable[str] = (),
    columns: str | Iterable[str] = (),
    set_names: Iterable[str] = (),
) -> Comparison:
    """Conditions by models, and each report's paired change from the first.

    The keywords are the flags of `badline compare`.
    """
    lists = {"metrics": metric, "conditions": conditions, "rows": rows, "columns": columns}
    layout: dict[str, Any] = {name: field_names(given) for name, given in lists.items()}
    layout |= {"by": by, "set_names": list(set_names)}
    natives = [as_report(each)._native for each in reports]
    return Comparison(_native.compare(natives, list(names), layout))
