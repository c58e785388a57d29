"""The steps of lines, networks and talkers in C++, each beside the fastest of its peers."""

import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeAlias

import audiomentations
import numpy as np
import pedalboard
import torch
from phonesim import PhoneCallPipeline, stages

from benchmarks import peers
from benchmarks.harness import RATE, Bench, Row, Samples, best_time

Peer: TypeAlias = Callable[[Samples], object]
TALKER_SECONDS = 12


def at_rate(effect: Any) -> Peer:
    return partial(effect, sample_rate=RATE)


def phonesim_stage(stage: Any) -> Peer:
    return partial(PhoneCallPipeline([stage], RATE), seed=1)


def sox(*effect: str) -> Peer:
    raw = ["-t", "f32", "-r", str(RATE), "-c", "1", "-"]
    return lambda samples: subprocess.run(
        ["sox", "-V0", *raw, *raw, *effect],
        input=samples.tobytes(),
        capture_output=True,
        check=True,
    )


def mix_at_10_db(samples: Samples, sound: Samples, start: int = 0) -> Samples:
    mixed = samples.copy()
    gain = np.sqrt(samples @ samples / len(samples) / (sound @ sound / len(sound)) / 10)
    mixed[start : start + len(sound)] += gain * sound
    return mixed


def tones(frequencies_hz: Any, size: int) -> Samples:
    turns = np.arange(size, dtype=np.float32)[:, None] * np.float32(frequencies_hz) / RATE
    sound: Samples = np.sin(2 * np.pi * turns).sum(axis=1)
    return sound


def numpy_hum(samples: Samples) -> Samples:
    return mix_at_10_db(samples, np.resize(tones(50 * np.arange(1, 11), RATE // 50), len(samples)))


def numpy_dtmf(samples: Samples) -> Samples:
    keys = [np.pad(tones([697, high], 1600), (0, 1600)) for high in (1209, 1336, 1477)]
    return mix_at_10_db(samples, np.concatenate(keys)[: len(samples)])


def cases(bench: Bench) -> Iterator[tuple[dict[str, object], dict[str, Peer]]]:
    bands = [pedalboard.PeakFilter(250 * 2**i, 3) for i in range(5)]
    events = audiomentations.AddShortNoises(bench.noise, p=1)
    talker = bench.speech(max(bench.seconds), variant=3)
    yield {"type": "clean"}, {"a NumPy copy": np.copy}
    yield (
        {"type": "agc"},
        {"pedalboard `Compressor`": at_rate(pedalboard.Compressor(-40, 20, 20, 400))},
    )
    yield (
        {"type": "clock_drift", "ppm": 50},
        {"soxr HQ": partial(peers.resample, from_rate=RATE * 1.00005)},
    )
    yield {"type": "dtmf", "snr_db": 10}, {"NumPy": numpy_dtmf}
    yield (
        {"type": "echo", "delay_ms": 100, "gain_db": -10},
        {"pedalboard": at_rate(pedalboard.Delay(0.1, 0, 0.25))},
    )
    yield (
        {"type": "equalizer"},
        {
            "audiomentations": at_rate(audiomentations.SevenBandParametricEQ(p=1)),
            "pedalboard": at_rate(pedalboard.Pedalboard(bands)),
        },
    )
    yield {"type": "hum", "snr_db": 10}, {"NumPy": numpy_hum}
    yield (
        {"type": "jitter", "mean_ms": 15},
        {"phonesim": phonesim_stage(stages.JitterBufferStage(late_rate=0.025))},
    )
    yield {"type": "noise_events", "snr_db": 10}, {"audiomentations": at_rate(events)}
    talkers = peers.recorded_noise(bench.clips(TALKER_SECONDS, count=4))
    yield {"type": "overlap", "snr_db": 10}, {"audiomentations": at_rate(talkers)}
    yield (
        {"type": "overlap", "snr_db": 10},
        {"NumPy, from memory": lambda x: mix_at_10_db(x, talker[: len(x) * 3 // 10])},
    )
    yield (
        {"type": "pad", "before_s": 0.5, "after_s": 0.5},
        {"NumPy": partial(np.pad, pad_width=RATE // 2)},
    )
    yield (
        {"type": "pitch", "semitones": 2},
        {
            "audiomentations": at_rate(audiomentations.PitchShift(2, 2, p=1)),
            "SoX": sox("pitch", "200", "40", "15", "8"),
        },
    )
    shift = audiomentations.Shift(0.1, 0.1, "seconds", rollover=False, fade_duration=0, p=1)
    yield {"type": "shift", "shift_ms": 100}, {"audiomentations": at_rate(shift)}
    stretch = audiomentations.TimeStretch(1.1, 1.1, leave_length_unchanged=False, p=1)
    yield (
        {"type": "tempo", "factor": 1.1},
        {"audiomentations": at_rate(stretch), "SoX": sox("tempo", "1.1", "40", "15", "8")},
    )


def run(bench: Bench) -> Iterator[Row]:
    torch.set_num_threads(1)
    for seconds in bench.seconds:
        audio = bench.speech(seconds)
        for step, rivals in cases(bench):
            ours = bench.native(
                "graph",
                recipe={"steps": [step]},
                clips=bench.clips(seconds),
                noise=bench.noise,
                speech=bench.clips(TALKER_SECONDS, count=4),
            )["seconds"]
            peer, name = min(
                (best_time(partial(rival, audio), 0.1), name) for name, rival in rivals.items()
            )
            scale = 1e6 / seconds
            target = None if step["type"] == "clean" else 2
            yield Row(f"`{step['type']}`, {seconds:g} s", ours * scale, name, peer * scale, target)
