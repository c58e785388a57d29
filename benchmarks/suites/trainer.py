"""From FLAC files to Whisper's features with masks, on two cores, as the Trainer would read them.

Both sides read one Hugging Face dataset through a DataLoader with two workers, add recorded noise,
keep the phone band and change the gain, and then mask the features of the speech alone.
"""

import statistics
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import audiomentations
import datasets
import numpy as np
import torch
from transformers import WhisperFeatureExtractor

import badline
from badline.huggingface import Collator
from benchmarks.harness import RATE, Bench, Row, best_time, one_core
from benchmarks.loading import BATCH_SIZE, CORES

SECONDS = [5, 15, 29]
CLIPS = 64
EPOCHS = 4
PEER = "datasets, audiomentations, `WhisperFeatureExtractor`"
STEPS = [
    {"type": "noise", "snr_db": {"min": 5, "max": 20}},
    {"type": "band_pass", "low_hz": 300, "high_hz": 3400},
    {"type": "gain", "gain_db": {"min": -12, "max": 0}},
]
MASKS = {"freq_masks": 2, "freq_width": 27, "time_masks": 10, "time_width": 0.05}


def usual_collator(noise: Path) -> Callable[[list[Any]], Any]:
    extractor = WhisperFeatureExtractor()
    centre, width = 1850, 3100 / 1850
    degrade = audiomentations.Compose(
        [
            audiomentations.AddBackgroundNoise(noise, min_snr_db=5, max_snr_db=20, p=1),
            audiomentations.BandPassFilter(centre, centre, width, width, 24, 24, p=1),
            audiomentations.Gain(-12, 0, p=1),
        ]
    )
    degrade(np.ones(RATE, np.float32), RATE)  # So that the workers share what it imports.
    random = np.random.default_rng(0)

    def collate(rows: list[Any]) -> Any:
        audios = [degrade(row["audio"]["array"], RATE) for row in rows]
        batch = extractor(audios, sampling_rate=RATE, return_attention_mask=True)
        for features, heard in zip(batch.input_features, batch.attention_mask, strict=True):
            speech = features[:, : heard.sum()]
            for view, count, most in (speech, 2, 27), (speech.T, 10, heard.sum() // 20):
                for size in random.integers(most, size=count):
                    view[random.integers(len(view) - size) :][:size] = 0
        return dict(batch.convert_to_tensors("pt"))

    return collate


def epoch_time(batches: Iterable[Any]) -> float:
    """The median of the epochs after the first."""
    times = []
    for _ in range(EPOCHS):
        start = time.perf_counter()
        for _ in batches:
            pass
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def feature_rows(bench: Bench, seconds: float) -> Iterator[Row]:
    paths = [str(path) for path in sorted(bench.clips(seconds, RATE, CLIPS, "flac").iterdir())]
    rows = datasets.Dataset.from_dict({"id": paths, "audio": paths})
    rows = rows.cast_column("audio", datasets.Audio())
    recipe = {"steps": STEPS, "features": {"log_mel": {"style": "whisper"}, "spec_augment": MASKS}}
    collator = Collator(badline.Graph(recipe, noise=bench.noise), WhisperFeatureExtractor())
    collator.set_epoch(0)

    def cost(collate: Any) -> float:
        loader = torch.utils.data.DataLoader(
            rows, BATCH_SIZE, collate_fn=collate, num_workers=CORES, persistent_workers=True
        )
        return epoch_time(loader) * 1e6 / (CLIPS * seconds)

    peer = cost(usual_collator(bench.noise))
    yield Row(f"`Collator`, {seconds:g} s", cost(collator), PEER, peer, 3)


def pair_row(bench: Bench) -> Row:
    """What `clean=True` adds, beside a graph of only the step that moves time."""
    speed = {"type": "speed", "factor": 0.9}
    graph = badline.Graph({"steps": [speed, *STEPS]}, noise=bench.noise)
    alone = badline.Graph({"steps": [speed]})
    audio = bench.speech(10)
    output = graph(audio, RATE, id="a")
    with one_core():
        added = best_time(lambda: graph.clean(audio, RATE, output))
        one_pass = best_time(lambda: alone(audio, RATE, id="a"))
    return Row("The clean clip of a pair, 10 s", added * 1e5, "`speed` alone", one_pass * 1e5, 0.9)


def run(bench: Bench) -> Iterator[Row]:
    for seconds in bench.seconds:
        yield from feature_rows(bench, seconds)
    yield pair_row(bench)
