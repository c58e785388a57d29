"""What a recognizer can be, and how the harness calls it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias, TypedDict

from badline._arrays import Samples
from badline._checks import whole_number
from badline._core import recognizers as _native
from badline.errors import UsageError

Transcriber: TypeAlias = Callable[[list[Samples]], Iterable[str]]
RecognizerSource: TypeAlias = str | Transcriber


class RecognizerSettings(TypedDict, total=False):
    """Keywords about the recognizer. A callable may carry the last three as attributes."""

    model_id: str | None
    timeout_s: float
    model: str | None
    concurrency: int | None
    retries: int | None
    max_upload_mb: float | None
    device: str | None
    max_duration_s: float | None
    batch_size: int | None
    sample_rate: int | None


def _checked(function: Transcriber) -> Callable[[list[Samples]], list[str]]:
    def call(audios: list[Samples]) -> list[str]:
        answer = function(audios)
        texts = (
            list(answer)
            if isinstance(answer, Iterable) and not isinstance(answer, str | dict)
            else None
        )
        if texts is None or not all(isinstance(text, str) for text in texts):
            raise TypeError(f"it returned {answer!r:.80}, and must return a list of strings")
        return texts

    return call


def _versions_of(recognizer: object) -> dict[str, str]:
    versions = getattr(recognizer, "versions", None)
    return {str(k): str(v) for k, v in versions.items()} if isinstance(versions, Mapping) else {}


def native_recognizer(
    recognizer: RecognizerSource,
    language: str | None = None,
    *,
    model_id: str | None = None,
    timeout_s: float = 300,
    max_duration_s: float | None = None,
    batch_size: int | None = None,
    sample_rate: int | None = None,
    **own: Any,
) -> _native.Recognizer:
    """From a name as on the command line, or a callable from float32 arrays to strings."""
    if isinstance(recognizer, str):
        given = locals() | own
        return _native.named(recognizer, {k: v for k, v in given.items() if v is not None})
    for name, value in own.items():
        if value is not None:
            raise UsageError(f"{name}= has no effect on a callable")
    if not callable(recognizer):
        raise UsageError(
            f"the recognizer is {recognizer!r:.80}; pass a name such as 'pocketsphinx', "
            "or a callable from a list of arrays to a list of strings"
        )

    def setting(name: str, given: object, default: object) -> Any:
        return getattr(recognizer, name, default) if given is None else given

    # Only these vouch for a model: a name can stay the same while its weights change.
    fingerprint = f"{model_id or ''}{getattr(recognizer, 'fingerprint', None) or ''}"
    own_name = setting("name", None, getattr(recognizer, "__name__", type(recognizer).__name__))
    return _native.from_callable(
        _checked(recognizer),
        str(model_id or own_name),
        fingerprint,
        whole_number("sample_rate", setting("sample_rate", sample_rate, 16000)),
        float(setting("max_duration_s", max_duration_s, 30)),
        whole_number("batch_size", setting("batch_size", batch_size, 1)),
        _versions_of(recognizer),
    )
