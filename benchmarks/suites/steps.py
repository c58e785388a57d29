"""Single steps in C++, on one core."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import audiomentations

from benchmarks import peers
from benchmarks.harness import RATE, Bench, Row, Samples, best_time

SECONDS = [0.3, 10, 360]


@dataclass
class Case:
    work: str
    steps: list[dict[str, object]]
    peer_name: str
    peer: Callable[[Samples], object]
    target: float | None
    rate: int = RATE


def cases(bench: Bench) -> Iterator[Case]:
    for factor in (0.9, 1.1):
        change = partial(peers.resample, from_rate=RATE * factor)
        yield Case(
            f"`speed` {factor}", [{"type": "speed", "factor": factor}], "soxr HQ", change, 2.5
        )
    for rate in (48000, 44100):
        convert = partial(peers.resample, from_rate=rate)
        yield Case(f"{rate / 1000:g} to 16 kHz", [], "soxr HQ", convert, 2, rate)
    yield Case("`g711`", [{"type": "g711"}], "soxr, SciPy, audioop", peers.phone_line, 3)
    yield Case(
        "`reverb` 0.5 s",
        [{"type": "reverb", "rt60_s": 0.5}],
        "SciPy `oaconvolve`",
        partial(peers.convolve, response=peers.room(0.5)),
        3,
    )
    generators = {
        "white": audiomentations.AddGaussianSNR(10, 10, p=1),
        "pink": audiomentations.AddColorNoise(10, 10, -3.01, -3.01, p=1),
    }
    for color, generator in generators.items():
        yield Case(
            f"`colored_noise` {color}",
            [{"type": "colored_noise", "color": color, "snr_db": 10}],
            "audiomentations",
            partial(generator, sample_rate=RATE),
            8,
        )
    recorded = partial(peers.recorded_noise(bench.noise), sample_rate=RATE)
    yield Case("`noise`", [{"type": "noise", "snr_db": 10}], "audiomentations", recorded, 3)


def run(bench: Bench) -> Iterator[Row]:
    for seconds in bench.seconds:
        for case in cases(bench):
            ours = bench.native(
                "graph",
                recipe={"steps": case.steps},
                clips=bench.clips(seconds, case.rate),
                noise=bench.noise,
            )["seconds"]
            peer = best_time(partial(case.peer, bench.speech(seconds, case.rate)))
            scale = 1e6 / seconds
            work = f"{case.work}, {seconds:g} s"
            yield Row(work, ours * scale, case.peer_name, peer * scale, case.target)
