"""`profile` beside librosa computing like marks, and `fit` on one hour and on a thousand."""

import time
from collections.abc import Iterator
from pathlib import Path

import librosa
import numpy as np
import soundfile

import badline
from benchmarks.harness import Bench, Cells, Row, best_time, one_core

SECONDS = [10, 300]


def librosa_marks(file: Path) -> list[float]:
    """Hold silence out; then level, spectrum, edges, pauses, clipping, dropouts and hum."""
    samples, rate = soundfile.read(file, dtype="float32")
    talk = librosa.effects.remix(
        samples, librosa.effects.split(samples, top_db=30, hop_length=160), align_zeros=False
    )
    spectra = np.abs(librosa.stft(talk, n_fft=256, hop_length=160)) ** 2
    power = spectra.sum(axis=0)
    is_pause = power <= 1.4 * np.percentile(power, 5)
    speech, pause = (spectra[:, some].mean(axis=1) for some in (~is_pause, is_pause))
    blocks = librosa.feature.rms(y=talk, frame_length=16, hop_length=16)[0]
    tones = np.abs(librosa.stft(talk, n_fft=rate, hop_length=rate)[:500]).mean(axis=1)
    return [
        *np.percentile(librosa.power_to_db(power), [5, 50, 95]),
        *librosa.power_to_db(np.concatenate([speech, pause])),
        *np.median(librosa.feature.spectral_rolloff(S=spectra, sr=rate, roll_percent=0.99), axis=1),
        *np.percentile(spectra, 10, axis=1),
        np.mean(np.abs(talk) > 0.99 * np.abs(talk).max()),
        np.mean(blocks[4:] * 80 < blocks[:-4]),
        tones[60::60].sum() / tones.sum(),
    ]


def profile_rows(bench: Bench, seconds: float) -> Iterator[Row]:
    count = max(1, round(600 / seconds))
    folder = bench.clips(seconds, 8000, count)
    with one_core():
        ours = best_time(lambda: badline.profile(folder, threads=1))
        peer = best_time(lambda: [librosa_marks(file) for file in folder.iterdir()])
    scale = 1e6 / (count * seconds)
    work = f"`profile`, 8 kHz WAV, {seconds:g} s"
    yield Row(work, ours * scale, "librosa", peer * scale, 5)
    yield Row(work, ours * scale, "real time", 1e6, 2000)


def fit_rows(bench: Bench) -> Iterator[Cells]:
    """Calls of five minutes, of three kinds. Each is a link to one of twelve files."""
    lines = [
        [{"type": "denoise"}, {"type": "gate"}, {"type": "g711"}],
        [{"type": "colored_noise", "snr_db": 10}, {"type": "g711"}],
        [{"type": "band_pass", "high_hz": 2400}, {"type": "g711", "loss": {"rate": 0.03}}],
    ]
    for i in range(12):
        graph = badline.Graph({"sample_rate": 8000, "steps": lines[i % 3]})
        call = graph(bench.speech(300, 8000, i), 8000, id=i)
        badline.save(bench.scratch / f"call-{i}.wav", call.audio, 8000)
    speech = bench.clips(12, count=200)
    for hours in (1, 1000):
        calls = bench.scratch / f"calls-{hours}"
        calls.mkdir()
        for i in range(12 * hours):
            (calls / f"{i}.wav").hardlink_to(bench.scratch / f"call-{i % 12}.wav")
        start = time.perf_counter()
        report = badline.fit(calls, speech=speech, threads=2).report
        seconds = time.perf_counter() - start
        yield {
            "Work": f"`fit` on two cores, {hours:,} h of calls",
            "Kinds": str(report["kinds"]),
            "Time": f"{seconds:.0f} s",
            "Target": "60 s" + ("" if seconds <= 60 else ", missed"),
        }


def run(bench: Bench) -> Iterator[Row | Cells]:
    for seconds in bench.seconds:
        yield from profile_rows(bench, seconds)
    yield from fit_rows(bench)
