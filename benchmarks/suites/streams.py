"""Live calls in frames of 20 ms, on one core: from C++, from Python and through a pipe."""

import json
import statistics
import subprocess
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pedalboard

import badline
from benchmarks.harness import RATE, Bench, Cells, Row, best_time, figure, one_core, over_floor
from benchmarks.suites.devices import handset_response

FRAME = RATE // 50
CLIPS = 10
PRESETS = ["phone-line", "voip", "call-center", "mobile-2g", "mobile-hd", "voip-to-mobile"]
PRESETS += ["speakerphone", "bluetooth", "car", "meeting-app", "voice-note"]
HOURS = 3
MAX_MIB = 64


def result(work: str, reached: str, target: str, is_met: bool) -> Cells:
    return {"Work": work, "Result": reached, "Target": target + ("" if is_met else ", missed")}


def capacity_rows(bench: Bench) -> Iterator[Cells]:
    """As many streams as the target names are open, and take a frame each in turn."""

    def row(language: str, count: int, seconds: float) -> Cells:
        work = f"`phone-line` calls in real time from {language}"
        return result(work, figure(count / seconds), f"{count:,}", seconds <= 1)

    clips = bench.clips(1, count=CLIPS)
    times = bench.native("streams", recipe="phone-line", clips=clips, copies=4000 // CLIPS)
    yield row("C++", 4000, times["seconds"])

    graph = badline.Graph("phone-line")
    voices = [list(bench.speech(1, variant=i).reshape(-1, FRAME)) for i in range(CLIPS)]
    calls = [(graph.stream(RATE, id=i), voices[i % CLIPS]) for i in range(1500)]

    def one_second() -> None:
        for tick in range(RATE // FRAME):
            for stream, frames in calls:
                stream.process(frames[tick])

    yield row("Python", len(calls), best_time(one_second))


def memory_rows(bench: Bench) -> Iterator[Cells]:
    noisy = bench.scratch / "noisy-line.yaml"
    noisy.write_text(json.dumps({"steps": [{"type": "noise", "snr_db": 15}, {"type": "g711"}]}))
    minute = badline.to_int16(bench.speech(60)).tobytes()
    report = bench.scratch / "peak"
    timed = ["time", "--format=%M", f"--output={report}", bench.command, "stream"]
    for name, recipe in (
        ("`phone-line`", ["phone-line"]),
        ("`noise` and `g711`", [noisy, "--noise", bench.noise]),
    ):
        command = [*timed, "--rate", RATE, "--id", "call", "--recipe", *recipe]
        quiet = subprocess.DEVNULL
        with subprocess.Popen(
            list(map(str, command)), stdin=subprocess.PIPE, stdout=quiet, stderr=quiet
        ) as process:
            assert process.stdin
            for _ in range(60 * HOURS):
                process.stdin.write(minute)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        mib = int(report.read_text()) / 1024
        work = f"Peak memory of {HOURS} hours through `badline stream`, {name}"
        yield result(work, f"{figure(mib)} MiB", f"under {MAX_MIB}", mib < MAX_MIB)


def opus_rows(bench: Bench) -> Iterator[Row]:
    for kbps, complexity in ((8, 5), (24, 10)):
        recipe = {"steps": [{"type": "opus", "bitrate_kbps": kbps, "complexity": complexity}]}
        times = bench.native("streams", recipe=recipe, clips=bench.clips(10), bare=True)
        ours, bare = (times[key] * 1e6 / 10 for key in ("seconds", "bare_seconds"))
        work = f"`opus` {kbps} kbps, complexity {complexity}, from C++"
        yield Row(work, ours, "bare libopus", bare, over_floor(0.1))


def shared_steps() -> list[tuple[dict[str, Any], Any]]:
    bands = [pedalboard.PeakFilter(250 * 2**i, 3) for i in range(5)]
    edges = [pedalboard.HighpassFilter(300), pedalboard.LowpassFilter(3400)]
    click = np.zeros(RATE // 2, np.float32)
    click[0] = 0.5
    room = badline.apply({"type": "reverb", "rt60_s": 0.5}, click, RATE).audio
    return [
        ({"type": "gain", "gain_db": -6}, pedalboard.Gain(-6)),
        ({"type": "clip", "threshold_db": -12}, pedalboard.Clipping(-12)),
        ({"type": "echo", "delay_ms": 100, "gain_db": -10}, pedalboard.Delay(0.1, 0, 0.25)),
        ({"type": "agc"}, pedalboard.Compressor(-40, 20, 20, 400)),
        ({"type": "gate"}, pedalboard.NoiseGate(-45, 10, 5, 40)),
        ({"type": "band_pass", "low_hz": 300, "high_hz": 3400}, pedalboard.Pedalboard(edges)),
        ({"type": "equalizer"}, pedalboard.Pedalboard(bands)),
        ({"type": "handset"}, pedalboard.Convolution(handset_response(), sample_rate=RATE)),
        ({"type": "reverb", "rt60_s": 0.5}, pedalboard.Convolution(room, sample_rate=RATE)),
        ({"type": "reverb", "rt60_s": 0.5}, pedalboard.Reverb()),
        ({"type": "pitch", "semitones": 2}, pedalboard.PitchShift(2)),
        ({"type": "gsm"}, pedalboard.GSMFullRateCompressor()),
        ({"type": "mp3"}, pedalboard.MP3Compressor()),
    ]


def pedalboard_rows(bench: Bench) -> Iterator[Row]:
    frames = list(bench.speech(5).reshape(-1, FRAME))

    def ours(stream: badline.Stream) -> int:
        return sum([len(stream.process(frame)) for frame in frames])

    def theirs(plugin: Any) -> int:
        return sum([len(plugin.process(frame, RATE, FRAME, reset=False)) for frame in frames])

    for step, plugin in shared_steps():
        stream = badline.Graph([step]).stream(RATE, id="call")
        works = partial(ours, stream), partial(theirs, plugin)
        our_cost, their_cost = (best_time(work) * 1e6 / 5 for work in works)
        parts = plugin if isinstance(plugin, pedalboard.Pedalboard) else [plugin]
        name = " and ".join(dict.fromkeys(f"`{type(part).__name__}`" for part in parts))
        # Some of its plugins do their work frame by frame, but give next to nothing.
        heard = np.concatenate([plugin.process(each, RATE, FRAME, reset=False) for each in frames])
        if heard.std() < np.std(frames) / 100:
            name += ", whose output is near silence"
        yield Row(f"`{step['type']}`, from Python", our_cost, f"pedalboard {name}", their_cost, 2)


def preset_rows(bench: Bench) -> Iterator[Cells]:
    """Means over 20 calls of 2 s from C++, with a noise bank for the presets that take one."""
    clips = bench.clips(2, count=CLIPS)
    for preset in PRESETS:
        banks: dict[str, Any] = {} if preset in ("phone-line", "voip") else {"noise": bench.noise}
        times = bench.native("streams", recipe=preset, clips=clips, copies=2, **banks)
        graph = badline.Graph(preset, **banks)
        latencies_ms = [graph.stream(RATE, id=i).latency * 1000 / RATE for i in range(20)]
        yield {
            "Preset": f"`{preset}`",
            "Cost": f"{figure(times['seconds'] * 1e6 / (20 * 2))} µs/s",
            "Median latency": f"{statistics.median(latencies_ms):.0f} ms",
            "Longest": f"{max(latencies_ms):.0f} ms",
            "Making a stream": f"{figure(times['making_seconds'] * 1e3 / 20)} ms",
        }


def run(bench: Bench) -> Iterator[Row | Cells]:
    with one_core():
        for rows in capacity_rows, memory_rows, opus_rows, pedalboard_rows, preset_rows:
            yield from rows(bench)
