"""Runs one loader in a process of its own, so that its memory is its own.

It reads two epochs, and prints the seconds of each.
"""

import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

BATCH_SIZE = 16
CORES = 2

Epochs = Callable[[int], Iterable[Any]]


def native(clips: Path, noise: Path, speech: Path, tensors: bool) -> Epochs:
    import badline

    make: type[badline.Loader] = badline.Loader
    if tensors:
        import badline.torch

        make = badline.torch.Loader
    graph = badline.Graph("call-train", noise=noise, speech=speech)
    loader = make(clips, graph, batch_size=BATCH_SIZE, threads=CORES)
    return lambda epoch: loader


def data_loader(clips: Path, noise: Path) -> Epochs:
    import soundfile
    import torch

    from benchmarks.peers import CallTrain

    files = sorted(clips.iterdir())
    degrade = CallTrain(noise, clips)
    degrade.noise(soundfile.read(files[0], dtype="float32")[0], 16000)  # Workers share its imports.

    def pad(numbers: list[int]) -> Any:
        audios = [
            torch.tensor(degrade(soundfile.read(files[n % len(files)], dtype="float32")[0], n))
            for n in numbers
        ]
        return torch.nn.utils.rnn.pad_sequence(audios, batch_first=True)

    numbers = list(range(len(files)))
    loader = torch.utils.data.DataLoader(
        range(2 * len(files)),
        BATCH_SIZE,
        sampler=numbers,
        collate_fn=pad,
        num_workers=CORES,
        persistent_workers=True,
    )

    def epochs(epoch: int) -> Any:
        numbers[:] = range(epoch * len(files), (epoch + 1) * len(files))
        return loader

    return epochs


def main() -> None:
    kind, (clips, noise, speech) = sys.argv[1], map(Path, sys.argv[2:])
    ours = kind != "peer"
    epochs = native(clips, noise, speech, kind == "torch") if ours else data_loader(clips, noise)
    for epoch in range(2):
        start = time.perf_counter()
        for _ in epochs(epoch):
            pass
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
