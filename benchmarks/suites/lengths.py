"""Every step through C++, Python and the command, on clips from 0.3 s to an hour.

Each step has the settings of its example in the manual. A cost that rises with the length, or from
one interface to the next, is a fault. The command's includes starting, reading and writing.
"""

from collections.abc import Iterator
from functools import partial

import badline
from benchmarks.harness import RATE, Bench, Cells, best_time, figure
from scripts.step_reference import example

LENGTHS = {"0.3 s": 0.3, "10 s": 10, "6 min": 360}
HOUR = 3600


def step_cells(bench: Bench, step: str) -> Cells:
    recipe = bench.scratch / "step.yaml"
    recipe.write_text(f"steps: [{example(step)}]")
    noise, speech = bench.noise, bench.clips(12, count=4)
    graph = badline.Graph(recipe, noise=noise, speech=speech)
    cells = {"Step, µs/s": f"`{step}`"}
    for name, seconds in LENGTHS.items():
        clips = bench.clips(seconds)
        native = bench.native("graph", recipe=recipe, clips=clips, noise=noise, speech=speech)
        python = best_time(partial(graph, bench.speech(seconds), RATE, id="0"), 0.1, at_least=2)
        cells[f"C++, {name}"] = figure(native["seconds"] * 1e6 / seconds)
        cells[f"Python, {name}"] = figure(python * 1e6 / seconds)
    options = (f"--recipe={recipe}", f"--noise={noise}", f"--speech={speech}")
    for name, seconds in (("6 min", 360), ("1 h", HOUR)):
        files = (bench.clips(seconds) / "00000.wav", "-o", bench.scratch / "out.wav")
        taken, peak = bench.program(bench.command, "augment", *files, *options, at_least=1)
        cells[f"Command, {name}"] = figure(taken * 1e6 / seconds)
        cells[f"MiB, {name}"] = f"{peak:.0f}"
    return cells


def run(bench: Bench) -> Iterator[Cells]:
    for step in badline.step_types():
        yield step_cells(bench, step)
