"""A recognizer made of a speech model of Hugging Face's transformers."""

import hashlib
import importlib.util
import os
from typing import Any

import numpy as np

from badline._arrays import Samples, as_samples
from badline._checks import whole_number
from badline._core.recognizers import Recognizer
from badline.errors import UsageError
from badline.recognizers import native_recognizer


class TransformersRecognizer:
    """Whisper, or a CTC model such as wav2vec2, decoded greedily.

    `model` is a name on the hub or a folder, and then runs on a GPU if there is one. Or it is a
    loaded model, which needs its `processor`. Whisper guesses each clip's language unless
    `language` is given. Up to `batch_size` clips (8, or 16 on a GPU) of like length go in at once,
    unless padding would change what the model hears. Whisper gets audio of over 30 s in pieces,
    cut at pauses.
    """

    max_duration_s = 30

    def __init__(
        self,
        model: Any,
        *,
        processor: Any = None,
        language: str | None = None,
        device: str | None = None,
        batch_size: int | None = None,
    ) -> None:
        import torch
        import transformers

        if isinstance(model, str | os.PathLike):
            processor = processor or transformers.AutoProcessor.from_pretrained(model)
            generates = transformers.AutoConfig.from_pretrained(model).is_encoder_decoder
            kind = (
                transformers.AutoModelForSpeechSeq2Seq
                if generates
                else transformers.AutoModelForCTC
            )
            model = kind.from_pretrained(model)
            device = device or ("cuda" if torch.cuda.is_available() else None)
        if processor is None:
            raise UsageError("a loaded model needs its processor too")
        self.model = model if device is None else model.to(device)
        self.processor = processor
        self.name: str = model.name_or_path or type(model).__name__
        self.sample_rate: int = processor.feature_extractor.sampling_rate
        self.versions = {"transformers": transformers.__version__, "torch": str(torch.__version__)}
        if batch_size is None:
            batch_size = 8 if self.model.device.type == "cpu" else 16
        if whole_number("batch_size", batch_size) == 0:
            raise UsageError("batch_size is 0; give 1 or more")
        self.batch_size = batch_size if self._ignores_padding() else 1
        self._decoding: dict[str, Any] = {"do_sample": False, "num_beams": 1}
        if getattr(getattr(model, "generation_config", None), "is_multilingual", False):
            self._decoding |= {"task": "transcribe", "language": language}

    def _ignores_padding(self) -> bool:
        """Whisper pads every clip to 30 s. wav2vec2 masks it, unless it normalizes over time."""
        config = self.model.config
        return bool(
            config.model_type == "whisper"
            or (
                config.model_type == "wav2vec2"
                and config.feat_extract_norm == "layer"
                and not config.add_adapter
                and self.processor.feature_extractor.return_attention_mask
            )
        )

    @property
    def fingerprint(self) -> str:
        """Of the weights as they are now, so that a model in training is never taken for itself."""
        import torch
        import transformers

        settings = (
            transformers.__version__,
            self._decoding,
            self.model.device.type,
            self.model.config.to_json_string(),
            getattr(self.model, "generation_config", None),
            self.processor.feature_extractor,
            sorted(self.processor.tokenizer.get_vocab().items()),
        )
        digest = hashlib.sha256(repr(settings).encode())
        for name, weights in self.model.state_dict().items():
            if name.endswith("masked_spec_embed"):
                continue  # Only training uses it, and checkpoints that lack it get a random one.
            digest.update(weights.cpu().contiguous().reshape(-1).view(torch.uint8).numpy())
        return digest.hexdigest()

    def __call__(self, audios: list[Samples]) -> list[str]:
        import torch

        training = [module for module in self.model.modules() if module.training]
        self.model.eval()
        try:
            with torch.no_grad():
                return self._transcribe(audios)
        finally:
            for module in training:
                module.training = True

    def _transcribe(self, audios: list[Samples]) -> list[str]:
        window = getattr(self.processor.feature_extractor, "n_samples", None)
        texts = [""] * len(audios)
        whole = []
        for i in sorted(range(len(audios)), key=lambda i: len(audios[i])):
            if window is None or len(audios[i]) <= window:
                whole.append(i)
                continue
            in_pieces = native_recognizer(
                self._decode,
                sample_rate=self.sample_rate,
                max_duration_s=window / self.sample_rate,
                batch_size=self.batch_size,
            )
            texts[i] = in_pieces.transcribe(as_samples(audios[i]), self.sample_rate)
        for start in range(0, len(whole), self.batch_size):
            batch = whole[start : start + self.batch_size]
            for i, text in zip(batch, self._decode([audios[i] for i in batch]), strict=True):
                texts[i] = text
        return texts

    def _decode(self, audios: list[Samples]) -> list[str]:
        shortest = self.sample_rate // 10  # Convolutional front ends fail on less than a frame.
        audios = [np.pad(audio, (0, max(0, shortest - len(audio)))) for audio in audios]
        generates = self.model.config.is_encoder_decoder
        extra = {"return_attention_mask": True} if generates else {"padding": True}
        inputs = self.processor.feature_extractor(
            audios, sampling_rate=self.sample_rate, return_tensors="pt", **extra
        ).to(self.model.device, self.model.dtype)
        tokenizer = self.processor.tokenizer
        if generates:
            tokens = self.model.generate(**inputs, **self._decoding)
            return list(tokenizer.batch_decode(tokens, skip_special_tokens=True))
        tokens = list(self.model(**inputs).logits.argmax(-1))
        if len(audios) > 1:
            frames = self.model._get_feat_extract_output_lengths(inputs["attention_mask"].sum(-1))
            tokens = [row[:count] for row, count in zip(tokens, frames, strict=True)]
        # CTC's blank is a special token, and skipping it would merge double letters.
        return [tokenizer.decode(row) for row in tokens]


def load_named(
    model: str,
    language: str,
    device: str,
    batch_size: int | None,
    model_id: str,
    max_duration_s: float | None,
) -> Recognizer:
    """What the name `transformers:MODEL` stands for."""
    if not all(importlib.util.find_spec(name) for name in ("torch", "transformers")):
        raise UsageError("first run: pip install torch transformers")
    if not model:
        raise UsageError("name a model after the colon, such as openai/whisper-base")
    spoken = language.replace("_", "-").partition("-")[0] or None
    recognizer = TransformersRecognizer(
        model, language=spoken, device=device or None, batch_size=batch_size
    )
    return native_recognizer(recognizer, model_id=model_id, max_duration_s=max_duration_s)
