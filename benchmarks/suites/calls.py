"""Opus and the call-train presets in C++, beside libopus alone and beside ffmpeg."""

from collections.abc import Iterator

from benchmarks import peers
from benchmarks.harness import Bench, Row, best_time, over_floor

CLIPS = 10
COPIES = 20
PEER_CLIPS = 60


def opus_rows(bench: Bench, seconds: float) -> Iterator[Row]:
    for kbps, complexity in ((8, 5), (24, 10)):
        step = {"type": "opus", "bitrate_kbps": kbps, "complexity": complexity}
        times = bench.native(
            "graph_and_bare_codecs", recipe={"steps": [step]}, clips=bench.clips(seconds, count=2)
        )
        ours, bare = (times[key] * 1e6 / (2 * seconds) for key in ("seconds", "bare_seconds"))
        work = f"`opus` {kbps} kbps, complexity {complexity}, {seconds:g} s"
        yield Row(work, ours, "bare libopus", bare, over_floor(0.03))


def call_train_rows(bench: Bench, seconds: float) -> Iterator[Row]:
    clips = bench.clips(seconds, count=CLIPS)
    job = {"clips": clips, "copies": COPIES, "noise": bench.noise, "speech": clips}
    scale = 1e6 / (CLIPS * COPIES * seconds)
    work = f"`call-train`, {seconds:g} s"

    times = bench.native("graph_and_bare_codecs", recipe="call-train", **job)
    ours = times["seconds"] * scale
    yield Row(work, ours, "its bare libopus time", times["bare_seconds"] * scale, over_floor(0.05))

    glue = peers.CallTrain(bench.noise, clips)
    audios = [bench.speech(seconds, variant=i % CLIPS) for i in range(PEER_CLIPS)]
    glue.noise(audios[0], 16000)  # Its first call loads libraries.
    peer = best_time(lambda: [glue(audio, i) for i, audio in enumerate(audios)], at_least=1)
    yield Row(work, ours, "ffmpeg for codecs", peer * 1e6 / (PEER_CLIPS * seconds), 8)

    fast = bench.native("graph", recipe="call-train-fast", **job)["seconds"] * scale
    yield Row(f"`call-train-fast`, {seconds:g} s", fast, "`call-train`", ours, 1.8)

    one, two = (
        bench.native("batch", recipe="call-train", threads=threads, **job)["seconds"] * scale
        for threads in (1, 2)
    )
    yield Row(f"{work}, two threads", two, "one thread", one, 1.9)


def run(bench: Bench) -> Iterator[Row]:
    for seconds in bench.seconds:
        yield from opus_rows(bench, seconds)
        yield from call_train_rows(bench, seconds)
