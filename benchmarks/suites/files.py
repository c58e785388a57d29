"""Reading files at every usual rate, and banks before and after they are cached."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import soundfile

import badline
from benchmarks import peers
from benchmarks.harness import RATE, Bench, Row, best_time, over_floor

SECONDS = [0.3, 10, 360]


def read_with_peers(file: Path) -> object:
    samples, rate = soundfile.read(file, dtype="float32")
    return samples if rate == RATE else peers.resample(samples, rate)


def reading_rows(bench: Bench, seconds: float) -> Iterator[Row]:
    graph = badline.Graph({"steps": []})

    def read(file: Path) -> object:
        return graph(*badline.load(file), id="0")

    for suffix in ("wav", "flac", "mp3"):
        for rate in (8000, 16000, 22050, 44100, 48000):
            file = next(bench.clips(seconds, rate, suffix=suffix).iterdir())
            ours, peer = (
                best_time(partial(reader, file), 0.1) * 1e6 / seconds
                for reader in (read, read_with_peers)
            )
            # Compressed files cost what their decoder costs, and both sides call the same one.
            target = 2 if suffix == "wav" else over_floor(0.05)
            work = f"{suffix.upper()} at {rate / 1000:g} kHz to 16 kHz, {seconds:g} s"
            yield Row(work, ours, "soundfile, soxr HQ", peer, target)


def bank_rows(bench: Bench, seconds: float, rate: int) -> Iterator[Row]:
    recipe = {"steps": [{"type": "noise", "snr_db": 10}]}
    audio, folder = bench.speech(seconds), bench.clips(60, rate, count=20)
    calls = 10

    def degrade(graph: badline.Graph) -> object:
        return [graph(audio, RATE, id="0", epoch=epoch).sample_rate for epoch in range(calls)]

    theirs = peers.recorded_noise(folder)
    warm = badline.Graph(recipe, noise=folder)
    scale = 1e6 / (calls * seconds)
    peer = best_time(lambda: [len(theirs(audio, RATE)) for _ in range(calls)]) * scale
    for name, ours in (
        ("cold", best_time(lambda: degrade(badline.Graph(recipe, noise=folder)))),
        ("warm", best_time(lambda: degrade(warm))),
    ):
        work = f"`noise`, {name} bank at {rate / 1000:g} kHz, {seconds:g} s"
        yield Row(work, ours * scale, "audiomentations", peer, 2)


def large_bank_row(bench: Bench) -> Row:
    """400 hours in clips of 5 s."""
    manifest = bench.scratch / "400-hours.jsonl"
    with manifest.open("w") as file:
        for i in range(288_000):
            row = {"audio_filepath": f"audio/{i // 100}/{i}.flac", "duration": 5.0}
            print(json.dumps({**row, "text": "word " * 15, "speaker": i // 100}), file=file)

    def parse() -> object:
        with manifest.open() as file:
            return [json.loads(line) for line in file]

    ours = best_time(lambda: badline.Graph({"steps": []}, speech=manifest), at_least=2)
    return Row(
        "Opening a 400-hour bank", ours, "`json.loads` of each row", best_time(parse), None, "s"
    )


def run(bench: Bench) -> Iterator[Row]:
    for seconds in bench.seconds:
        yield from reading_rows(bench, seconds)
        for rate in (16000, 44100):
            yield from bank_rows(bench, seconds, rate)
    yield large_bank_row(bench)
