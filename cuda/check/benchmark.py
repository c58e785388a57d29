"""The GPU features beside PyTorch's, as calls from Python. Exits with 1 if a target is missed."""

from __future__ import annotations

import statistics
import sys
import time
from collections.abc import Callable

import torch
import torch_chain
from machine import EMULATED, to_gpu, wait

from badline.features import LogMel, SpecAugment, masked_features

CALLS, ROUNDS = (1, 1) if EMULATED else (50, 7)


def seconds_per_call(call: Callable[[], object]) -> float:
    rounds = []
    for _ in range(ROUNDS + 1):
        wait()
        start = time.perf_counter()
        for _ in range(CALLS):
            call()
        wait()
        rounds.append((time.perf_counter() - start) / CALLS)
    return statistics.median(rounds[1:])  # The first compiles and warms up.


def bytes_per_second() -> float:
    """Of a plain copy, read and written, that is too large for any cache."""
    source = to_gpu(torch.zeros(1 << (20 if EMULATED else 28)))
    target = torch.empty_like(source)
    return 2 * int(source.nbytes) / seconds_per_call(lambda: target.copy_(source))


def compare(name: str, ours: float, peer: Callable[[], object], target: float) -> bool:
    theirs = seconds_per_call(peer)
    met = theirs / ours >= target
    print(
        f"    {name:<22}{theirs * 1e6:9.0f} us  {theirs / ours:5.1f}x ours, "
        f"target {target}x: {'met' if met else 'MISSED'}"
    )
    return met


def report(title: str, call: Callable[[], object], least_bytes: int, bandwidth: float) -> float:
    ours, floor = seconds_per_call(call), least_bytes / bandwidth
    print(f"  {title}\n    {'badline':<22}{ours * 1e6:9.0f} us  {ours / floor:5.1f}x the floor")
    return ours


def run(title: str, samples: torch.Tensor, bandwidth: float) -> bool:
    audio = to_gpu(torch.rand(len(samples), int(samples.max())) - 0.5)
    lengths, ids = to_gpu(samples), [f"clip-{i}" for i in range(len(samples))]
    log_mel, masks = LogMel(), SpecAugment()
    features, frames = log_mel(audio, lengths)
    features, frames = to_gpu(features), to_gpu(frames)
    tables = torch.hann_window(400, periodic=False), torch_chain.slaney_filters()
    chain = [to_gpu(t).as_subclass(torch.Tensor) for t in (audio, lengths, *tables)]
    compiled = torch.compile(
        torch_chain.masked_features, dynamic=False, backend="eager" if EMULATED else "inductor"
    )

    print(title)
    ours = report(
        "Waveform to masked features",
        lambda: masked_features(log_mel, masks, audio, lengths, ids=ids),
        4 * int(samples.sum()) + features.nbytes,
        bandwidth,
    )
    met = compare("eager PyTorch", ours, lambda: torch_chain.masked_features(*chain), 5)
    met &= compare("torch.compile", ours, lambda: compiled(*chain), 2)
    ours = report(
        "SpecAugment alone, to a new tensor",
        lambda: masks(features, frames, ids=ids),
        2 * features.nbytes,
        bandwidth,
    )
    met &= compare(
        "vectorised PyTorch", ours, lambda: torch_chain.spec_augment(features, frames), 5
    )
    return met


def main() -> int:
    torch.manual_seed(0)
    bandwidth = bytes_per_second()
    if EMULATED:
        print("A rehearsal on the CPU: these figures mean nothing.")
        run("2 clips", torch.tensor([8000, 4000]), bandwidth)
        return 0
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    print(f"The floor reads the input and writes the output once, at {bandwidth / 1e9:.0f} GB/s.")
    met = run("32 clips of 20 s", torch.full((32,), 320000), bandwidth)
    met &= run("256 clips of 1 to 25 s", torch.randint(16000, 400001, (256,)), bandwidth)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
