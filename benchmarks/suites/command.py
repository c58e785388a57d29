"""`badline augment` from start to exit on one thread, for jobs from tiny to ten times the usual."""

import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import soundfile

from benchmarks import peers
from benchmarks.harness import RATE, Bench, Row, best_time


def timed(bench: Bench, *arguments: object) -> tuple[float, float]:
    """A program's best time in seconds, and its peak memory in MiB."""
    report = bench.scratch / "peak"
    command = ["time", "--format=%M", f"--output={report}", *map(str, arguments)]

    def once() -> None:
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    return best_time(once, at_least=2), int(report.read_text()) / 1024


def one_file_rows(bench: Bench) -> Iterator[Row]:
    output, coded = bench.scratch / "out.wav", bench.scratch / "coded.wav"
    for seconds, name in ((0.3, "0.3 s"), (360, "6 min"), (3600, "1 h")):
        file = next(bench.clips(seconds).iterdir())
        ours, peak = timed(
            bench, bench.command, "augment", file, "-o", output, "--recipe=phone-line"
        )
        there, _ = timed(
            bench, "sox", file, "-e", "mu-law", coded, "rate", 8000, "sinc", "300-3400"
        )
        back, _ = timed(bench, "sox", coded, "-e", "signed", output, "rate", RATE)
        work = f"`phone-line` on a file of {name}: {peak:.0f} MiB"
        yield Row(work, ours * 1e3, "SoX, there and back", (there + back) * 1e3, 2, "ms")


def glue(folder: Path, output: Path) -> None:
    output.mkdir(exist_ok=True)
    for file in folder.iterdir():
        samples = soundfile.read(file, dtype="float32")[0]
        soundfile.write(output / file.name, peers.phone_line(samples), RATE)


def many_files_rows(bench: Bench) -> Iterator[Row]:
    output = bench.scratch / "out"
    for count in (10, 300, 3000):
        folder = bench.clips(3, count=count)
        options = ("--recipe=phone-line", "--threads=1")
        ours, peak = timed(bench, bench.command, "augment", folder, "-o", output, *options)
        shutil.rmtree(output)
        peer = best_time(partial(glue, folder, output), at_least=2)
        shutil.rmtree(output)
        work = f"`phone-line` on {count:,} files of 3 s: {peak:.0f} MiB"
        yield Row(work, ours * 1e3, "Python glue, already started", peer * 1e3, 2, "ms")


def run(bench: Bench) -> Iterator[Row]:
    yield from one_file_rows(bench)
    yield from many_files_rows(bench)
