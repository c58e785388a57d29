"""Runs one loader in a process of its own, so that its memory is its own.

It reads several epochs, and prints the seconds of each.
"""

import ast
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

BATCH_SIZE = 16
CORES = 2
EPOCHS = 4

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


def data_loader(clips: Path, noise: Path, draws: Path) -> Epochs:
    """`draws` lists the channel that badline gives each clip, epoch after epoch."""
    import soundfile
    import torch

    from benchmarks.peers import CallTrain

    files = sorted(clips.iterdir())
    channels = ast.literal_eval(draws.read_text())
    degrade = CallTrain(noise, clips)

    def read(number: int) -> Any:
        return soundfile.read(files[number % len(files)], dtype="float32")[0]

    degrade.noise(read(0), 16000)  # So that the workers share what it imports.

    def pad(numbers: list[int]) -> Any:
        audios = [torch.tensor(degrade(read(n), n, channels[n])) for n in numbers]
        return torch.nn.utils.rnn.pad_sequence(audios, batch_first=True)

    numbers = list(range(len(files)))
    loader = torch.utils.data.DataLoader(
        range(EPOCHS * len(files)),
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
    kind, (clips, noise, speech, draws) = sys.argv[1], map(Path, sys.argv[2:])
    if kind == "peer":
        epochs = data_loader(clips, noise, draws)
    else:
        epochs = native(clips, noise, speech, tensors=kind == "torch")
    for epoch in range(EPOCHS):
        start = time.perf_counter()
        for _ in epochs(epoch):
            pass
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
