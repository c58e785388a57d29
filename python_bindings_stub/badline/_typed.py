"""What the classes of badline.steps are made of. Each is the dict that a recipe would hold."""

from typing import Any, Generic, TypeVar

_T = TypeVar("_T", covariant=True)
_Number = TypeVar("_Number", bound=float, covariant=True)


class Typed(dict[str, Any]):
    def __init__(self, **entries: object) -> None:
        super().__init__({key: value for key, value in entries.items() if value is not None})


class Drawn(Typed, Generic[_T]):
    """A value that each clip draws anew."""


class Choice(Drawn[_T]):
    """One of these values, each as likely."""

    def __init__(self, *values: _T) -> None:
        super().__init__(choice=list(values))


class Range(Drawn[_Number]):
    """Any number from `min` to `max`."""

    def __init__(self, min: _Number, max: _Number) -> None:
        super().__init__(min=min, max=max)
