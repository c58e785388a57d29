"""Every tool on a tiny job, a usual one and ten times that, and beside its peer.

The command runs on all cores. The recognizer answers at once, so that the time is badline's.
"""

import json
import shlex
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeAlias

import badline
from benchmarks import tool_peers
from benchmarks.harness import (
    RATE,
    Bench,
    Cells,
    Samples,
    best_time,
    empty_folder,
    figure,
    one_core,
)
from benchmarks.suites.scoring import LATIN, transcripts
from benchmarks.tool_peers import ANSWER

CLIP_S = 4
RECORDINGS = 40
RECORDING_S = 600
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


def answer(audios: list[Samples]) -> list[str]:
    return [ANSWER] * len(audios)


Call: TypeAlias = Callable[[Path, Path], object]


@dataclass
class Tool:
    """`arguments` has {0} for the input, {1} for a new folder, and {2} for the recognizer."""

    arguments: str
    usual: int
    source: str
    call: Call
    peer_name: str = ""
    peer: Call | None = None


def audio_tools() -> Iterator[Tool]:
    line = badline.Graph("phone-line")
    yield Tool(
        "augment {0} -o {1} --recipe phone-line",
        500,
        "clips",
        partial(badline.augment, line),
        "soxr, SciPy, audioop",
        tool_peers.augment,
    )
    yield Tool(
        "dialogue {0} -o {1}",
        500,
        "clips",
        lambda i, o: badline.Dialogues(i).write(o),
        "Lhotse",
        tool_peers.dialogue,
    )
    yield Tool(
        "eval {0} -o {1} --conditions rt60-sweep --recognizer {2} --model-id fixed",
        500,
        "clips",
        lambda i, o: badline.evaluate(i, answer, "rt60-sweep", output=o),
        "SciPy, jiwer",
        lambda i, _: tool_peers.evaluate(i, [0.2, 0.4, 0.6, 0.8, 1, 1.2]),
    )
    yield Tool(
        "filter {0} -o {1}/kept.jsonl --recognizer {2}",
        500,
        "clips",
        lambda i, o: badline.filter_clips(i, o / "kept.jsonl", answer),
        "soundfile, jiwer",
        tool_peers.filter_clips,
    )
    yield Tool(
        "stats {0}",
        5000,
        "clips",
        lambda i, _: badline.corpus_stats(i),
        "soundfile",
        tool_peers.count_samples,
    )
    yield Tool(
        "segment {0} -o {1}/cut.jsonl",
        360,
        "seconds",
        lambda i, o: badline.segment_clips(i, o / "cut.jsonl"),
        "librosa",
        tool_peers.find_pauses,
    )
    yield Tool(
        "preview {0} -o {1}/page.html --recipe phone-line",
        12,
        "seconds",
        lambda i, _: badline.preview(line, badline.load(i)[0], RATE),
    )


def row_tools() -> Iterator[Tool]:
    def tool(arguments: str, call: Call, name: str = "", peer: Call | None = None) -> Tool:
        return Tool(arguments, 100_000, "rows", call, name, peer)

    yield tool("score {0} {0}", lambda i, _: badline.score_files(i, i), "jiwer", tool_peers.score)
    yield tool(
        "convert {0} -o {1}/all.jsonl",
        lambda i, o: badline.write_manifest(i, o / "all.jsonl"),
        "pandas",
        tool_peers.convert,
    )
    # The peer does not keep recordings whole either.
    split = partial(badline.split_clips, share_recordings=True)
    yield tool("split {0} -o {1} --share-recordings", split, "pandas", tool_peers.split)
    yield tool(
        "sample {0} -o {1}/some.jsonl --by domain --clips 9",
        lambda i, o: badline.sample_clips(i, o / "some.jsonl", by="domain", clips=9),
        "pandas",
        tool_peers.sample,
    )
    yield tool(
        "stats {0} --no-audio",
        lambda i, _: badline.corpus_stats(i, open_audio=False),
        "pandas",
        tool_peers.stats,
    )
    yield tool(
        "segment {0} -o {1}/cut.jsonl", lambda i, o: badline.segment_clips(i, o / "cut.jsonl")
    )


def tool_cells(bench: Bench, tool: Tool) -> Cells:
    output = bench.scratch / "out"
    recognizer = "command:" + shlex.join([sys.executable, "-c", RECOGNIZER])

    def source(size: int) -> Path:
        if tool.source == "seconds":
            return bench.clips(size) / "00000.wav"
        return write_corpus(bench, size, with_audio=tool.source == "clips")

    cells = {"Tool": f"`{tool.arguments.split()[0]}`", "Usual job": f"{tool.usual:,} {tool.source}"}
    for column, size in (("10", 10), ("Usual", tool.usual), ("Ten times", 10 * tool.usual)):
        words = [word.format(source(size), output, recognizer) for word in tool.arguments.split()]
        seconds, peak = bench.program(bench.command, *words, fresh=output)
        cells[column] = f"{figure(seconds * 1e3)} ms, {peak:.0f} MiB"

    def on_one_core(call: Call) -> float:
        with one_core():
            work = partial(call, source(tool.usual), output)
            return best_time(work, 0, 2, partial(empty_folder, output))

    ours = on_one_core(tool.call)
    ratio = f"{on_one_core(tool.peer) / ours:.1f}x {tool.peer_name}" if tool.peer else ""
    return {**cells, "Usual, from Python on one core": f"{figure(ours * 1e3)} ms", "Beside": ratio}


def run(bench: Bench) -> Iterator[Cells]:
    for tool in (*audio_tools(), *row_tools()):
        yield tool_cells(bench, tool)
