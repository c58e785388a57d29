"""Log-mel and SpecAugment on one core, as calls from Python. scripts/gpu-check times the GPU."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal

import numpy as np
import torch
import torchaudio
from lhotse.dataset import SpecAugment

import badline
from benchmarks.harness import RATE, Bench, Row, best_time

SECONDS = [0.3, 10, 30]
CLIPS = 32


def torchaudio_log_mel(fft_size: int) -> Callable[[torch.Tensor], torch.Tensor]:
    """With no pre-emphasis and no normalization, which badline's time includes."""
    mel = torchaudio.transforms.MelSpectrogram(RATE, fft_size, 400, 160, n_mels=80)
    return lambda audio: mel(audio).add_(2**-24).log_()


def log_mel_rows(bench: Bench, seconds: float) -> Iterator[Row]:
    audio = torch.from_numpy(bench.speech(seconds))
    fft_sizes: dict[Literal["nemo", "whisper", "kaldi"], int]
    fft_sizes = {"nemo": 512, "whisper": 400, "kaldi": 512}
    for style, fft_size in fft_sizes.items():
        ours = best_time(partial(badline.LogMel(style), audio, threads=1))
        peer = best_time(partial(torchaudio_log_mel(fft_size), audio))
        scale = 1e6 / seconds
        yield Row(f"`{style}` log-mel, {seconds:g} s", ours * scale, "torchaudio", peer * scale, 3)


def spec_augment_rows(bench: Bench, seconds: float) -> Iterator[Row]:
    audio = np.stack([bench.speech(seconds, variant=i) for i in range(CLIPS)])
    features = torch.from_numpy(badline.LogMel("kaldi")(audio, layout="frames_mels"))
    ids = [str(i) for i in range(CLIPS)]
    scale = 1e6 / (CLIPS * seconds)
    for name, warp in (("masks and warp", 80), ("masks", 0)):
        # Lhotse's defaults, on every clip. Its time masks cover at most 15% of a clip between them.
        lhotse = SpecAugment(time_warp_factor=warp, p=1)
        limit = 0.15 * features.shape[1]
        count = min(10, int(np.ceil(limit / 100)))
        masks = badline.SpecAugment(
            time_masks=count, time_width=min(100, limit // count), time_warp=warp, fill="mean"
        )
        peer = best_time(partial(lhotse, features)) * scale
        for in_place, given in ((False, features), (True, features.clone())):
            call = partial(
                masks, given, ids=ids, layout="frames_mels", in_place=in_place, threads=1
            )
            work = f"SpecAugment, {name}{', in place' * in_place}, {CLIPS} x {seconds:g} s"
            yield Row(work, best_time(call) * scale, "Lhotse", peer, 3)


def run(bench: Bench) -> Iterator[Row]:
    torch.set_num_threads(1)
    for seconds in bench.seconds:
        yield from log_mel_rows(bench, seconds)
        yield from spec_augment_rows(bench, seconds)
