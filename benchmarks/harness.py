"""What the suites share: speech to work on, timers, and the table."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

Samples = NDArray[np.float32]
Cells = dict[str, str]
"""A row of a table, by its columns' names."""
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

    def cells(self) -> Cells:
        ratio = self.peer / self.ours
        verdict = ""
        if self.target is not None:
            verdict = f"{self.target:.3g}x" + ("" if ratio >= self.target else ", missed")
        return {
            "Work": self.work,
            "badline": f"{figure(self.ours)} {self.unit}",
            "Peer": self.peer_name,
            "Its cost": figure(self.peer),
            "Ratio": f"{ratio:.2f}x",
            "Target": verdict,
        }


def figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def over_floor(share: float) -> float:
    """The target that allows this share of time beyond the peer's."""
    return 1 / (1 + share)


def empty_folder(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder


@contextmanager
def one_core() -> Iterator[None]:
    """Keeps this thread to one core, with the threads and programs that it starts."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def best_time(
    work: Callable[[], object],
    budget_s: float = 0.3,
    at_least: int = 3,
    before: Callable[[], object] = lambda: None,
) -> float:
    """The seconds of the fastest of several calls. `before` precedes each, and is not timed."""
    times: list[float] = []
    while len(times) < at_least or sum(times) < budget_s:
        before()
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

    def program(
        self, *arguments: object, at_least: int = 2, fresh: Path | None = None
    ) -> tuple[float, float]:
        """A program's best time in seconds, and its peak memory in MiB.

        The folder `fresh` is emptied before each run.
        """
        report = self.scratch / "peak"
        command = ["time", "--format=%M", f"--output={report}", *map(str, arguments)]

        def once() -> None:
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

        seconds = best_time(once, at_least=at_least, before=lambda: fresh and empty_folder(fresh))
        return seconds, int(report.read_text()) / 1024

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


def print_table(title: str, rows: Iterable[Row | Cells]) -> None:
    print(f"\n## {title}")
    columns: list[str] = []
    for row in rows:
        cells = row.cells() if isinstance(row, Row) else row
        if list(cells) != columns:
            columns = list(cells)
            print(f"\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
        print(f"| {' | '.join(cells.values())} |", flush=True)
