"""What the classes of badline.steps are made of. Each is the dict that a recipe would hold."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeAlias, TypeVar

_T = TypeVar("_T", covariant=True)
_Number = TypeVar("_Number", bound=float, covariant=True)

# The name of a draw that several values share, or names and their correlations from -1 to 1.
Together: TypeAlias = str | Mapping[str, float] | None


class Typed(dict[str, Any]):
    def __init__(self, **entries: object) -> None:
        super().__init__({key: value for key, value in entries.items() if value is not None})


class Drawn(Typed, Generic[_T]):
    """A value that each clip draws anew."""


class Choice(Drawn[_T]):
    """One of these values, each as likely unless it has `weights`."""

    def __init__(
        self, *values: _T, weights: Sequence[float] | None = None, together: Together = None
    ) -> None:
        odds = None if weights is None else list(weights)
        super().__init__(choice=list(values), weights=odds, together=together)


class Range(Drawn[_Number]):
    """Any number from `min` to `max`."""

    def __init__(self, min: _Number, max: _Number, *, together: Together = None) -> None:
        super().__init__(min=min, max=max, together=together)


class Normal(Drawn[int]):
    """A bell curve, cut off at 4 standard deviations, and at `min`, `max` or the step's limits.

    It is rounded only for a parameter that is whole. Its type says int so that both kinds take it.
    """

    def __init__(
        self,
        mean: float,
        sd: float,
        *,
        min: float | None = None,
        max: float | None = None,
        together: Together = None,
    ) -> None:
        super().__init__(mean=mean, sd=sd, min=min, max=max, together=together)


class ByEpoch(Typed, Generic[_T]):
    """Each value or draw holds from its epoch on: `ByEpoch({0: 0.1, 10: 0.5})`."""

    def __init__(self, stages: Mapping[int, _T | Drawn[_T]]) -> None:
        super().__init__(by_epoch=dict(stages))


Curve: TypeAlias = Mapping[Any, float | Drawn[float] | ByEpoch[float]]
