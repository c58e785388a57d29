from collections.abc import Callable

from badline._arrays import Samples

class Recognizer:
    def transcribe(self, audio: Samples, sample_rate: int, /) -> str: ...

def named(
    name: str, language: str, model_id: str, timeout_s: float, max_duration_s: float | None, /
) -> Recognizer: ...
def from_callable(
    function: Callable[[list[Samples]], list[str]],
    name: str,
    fingerprint: str,
    sample_rate: int,
    max_duration_s: float,
    batch_size: int,
    /,
) -> Recognizer: ...
