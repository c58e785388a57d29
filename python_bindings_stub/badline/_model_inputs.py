"""A batch of clips as a Hugging Face model's own feature extractor would give it."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from badline._arrays import Samples
from badline.errors import AudioError, UsageError
from badline.features import Layout, LogMel

Masker = Callable[[NDArray[np.float32], int, Layout], None]
"""Masks the first frames of one clip's features, in place."""


class ModelInputs:
    """Each clip is made by itself, as is usual, so that it does not depend on its batch."""

    def __init__(self, extractor: Any, clips: int) -> None:
        self._extractor = extractor
        self._clips: list[Any] = [None] * clips

    def _extract(self, audio: Samples) -> dict[str, Any]:
        rate = self._extractor.sampling_rate
        made = self._extractor([audio], sampling_rate=rate, return_tensors="np")
        return {name: values[0] for name, values in made.items()}

    def put(self, row: int, audio: Samples, mask: Masker | None) -> None:
        """Threads may put different rows at once."""
        made = self._clips[row] = self._extract(audio)
        name = self._extractor.model_input_names[0]
        if mask and made[name].ndim == 2:  # A model that hears samples masks its own frames.
            made[name] = np.array(made[name], np.float32)
            frames = made["attention_mask"].sum() if "attention_mask" in made else len(made[name])
            mask(made[name], int(frames), "frames_mels")

    def finish(self) -> dict[str, Any]:
        return dict(self._extractor.pad(self._clips, padding=True, return_tensors="np"))


class WhisperInputs(ModelInputs):
    """Every clip is padded to 30 s, but only the frames that hear some of it are computed."""

    _LOG_MEL = (16000, 400, 160, 0, 0)
    _SILENT_FRAME = 520  # After this many zeros, the last frame's window holds no other sample.

    def __init__(self, extractor: Any, clips: int) -> None:
        super().__init__(extractor, clips)
        shape = clips, extractor.feature_size, extractor.nb_max_frames
        self._features = np.empty(shape, np.float32)
        self._heard = np.zeros((clips, extractor.nb_max_frames), np.int32)
        names = ("sampling_rate", "n_fft", "hop_length", "padding_value", "dither")
        is_usual = tuple(getattr(extractor, name, 0) for name in names) == self._LOG_MEL
        self._log_mel = _whisper_log_mel(extractor.feature_size) if is_usual else None

    def put(self, row: int, audio: Samples, mask: Masker | None) -> None:
        extractor, out = self._extractor, self._features[row]
        if len(audio) > extractor.n_samples:
            raise AudioError(
                f"it lasts {len(audio) / extractor.sampling_rate:.2f} s once degraded, and Whisper "
                f"hears {extractor.chunk_length} s, so its text would not be true; leave out "
                "longer clips, with room for a speed below 1"
            )
        if self._log_mel is None:
            out[:] = self._extract(audio)["input_features"]
        else:
            padded = np.zeros(min(len(audio) + self._SILENT_FRAME, extractor.n_samples), np.float32)
            padded[: len(audio)] = audio
            made = self._log_mel(padded, threads=1)
            out[:, : made.shape[1]] = made
            out[:, made.shape[1] :] = made[0, -1]
        frames = -(-len(audio) // extractor.hop_length)
        self._heard[row, :frames] = 1
        if mask:
            mask(out, frames, "mels_frames")

    def finish(self) -> dict[str, Any]:
        return {"input_features": self._features, "attention_mask": self._heard}


@functools.cache
def _whisper_log_mel(mels: int) -> LogMel:
    return LogMel("whisper", mels=mels)


def is_whisper(part: Any) -> bool:
    """Whether a feature extractor or tokenizer is Whisper's."""
    return any(kind.__name__.startswith("Whisper") for kind in type(part).__mro__)


def model_inputs(extractor: Any, clips: int) -> ModelInputs:
    return (WhisperInputs if is_whisper(extractor) else ModelInputs)(extractor, clips)


def padded_labels(tokenizer: Any, labels: Sequence[str | Sequence[int]]) -> NDArray[np.int64]:
    """Texts or tokens as the loss takes them, with -100 for padding."""
    rows = [tokenizer(each).input_ids if isinstance(each, str) else each for each in labels]
    if is_whisper(tokenizer):  # The model puts this token before the labels itself.
        start = tokenizer.convert_tokens_to_ids("<|startoftranscript|>")
        rows = [row[1:] if len(row) and row[0] == start else row for row in rows]
    padded = np.full((len(rows), max(map(len, rows))), -100, np.int64)
    for out, row in zip(padded, rows, strict=True):
        out[: len(row)] = row
    unknown = (
        0 if is_whisper(tokenizer) else np.sum(padded == getattr(tokenizer, "unk_token_id", None))
    )
    if 2 * unknown > np.sum(padded != -100):
        raise UsageError(
            f"the tokenizer does not know most of a batch's text, such as {labels[0]!r:.80}; give "
            "it in the letters and the case of the model's vocabulary"
        )
    return padded
