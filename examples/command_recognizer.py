r"""A recognizer as a program of its own, which needs nothing of badline.

badline eval test.jsonl -o results --model-id wav2vec2-base-960h \
    --recognizer 'command:python examples/command_recognizer.py facebook/wav2vec2-base-960h'
"""

import json
import sys
import wave

import numpy as np
import transformers

recognize = transformers.pipeline("automatic-speech-recognition", sys.argv[1])
for line in sys.stdin:
    request = json.loads(line)
    with wave.open(request["audio_filepath"]) as file:  # Always mono, 16 bits, 16 kHz.
        audio = np.frombuffer(file.readframes(file.getnframes()), np.int16) / np.float32(32768)
    try:
        answer = {"text": recognize(audio)["text"]}
    except RuntimeError as error:
        answer = {"error": str(error)}
    print(json.dumps({"id": request["id"], **answer}), flush=True)
