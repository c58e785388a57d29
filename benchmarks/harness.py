"""What the suites share: speech to work on, timers, and the table."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

Samples = NDArray[np.float32]
RATE = 16000


@dataclass
class Row:
    """One comparison. Times are in `unit`, and `target` is the least `peer / ours` aimed for."""

    work: str
    ours: float
    peer_name: str
    peer: float
    target: float | None = None
    unit: str = "µs/s"


def over_floor(share: float) -> float:
    """The target that allows this share of time beyond the peer's."""
    return 1 / (1 + share)


def best_time(work: Callable[[], object], budget_s: float = 0.3, at_least: int = 3) -> float:
    """The seconds of the fastest of several calls."""
    times: list[float] = []
    while len(times) < at_least or sum(times) < budget_s:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


@dataclass
class Bench:
    build: Path
    scratch: Path
    seconds: list[float]

    @property
    def command(self) -> Path:
        return self.build / "bin" / "badline"

    @cached_property
    def _recordings(self) -> Samples:
        files = sorted(Path("/usr/share/pocketsphinx/test/data/librivox").glob("*.wav"))
        return np.concatenate([soundfile.read(file, dtype="float32")[0] for file in files])

    def speech(self, seconds: float, rate: int = RATE, variant: int = 0) -> Samples:
        """Real speech. Each variant starts elsewhere in it."""
        samples = np.resize(np.roll(self._recordings, -variant * 21001), round(seconds * RATE))
        converted: Samples = samples if rate == RATE else soxr.resample(samples, RATE, rate)
        return converted

    def clips(self, seconds: float, rate: int = RATE, count: int = 1, suffix: str = "wav") -> Path:
        """A folder of the first `count` variants, as 16-bit files."""
        folder = self.scratch / f"speech-{seconds}-{rate}-{count}-{suffix}"
        if not folder.exists():
            folder.mkdir()
            for i in range(count):
                soundfile.write(folder / f"{i:05}.{suffix}", self.speech(seconds, rate, i), rate)
        return folder

    @cached_property
    def noise(self) -> Path:
        """A folder of noise recordings. What they hold does not change the time."""
        folder = self.scratch / "noise"
        folder.mkdir()
        for i in range(4):
            soundfile.write(
                folder / f"{i}.wav", np.random.default_rng(i).normal(0, 0.1, 40 * RATE), RATE
            )
        return folder

    def native(self, name: str, **job: object) -> dict[str, float]:
        """Runs one benchmark of benchmarks/native on a job, and gives its counters."""
        result = subprocess.run(
            [
                self.build / "bin" / "badline_benchmarks",
                f"--benchmark_filter=^{name}$",
                "--benchmark_format=json",
                "--benchmark_min_time=0.2",
            ],
            env={**os.environ, "BADLINE_BENCHMARK_JOB": json.dumps(job, default=str)},
            stdout=subprocess.PIPE,
            check=True,
        )
        counters: dict[str, float] = json.loads(result.stdout)["benchmarks"][0]
        return counters


def print_table(title: str, rows: Iterable[Row]) -> None:
    print(f"\n## {title}\n\n| Work | badline | Peer | Its cost | Ratio | Target |")
    print("|---|--:|---|--:|--:|---|")
    for row in rows:
        ratio = row.peer / row.ours
        verdict = ""
        if row.target is not None:
            verdict = f"{row.target:.3g}x" + ("" if ratio >= row.target else ", missed")
        ours, peer = (f"{x:,.0f}" if x >= 100 else f"{x:.3g}" for x in (row.ours, row.peer))
        print(
            f"| {row.work} | {ours} {row.unit} | {row.peer_name} | {peer} | {ratio:.2f}x "
            f"| {verdict} |",
            flush=True,
        )
