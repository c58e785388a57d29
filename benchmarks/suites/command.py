"""`badline augment` from start to exit on one thread, for jobs from tiny to ten times the usual."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import soundfile

from benchmarks import peers
from benchmarks.harness import RATE, Bench, Row, best_time, empty_folder


def one_file_rows(bench: Bench) -> Iterator[Row]:
    output, coded = bench.scratch / "out.wav", bench.scratch / "coded.wav"
    for seconds, name in ((0.3, "0.3 s"), (360, "6 min"), (3600, "1 h")):
        file = next(bench.clips(seconds).iterdir())
        ours, peak = bench.program(
            bench.command, "augment", file, "-o", output, "--recipe=phone-line"
        )
        there, _ = bench.program(
            "sox", file, "-e", "mu-law", coded, "rate", 8000, "sinc", "300-3400"
        )
        back, _ = bench.program("sox", coded, "-e", "signed", output, "rate", RATE)
        work = f"`phone-line` on a file of {name}: {peak:.0f} MiB"
        yield Row(work, ours * 1e3, "SoX, there and back", (there + back) * 1e3, 2, "ms")


def glue(folder: Path, output: Path) -> None:
    for file in folder.iterdir():
        samples = soundfile.read(file, dtype="float32")[0]
        soundfile.write(output / file.name, peers.phone_line(samples), RATE)


def many_files_rows(bench: Bench) -> Iterator[Row]:
    output = bench.scratch / "out"
    for count in (10, 300, 3000):
        folder = bench.clips(3, count=count)
        options = ("--recipe=phone-line", "--threads=1")
        ours, peak = bench.program(
            bench.command, "augment", folder, "-o", output, *options, fresh=output
        )
        peer = best_time(partial(glue, folder, output), 0.3, 2, partial(empty_folder, output))
        work = f"`phone-line` on {count:,} files of 3 s: {peak:.0f} MiB"
        yield Row(work, ours * 1e3, "Python glue, already started", peer * 1e3, 2, "ms")


def python_start_rows(bench: Bench) -> Iterator[Row]:
    def started(code: str, *arguments: object) -> float:
        # Byte code is cached, as it is once a package is installed.
        cached = ("env", "PYTHONDONTWRITEBYTECODE=", f"PYTHONPYCACHEPREFIX={bench.scratch}/pyc")
        return bench.program(*cached, sys.executable, "-c", code, *arguments, at_least=4)[0] * 1e3

    yield Row(
        "`import badline`",
        started("import badline"),
        "pedalboard",
        started("import pedalboard"),
        2,
        "ms",
    )
    job = ("augment", bench.clips(0.3), "-o", bench.scratch / "tiny", "--recipe=phone-line")
    launch = "import sys; sys.path.append('python_bindings_stub'); import _badline_command as c"
    own = bench.program(bench.command, *job)[0] * 1e3
    yield Row(
        "The command as pip installs it",
        started(f"{launch}; sys.exit(c.main())", *job),
        "the program",
        own,
        None,
        "ms",
    )


def run(bench: Bench) -> Iterator[Row]:
    yield from one_file_rows(bench)
    yield from many_files_rows(bench)
    yield from python_start_rows(bench)
