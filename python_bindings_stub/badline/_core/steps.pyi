import enum
from collections.abc import Callable
from typing import Any

from badline._arrays import Samples

class Kind(enum.IntEnum):
    number = 0
    integer = 1
    flag = 2
    text = 3

def register(
    name: str,
    summary: str,
    parameters: list[dict[str, Any]],
    apply: Callable[[Samples, int, int, dict[str, Any]], Samples]
    | Callable[[int, int, dict[str, Any]], Callable[[Samples], Samples]],
    streams: bool,
    replace: bool,
    /,
) -> None: ...
def describe() -> dict[str, dict[str, Any]]: ...
