"""Calls from Python on one core: beside the peers from PyPI, and beside the same work in C++."""

import ctypes
import json
from collections.abc import Iterator
from functools import partial

import lhotse.augmentation
import pedalboard
import phonesim.core
import phonesim.stages
import torch
import torchaudio

import badline
from benchmarks import peers
from benchmarks.harness import RATE, Bench, Row, Samples, best_time
from benchmarks.suites.steps import Case, cases

SECONDS = [1, 10, 30]
MOST_OVERHEAD_US = 10


def through_phonesim(stages: list[object], samples: Samples) -> object:
    context = phonesim.core.SimContext(RATE, randomize=False)
    return phonesim.core.Pipeline(stages)(torch.from_numpy(samples)[None, None], context)


def codec_cases() -> Iterator[Case]:
    g711: list[dict[str, object]] = [{"type": "g711"}]
    narrowband = lhotse.augmentation.Narrowband("mulaw", RATE, restore_orig_sr=True)
    name = "Lhotse `Narrowband`: smooth mu-law curve, no band filter"
    yield Case("`g711`", g711, name, lambda samples: narrowband(samples[None], RATE), 2)
    stages = phonesim.stages
    line = [
        stages.ResampleStage(RATE, 8000),
        stages.BandlimitStage(300, 3400),
        stages.CodecStage("g711_ulaw"),
        stages.ResampleStage(8000, RATE),
    ]
    name = "phonesim: G.711, 300 to 3400 Hz"
    yield Case("`g711`", g711, name, partial(through_phonesim, line), 2)

    opus = [stages.CodecStage("opus", "libopus", "24k", fec=False)]
    name = "phonesim: libopus, 24 kbps, VoIP, complexity 10"
    for complexity, target in ((10, 1 / 1.05), (5, 1)):
        step = {"type": "opus", "bitrate_kbps": 24, "complexity": complexity}
        work = f"`opus` 24 kbps, complexity {complexity}"
        yield Case(work, [step], name, partial(through_phonesim, opus), target)

    name = "pedalboard: GSM 06.10, its default resampler"
    gsm = partial(pedalboard.GSMFullRateCompressor(), sample_rate=RATE)
    yield Case("`gsm`", [{"type": "gsm"}], name, gsm, 2)


def other_cases() -> Iterator[Case]:
    speed: list[dict[str, object]] = [{"type": "speed", "factor": 0.9}]
    theirs = lhotse.augmentation.Speed(0.9)
    yield Case("`speed` 0.9", speed, "Lhotse, which aliases", lambda x: theirs(x[None], RATE), None)
    # These settings keep aliases about as far down as badline's 80 dB.
    sharp = torchaudio.transforms.Resample(
        14400, RATE, "sinc_interp_kaiser", lowpass_filter_width=50, rolloff=0.95, beta=7.86
    )
    name = "torchaudio, equal filter"
    yield Case("`speed` 0.9", speed, name, lambda samples: sharp(torch.from_numpy(samples)), 2)
    room = torch.from_numpy(peers.room(0.5))
    yield Case(
        "`reverb` 0.5 s",
        [{"type": "reverb", "rt60_s": 0.5}],
        "torchaudio `fftconvolve`",
        lambda samples: torchaudio.functional.fftconvolve(torch.from_numpy(samples), room),
        2,
    )


def overhead_row(bench: Bench, seconds: float) -> Row:
    recipe = {"steps": [{"type": "gain", "gain_db": {"min": -6, "max": 0}}]}
    graph, audio = badline.Graph(recipe), bench.speech(seconds)
    time_call = ctypes.CDLL(str(bench.build / "libbadline_timed_call.so")).badline_time_call
    time_call.argtypes = ctypes.c_char_p, ctypes.c_void_p, ctypes.c_size_t
    time_call.restype = ctypes.c_double
    bare = time_call(json.dumps(recipe).encode(), audio.ctypes.data, len(audio)) * 1e6
    ours = best_time(lambda: graph(audio, RATE, id="0", epoch=0)) * 1e6
    work = f"A call of `gain`, {seconds:g} s: {ours - bare:+.1f} µs"
    return Row(work, ours, "the call in C++", bare, bare / (bare + MOST_OVERHEAD_US), "µs")


def run(bench: Bench) -> Iterator[Row]:
    torch.set_num_threads(1)
    for seconds in bench.seconds:
        yield overhead_row(bench, seconds)
        for case in (*cases(bench), *other_cases(), *codec_cases()):
            graph = badline.Graph({"steps": case.steps}, noise=bench.noise)
            audio = bench.speech(seconds, case.rate)
            ours, peer = (
                best_time(work, budget_s=0.1) * 1e6 / seconds
                for work in (partial(graph, audio, case.rate, id="0"), partial(case.peer, audio))
            )
            yield Row(f"{case.work}, {seconds:g} s", ours, case.peer_name, peer, case.target)
