"""Prints the phone table of a NeMo model.

python examples/evaluate_nemo.py test.jsonl results nvidia/stt_ka_fastconformer_hybrid_large_pc ka
"""

import sys

import numpy as np
from nemo.collections.asr.models import ASRModel
from numpy.typing import NDArray

import badline

manifest, output, name, language = sys.argv[1:]
model = ASRModel.from_pretrained(name).eval()


def transcribe(audios: list[NDArray[np.float32]]) -> list[str]:
    return [each.text for each in model.transcribe(audios, batch_size=len(audios), verbose=False)]


# A published model keeps its weights, so its name is enough to let the run resume.
print(
    badline.evaluate(
        manifest, transcribe, output=output, language=language, batch_size=16, model_id=name
    )
)
