"""Checks on arguments, so that a mistake is named before it reaches the bindings."""

import operator
import os
from collections.abc import Iterable
from typing import Any, TypeAlias

from badline.errors import UsageError

AnyPath: TypeAlias = str | os.PathLike[str]

_ID_ADVICE = (
    "a name that stays the same for this clip, such as its file name; every draw is seeded by it"
)


def whole_number(name: str, value: Any, bits: int = 31) -> int:
    """`value` as an int of at most `bits` bits. 16000.0 and NumPy's integers will do."""
    if type(value) is not int:
        if hasattr(value, "__index__") and not isinstance(value, bool):
            value = operator.index(value)
        elif isinstance(value, float) and value.is_integer():
            value = int(value)
    if type(value) is not int or value < 0 or value >> bits:
        raise UsageError(f"{name} is {value!r}; pass a whole number, 0 or more and below 2**{bits}")
    return value


def clip_id(value: Any, name: str = "id") -> str:
    """An id as text. A whole number stands for its digits, as it does in a manifest."""
    if isinstance(value, str):
        return value
    if hasattr(value, "__index__") and not isinstance(value, bool):
        return str(operator.index(value))
    problem = "is missing" if value is None else f"is {value!r}, which is not text"
    raise UsageError(f"{name} {problem}; pass {_ID_ADVICE}")


def clip_ids(values: Iterable[Any] | None) -> list[str]:
    if values is None or isinstance(values, str):
        raise UsageError(f"ids is {values!r}; pass a list with, for each clip, {_ID_ADVICE}")
    return [clip_id(value, "an id") for value in values]
