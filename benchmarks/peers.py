"""How people do badline's work without it."""

import random
import subprocess
import warnings
from pathlib import Path

import audiomentations
import numpy as np
import scipy.signal
import soundfile
import soxr

from benchmarks.harness import RATE, Samples

with warnings.catch_warnings():
    warnings.simplefilter("ignore", DeprecationWarning)
    import audioop

warnings.filterwarnings("ignore", ".*had to be resampled")  # audiomentations, at every call.

Channel = str | tuple[float, float]
"""A channel's name, or the range of Opus's kbps."""

_CHANNELS: list[Channel] = ["clean", "g711", (6, 12), (16, 32)]
_LINE = scipy.signal.butter(4, [300, 3400], "bandpass", fs=8000, output="sos").astype(np.float32)


def resample(samples: Samples, from_rate: float, to_rate: float = RATE) -> Samples:
    resampled: Samples = soxr.resample(samples, from_rate, to_rate, "HQ")
    return resampled


def phone_line(samples: Samples) -> Samples:
    narrow = scipy.signal.sosfilt(_LINE, resample(samples, RATE, 8000))
    codes = audioop.lin2ulaw((narrow * 32767).astype(np.int16).tobytes(), 2)
    decoded = np.frombuffer(audioop.ulaw2lin(codes, 2), np.int16)
    return resample(decoded.astype(np.float32) / np.float32(32768), 8000)


def room(rt60_s: float) -> Samples:
    size = round(rt60_s * RATE)
    tail = np.random.default_rng(0).normal(size=size) * 10 ** (-3 * np.arange(size) / size)
    response: Samples = tail.astype(np.float32)
    return response


def convolve(samples: Samples, response: Samples) -> Samples:
    wet: Samples = scipy.signal.oaconvolve(samples, response)[: len(samples)]
    return wet


def recorded_noise(folder: Path) -> audiomentations.AddBackgroundNoise:
    return audiomentations.AddBackgroundNoise(folder, min_snr_db=5, max_snr_db=20, p=1)


def ffmpeg_round_trip(samples: Samples, encoder: str, container: str) -> Samples:
    """Encodes in one process and decodes in another, through pipes."""
    ffmpeg = ["ffmpeg", "-v", "error", "-threads", "1"]
    raw = ["-f", "f32le", "-ar", str(RATE), "-ac", "1"]
    data = samples.tobytes()
    for arguments in (
        [*raw, "-i", "-", *encoder.split(), "-f", container, "-"],
        ["-f", container, "-i", "-", *raw, "-"],
    ):
        data = subprocess.run(
            ffmpeg + arguments, input=data, stdout=subprocess.PIPE, check=True
        ).stdout
    return np.frombuffer(data, np.float32)


class CallTrain:
    """The preset call-train, from soxr, SciPy, audiomentations and ffmpeg.

    Opus runs at complexity 5 in the VoIP application, as in the preset. ffmpeg cannot drop
    packets before its decoder, so that part is left out.
    """

    def __init__(self, noise: Path, speech: Path) -> None:
        self.noise = recorded_noise(noise)
        self.speech = sorted(speech.iterdir())

    def __call__(self, samples: Samples, seed: int, channel: Channel | None = None) -> Samples:
        draw = random.Random(seed)
        factor = draw.choice([0.9, 1.0, 1.1])
        if factor != 1:
            samples = resample(samples, RATE * factor)
        if draw.random() < 0.1:
            samples = convolve(samples, room(draw.uniform(0.2, 0.7)))
        if draw.random() < 0.35:
            babble = draw.random() < 0.4
            samples = self._babble(samples, draw) if babble else self.noise(samples, RATE)
        channel = channel or draw.choices(_CHANNELS, [50, 20, 15, 15])[0]
        if channel == "g711":
            law = draw.choice(["mulaw", "alaw"])
            line = f"-af highpass=300,lowpass=3400 -ar 8000 -c:a pcm_{law}"
            return ffmpeg_round_trip(samples, line, "wav")
        if isinstance(channel, tuple):
            bitrate = round(draw.uniform(*channel) * 1000)
            opus = f"-c:a libopus -b:a {bitrate} -application voip -compression_level 5"
            return ffmpeg_round_trip(samples, opus, "ogg")
        return samples

    def _babble(self, samples: Samples, draw: random.Random) -> Samples:
        babble = np.zeros_like(samples)
        for file in draw.choices(self.speech, k=draw.randint(3, 6)):
            voice = np.resize(soundfile.read(file, dtype="float32")[0], len(samples))
            babble += voice / voice.std()
        gain = samples.std() / babble.std() / 10 ** (draw.uniform(5, 20) / 20)
        mixed: Samples = samples + gain * babble
        return mixed
