"""WER and CER beside jiwer, as calls from Python, and the bootstrap beside NumPy."""

import random
from collections.abc import Iterator

import jiwer
import numpy as np

import badline
from benchmarks.harness import Bench, Row, best_time

LATIN = "eeettaaooiinnsshrdlcumwfgypb"
GEORGIAN = "აააიიეესრრმოდლნვბთუგ"


def transcripts(
    count: int, words: int, error_rate: float, letters: str
) -> tuple[list[str], list[str]]:
    """References with Zipf's word frequencies, and hypotheses with errors of every kind."""
    rng = random.Random(0)
    vocabulary = ["".join(rng.choices(letters, k=rng.randint(1, 8))) for _ in range(5000)]
    stream = rng.choices(vocabulary, [1 / (rank + 3) for rank in range(5000)], k=count * words)
    heard = [
        rng.choice(([], [word[1:] + "s"], [rng.choice(vocabulary)], [word, "a"]))
        if rng.random() < error_rate
        else [word]
        for word in stream
    ]
    starts = range(0, len(stream), words)
    return (
        [" ".join(stream[i : i + words]) for i in starts],
        [" ".join(word for part in heard[i : i + words] for word in part) for i in starts],
    )


def scoring_row(work: str, said: list[str], heard: list[str]) -> Row:
    scores = badline.score(said, heard)
    if abs(scores.wer - jiwer.wer(said, heard)) + abs(scores.cer - jiwer.cer(said, heard)) > 1e-9:
        raise RuntimeError(f"{work}: the rates differ from jiwer's")
    ours = best_time(lambda: badline.score(said, heard, threads=1), 0.1)
    peer = best_time(lambda: (jiwer.wer(said, heard), jiwer.cer(said, heard)), 0.1, at_least=2)
    return Row(f"WER and CER, {work}", ours * 1e3, "jiwer", peer * 1e3, 10, "ms")


def bootstrap_row(bench: Bench, clips: int = 100_000) -> Row:
    rng = np.random.default_rng(0)
    errors, lengths = rng.integers(0, 5, clips), rng.integers(5, 40, clips)

    def resample() -> float:
        drawn = rng.integers(0, clips, clips)
        return float(errors[drawn].sum() / lengths[drawn].sum())

    ours = bench.native("resample_clips", clips=clips, rates=1)["seconds"]
    return Row(
        f"1,000 resamples of {clips:,} clips",
        ours * 1e3,
        "NumPy",
        best_time(resample) * 1e6,
        2,
        "ms",
    )


def run(bench: Bench) -> Iterator[Row]:
    yield scoring_row("2,500 clips at 5% WER", *transcripts(2500, 20, 0.05, LATIN))
    yield scoring_row("2,500 clips at 40% WER", *transcripts(2500, 20, 0.4, LATIN))
    yield scoring_row("2,500 Georgian clips at 25% WER", *transcripts(2500, 20, 0.25, GEORGIAN))
    yield scoring_row("one hour at 10% WER", *transcripts(1, 10_000, 0.1, LATIN))
    yield bootstrap_row(bench)
    table = bench.native("resample_clips", clips=100_000, rates=10)["seconds"]
    yield Row("The same for a phone table's 10 rates", table * 1e3, "one second", 1000, 1, "ms")
