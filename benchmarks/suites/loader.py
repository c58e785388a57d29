"""From FLAC files to padded batches with call-train, on two cores, beside a DataLoader.

Both sides give each clip the same channel, and run libopus in the VoIP application at complexity 5
and the same bit rate.
"""

import contextlib
import json
import select
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import psutil

import badline
from benchmarks.harness import Bench, Row
from benchmarks.loading import EPOCHS

SECONDS = [1, 10, 30]
CLIPS = 160
PEER = "DataLoader, 2 workers: audiomentations, soxr, ffmpeg"


def repeated_manifest(bench: Bench, folder: Path, rows: int) -> Path:
    """A large corpus, as far as badline can tell: it caches by id, and each row has its own."""
    files = sorted(folder.iterdir())
    manifest = bench.scratch / f"{folder.name}-{rows}.jsonl"
    lines = ({"audio_filepath": str(files[i % len(files)]), "id": str(i)} for i in range(rows))
    manifest.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return manifest


def drawn_channels(bench: Bench) -> Path:
    """Opus takes most of the time, so chance must not give one side more of it."""
    clips = bench.clips(1, count=CLIPS, suffix="flac")
    graph = badline.Graph("call-train", noise=bench.noise, speech=clips)
    loader = badline.Loader(clips, graph, batch_size=CLIPS, shuffle=False)
    channels = [
        (step["bitrate_kbps"],) * 2 if step["type"] == "opus" else step["type"]
        for _ in range(EPOCHS)
        for batch in loader
        for trace in batch["trace"]
        for step in trace
        if step["type"] in ("clean", "g711", "opus")
    ]
    path = bench.scratch / "channels.txt"
    path.write_text(repr(channels))
    return path


def tree_memory_mb(process: psutil.Process) -> float:
    """Proportional set size, which counts a page that forked workers share only once."""
    total = 0.0
    for member in (process, *process.children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            total += member.memory_full_info().pss / 1e6
    return total


def measure(kind: str, *paths: Path) -> tuple[float, float]:
    """The peak memory of a first epoch, and the mean seconds of the rest, left undisturbed."""
    command = [sys.executable, "-m", "benchmarks.loading", kind, *map(str, paths)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        process, peak_mb = psutil.Process(child.pid), 0.0
        assert child.stdout
        while not select.select([child.stdout], [], [], 0.05)[0]:
            peak_mb = max(peak_mb, tree_memory_mb(process))
        output = child.communicate()[0]
    return peak_mb, statistics.fmean(map(float, output.split()[1:]))


def run(bench: Bench) -> Iterator[Row]:
    for seconds in bench.seconds:
        clips = bench.clips(seconds, count=CLIPS, suffix="flac")
        paths = clips, bench.noise, repeated_manifest(bench, clips, 10_000), drawn_channels(bench)
        (ours_mb, ours), (torch_mb, _), (peer_mb, peer) = (
            measure(kind, *paths) for kind in ("numpy", "torch", "peer")
        )
        scale = 1e6 / (CLIPS * seconds)
        yield Row(f"`Loader`, {seconds:g} s", ours * scale, PEER, peer * scale, 5)
        yield Row(f"Its memory, {seconds:g} s", ours_mb, "the same", peer_mb, 2, "MB")
        yield Row(f"With PyTorch imported, {seconds:g} s", torch_mb, "the same", peer_mb, 2, "MB")
