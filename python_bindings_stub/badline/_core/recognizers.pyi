from collections.abc import Callable
from typing import Any

from badline._arrays import Samples

class Recognizer:
    def transcribe(self, audio: Samples, sample_rate: int, /) -> str: ...

def named(name: str, options: dict[str, Any], /) -> Recognizer: ...
def from_callable(
    function: Callable[[list[Samples]], list[str]],
    name: str,
    fingerprint: str,
    sample_rate: int,
    max_duration_s: float,
    batch_size: int,
    versions: dict[str, str],
    /,
) -> Recognizer: ...
