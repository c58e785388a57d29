"""A recognizer made of a speech model of Hugging Face's transformers."""

import hashlib
import os
from typing import Any

import numpy as np

from badline._arrays import Samples
from badline.errors import UsageError


class TransformersRecognizer:
    """Whisper, or a CTC model such as wav2vec2, decoded greedily.

    `model` is a name on the hub, a folder, or a loaded model, which then needs its `processor`.
    Whisper guesses each clip's language unless `language` is given. It takes `batch_size` clips at
    once; a CTC model always hears one, because padding can change its transcript.
    """

    max_duration_s = 30

    def __init__(
        self,
        model: Any,
        *,
        processor: Any = None,
        language: str | None = None,
        device: str | None = None,
        batch_size: int = 1,
    ) -> None:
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
        if processor is None:
            raise UsageError("a loaded model needs its processor too")
        self.model = model if device is None else model.to(device)
        self.processor = processor
        self.name: str = model.name_or_path or type(model).__name__
        self.sample_rate: int = processor.feature_extractor.sampling_rate
        self.batch_size = batch_size if model.config.model_type == "whisper" else 1
        self._decoding: dict[str, Any] = {"do_sample": False, "num_beams": 1}
        if getattr(getattr(model, "generation_config", None), "is_multilingual", False):
            self._decoding |= {"task": "transcribe", "language": language}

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
                starts = range(0, len(audios), self.batch_size)
                return [
                    text for i in starts for text in self._decode(audios[i : i + self.batch_size])
                ]
        finally:
            for module in training:
                module.training = True

    def _decode(self, audios: list[Samples]) -> list[str]:
        shortest = self.sample_rate // 10  # Convolutional front ends fail on less than a frame.
        audios = [np.pad(audio, (0, max(0, shortest - len(audio)))) for audio in audios]
        generates = self.model.config.is_encoder_decoder
        extra = {"return_attention_mask": True} if generates else {}
        inputs = self.processor.feature_extractor(
            audios, sampling_rate=self.sample_rate, return_tensors="pt", **extra
        ).to(self.model.device, self.model.dtype)
        tokenizer = self.processor.tokenizer
        if generates:
            tokens = self.model.generate(**inputs, **self._decoding)
            return list(tokenizer.batch_decode(tokens, skip_special_tokens=True))
        # CTC's blank is a special token, and skipping it would merge double letters.
        return list(tokenizer.batch_decode(self.model(**inputs).logits.argmax(-1)))
