"""The native loader's memory over 100,000 clips of 1 s, with call-train."""

import multiprocessing
from collections.abc import Iterator
from pathlib import Path

import psutil

import badline
from benchmarks.harness import Bench, Row, over_floor
from benchmarks.suites.loader import CLIPS, repeated_manifest

ROWS = 100_000
BATCH_SIZE = 20
# By then the banks' caches are full.
SETTLED = 10_000


def memory_after_each_batch(manifest: Path, noise: Path) -> list[float]:
    graph = badline.Graph("call-train", noise=noise, speech=manifest)
    process = psutil.Process()
    return [
        process.memory_info().rss / 1e6
        for _ in badline.Loader(manifest, graph, batch_size=BATCH_SIZE, threads=2)
    ]


def run(bench: Bench) -> Iterator[Row]:
    manifest = repeated_manifest(bench, bench.clips(1, count=CLIPS, suffix="flac"), ROWS)
    # In a new process, because what other suites leave in this one would hide any growth.
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        sizes_mb = pool.apply(memory_after_each_batch, (manifest, bench.noise))
    early_mb = max(sizes_mb[: SETTLED // BATCH_SIZE])
    work, early = f"Peak over {ROWS:,} clips", f"over the first {SETTLED:,}"
    yield Row(work, max(sizes_mb), early, early_mb, over_floor(0.05), "MB")
