"""NeMo's features and vectorised SpecAugment, as one would write them in PyTorch."""

from __future__ import annotations

import math

import torch
from torch import Tensor


def slaney_filters(mels: int = 80, bins: int = 257) -> Tensor:
    step = math.log(6.4) / 27
    marks = torch.linspace(0, 15 + math.log(8) / step, mels + 2, dtype=torch.float64)
    edges = torch.where(marks < 15, marks * 200 / 3, 1000 * torch.exp(step * (marks - 15)))[:, None]
    hz = torch.linspace(0, 8000, bins, dtype=torch.float64)
    left, top, right = edges[:-2], edges[1:-1], edges[2:]
    slopes = torch.minimum((hz - left) / (top - left), (right - hz) / (right - top))
    return (slopes.clamp(min=0) * 2 / (right - left)).float()


def log_mel(audio: Tensor, lengths: Tensor, window: Tensor, filters: Tensor) -> Tensor:
    audio = torch.cat([audio[:, :1], audio[:, 1:] - 0.97 * audio[:, :-1]], dim=1)
    audio = audio * (torch.arange(audio.shape[1], device=audio.device) < lengths[:, None])
    spectra = torch.stft(audio, 512, 160, 400, window, pad_mode="constant", return_complex=True)
    power = torch.view_as_real(spectra).square().sum(-1)
    bands = torch.log(filters @ power + 2**-24)[..., :-1]
    frames = (lengths // 160)[:, None, None]
    valid = torch.arange(bands.shape[2], device=audio.device) < frames
    centred = (bands - (bands * valid).sum(2, keepdim=True) / frames) * valid
    return centred / ((centred.square().sum(2, keepdim=True) / (frames - 1)).sqrt() + 1e-5)


def _spans(count: int, limit: Tensor | int, sizes: Tensor, width: int) -> Tensor:
    draws = torch.rand(2, len(sizes), count, 1, device=sizes.device)
    widths = (draws[0] * limit).long()
    begins = (draws[1] * (sizes - widths)).long()
    index = torch.arange(width, device=sizes.device)
    return ((index >= begins) & (index < begins + widths)).any(1)


def spec_augment(features: Tensor, frames: Tensor) -> Tensor:
    _, mels, width = features.shape
    frames = frames[:, None, None]
    in_band = _spans(2, 27, torch.full_like(frames, mels), mels)
    in_time = _spans(10, 0.05 * frames, frames, width)
    return features.masked_fill(in_band[:, :, None] | in_time[:, None, :], 0)


def masked_features(audio: Tensor, lengths: Tensor, window: Tensor, filters: Tensor) -> Tensor:
    return spec_augment(log_mel(audio, lengths, window, filters), lengths // 160)
