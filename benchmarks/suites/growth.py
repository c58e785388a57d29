"""Every tool through the command and Python, on a tiny job, a usual one and ten times that.

Both run on all cores. The recognizer answers at once, so the time is all badline's.
"""

import json
import shlex
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import badline
from benchmarks.harness import RATE, Bench, Cells, best_time, empty_folder, figure
from benchmarks.suites.scoring import LATIN, transcripts

CLIP_S = 4
RECORDINGS = 40
RECORDING_S = 600
ANSWER = "the same few words"
RECOGNIZER = f"""
import json, sys
for line in sys.stdin:
    print(json.dumps({{"id": json.loads(line)["id"], "text": "{ANSWER}"}}), flush=True)
"""


def write_corpus(bench: Bench, clips: int, with_audio: bool = True) -> Path:
    """Distinct stretches of long recordings, with speakers, references and hypotheses."""
    manifest = bench.scratch / f"corpus-{clips}-{with_audio}.jsonl"
    if manifest.exists():
        return manifest
    folder = bench.clips(RECORDING_S, count=RECORDINGS) if with_audio else Path("/absent")
    recordings = RECORDINGS if with_audio else clips // 100 + 1
    step_s = min(CLIP_S, (RECORDING_S - CLIP_S) * recordings / clips)
    with manifest.open("w") as file:
        for i, (said, heard) in enumerate(zip(*transcripts(clips, 12, 0.2, LATIN), strict=True)):
            row = {
                "id": f"clip-{i}",
                "audio_filepath": f"{folder}/{i % recordings:05}.wav",
                "offset": round(i // recordings * step_s, 3),
                "duration": CLIP_S,
                "speaker": f"speaker-{i * 7 % (clips // 50 + 5)}",
                "domain": f"domain-{i % 3}",
            }
            print(json.dumps({**row, "text": said, "pred_text": heard}), file=file)
    return manifest


def answer(audios: list[object]) -> list[str]:
    return [ANSWER] * len(audios)


@dataclass
class Tool:
    """`arguments` has {0} for the input, {1} for a new folder, and {2} for the recognizer."""

    arguments: str
    call: Callable[[Path, Path], object]
    usual: int
    source: str = "clips"


def tools() -> Iterator[Tool]:
    line = badline.Graph("phone-line")
    yield Tool(
        "augment {0} -o {1} --recipe phone-line", lambda i, o: badline.augment(line, i, o), 500
    )
    yield Tool("dialogue {0} -o {1}", lambda i, o: badline.Dialogues(i).write(o), 500)
    yield Tool(
        "eval {0} -o {1} --conditions rt60-sweep --recognizer {2} --model-id fixed",
        lambda i, o: badline.evaluate(i, answer, "rt60-sweep", output=o),
        500,
    )
    yield Tool(
        "filter {0} -o {1}/kept.jsonl --recognizer {2}",
        lambda i, o: badline.filter_clips(i, o / "kept.jsonl", answer),
        500,
    )
    yield Tool("stats {0}", lambda i, _: badline.corpus_stats(i), 5000)
    yield Tool(
        "score {0} {0} --by domain",
        lambda i, _: badline.score_files(i, i, by="domain"),
        100_000,
        "rows",
    )
    for arguments, call in (
        ("convert {0} -o {1}/all.jsonl", lambda i, o: badline.write_manifest(i, o / "all.jsonl")),
        ("split {0} -o {1}", badline.split_clips),
        (
            "sample {0} -o {1}/some.jsonl --by domain --clips 9",
            lambda i, o: badline.sample_clips(i, o / "some.jsonl", by="domain", clips=9),
        ),
        ("segment {0} -o {1}/cut.jsonl", lambda i, o: badline.segment_clips(i, o / "cut.jsonl")),
        ("stats {0} --no-audio", lambda i, _: badline.corpus_stats(i, open_audio=False)),
    ):
        yield Tool(arguments, call, 100_000, "rows")
    yield Tool(
        "segment {0} -o {1}/cut.jsonl",
        lambda i, o: badline.segment_clips(i, o / "cut.jsonl"),
        360,
        "seconds",
    )
    yield Tool(
        "preview {0} -o {1}/page.html --recipe phone-line",
        lambda i, _: badline.preview(line, badline.load(i)[0], RATE),
        12,
        "seconds",
    )


def tool_cells(bench: Bench, tool: Tool) -> Cells:
    output = bench.scratch / "out"
    recognizer = "command:" + shlex.join([sys.executable, "-c", RECOGNIZER])
    cells = {"Tool": f"`{tool.arguments.split()[0]}`", "Usual job": f"{tool.usual:,} {tool.source}"}
    for column, size in (("10", 10), ("Usual", tool.usual), ("Ten times", 10 * tool.usual)):
        if tool.source == "seconds":
            source = bench.clips(size) / "00000.wav"
        else:
            source = write_corpus(bench, size, with_audio=tool.source == "clips")
        words = [word.format(source, output, recognizer) for word in tool.arguments.split()]
        seconds, peak = bench.program(bench.command, *words, fresh=output)
        cells[column] = f"{figure(seconds * 1e3)} ms, {peak:.0f} MiB"
    seconds = best_time(partial(tool.call, source, output), 0, 2, partial(empty_folder, output))
    return {**cells, "Ten times, from Python": f"{figure(seconds * 1e3)} ms"}


def run(bench: Bench) -> Iterator[Cells]:
    for tool in tools():
        yield tool_cells(bench, tool)
