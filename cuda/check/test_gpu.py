"""The GPU's features against the CPU's, through the Python interface. It needs no pytest."""

from __future__ import annotations

import importlib
import itertools
import subprocess
import sys
import unittest
from pathlib import Path
from typing import Any

import torch
import torch_chain
from machine import EMULATED, SLOW, to_gpu, wait

from badline.errors import AudioError, UsageError
from badline.features import LogMel, SpecAugment, masked_features

LENGTHS = [24000, 11111, 400, 0] if SLOW else [400000, 160001, 11111, 400, 0]
IDS = [f"clip-{i}" for i in range(len(LENGTHS))]
LAYOUTS: list[Any] = ["mels_frames", "frames_mels"]
NEMO = LogMel()
WARPS = SpecAugment(time_warp=20, fill="mean")
on_a_real_gpu = unittest.skipIf(EMULATED, "needs a real GPU")


def noise() -> torch.Tensor:
    """Padding is NaN, which shows up in anything that reads it."""
    time = torch.arange(LENGTHS[0])
    random = torch.rand(len(LENGTHS), len(time), generator=torch.Generator().manual_seed(0))
    audio = (random - 0.5) * (0.2 + 0.18 * torch.sin(time / 700))
    return audio.masked_fill(time >= torch.tensor(LENGTHS)[:, None], torch.nan)


def expect_close(made: torch.Tensor, expected: torch.Tensor, within: float = 1e-3) -> None:
    on_cpu = made.as_subclass(torch.Tensor).cpu()
    torch.testing.assert_close(on_cpu, expected, rtol=0, atol=within)


def fused(audio: Any, lengths: Any = LENGTHS, log_mel: LogMel = NEMO, **more: Any) -> Any:
    return masked_features(log_mel, WARPS, audio, lengths, ids=IDS, epoch=3, **more)[0]


class Kernels(unittest.TestCase):
    def test_every_style_matches_the_cpu(self) -> None:
        styles = [
            LogMel(),
            LogMel(edges="reflect", mels=23),
            LogMel("whisper", mels=128),
            LogMel("kaldi"),
            LogMel("kaldi", mels=23, sample_rate=8000),
        ]
        for log_mel, layout in itertools.product(styles, LAYOUTS):
            with self.subTest(log_mel=log_mel, layout=layout):
                # NeMo's normalization magnifies rounding in a clip of two or three frames.
                lengths = [0 if log_mel.style == "nemo" and n == 400 else n for n in LENGTHS]
                expected, frames = log_mel(noise(), lengths, layout=layout)
                made = log_mel(to_gpu(noise()), lengths, layout=layout)
                expect_close(made[0], expected)
                expect_close(made[1], frames, 0)
                expect_close(
                    fused(to_gpu(noise()), lengths, log_mel, layout=layout),
                    fused(noise(), lengths, log_mel, layout=layout),
                )

    def test_masks_are_the_cpus_cells_in_every_type(self) -> None:
        frames = [length // 160 for length in LENGTHS]
        dtypes = [torch.float32, torch.float16, torch.bfloat16]
        for dtype, layout, in_place in itertools.product(dtypes, LAYOUTS, [False, True]):
            features = (torch.rand(len(frames), 80, frames[0]) + 1).to(dtype)
            features = features if layout == "mels_frames" else features.mT.contiguous()
            for masks, within in [(SpecAugment(), 0), (WARPS, max(torch.finfo(dtype).eps, 1e-5))]:
                with self.subTest(dtype=dtype, layout=layout, in_place=in_place, masks=masks):
                    given = to_gpu(features)
                    made = masks(given, frames, ids=IDS, layout=layout, in_place=in_place)
                    expected = masks(features.float(), frames, ids=IDS, layout=layout)
                    expect_close(made.float(), expected, within)
                    expect_close(given, made.cpu() if in_place else features, 0)

    def test_short_floats_are_float32_rounded(self) -> None:
        audio = to_gpu(noise())
        for dtype in [torch.float16, torch.bfloat16]:
            expect_close(fused(audio, dtype=dtype), fused(audio).to(dtype).cpu(), 0)

    def test_lengths_may_be_on_the_gpu(self) -> None:
        audio = to_gpu(noise())
        for dtype in [torch.int32, torch.int64]:
            lengths = to_gpu(torch.tensor(LENGTHS, dtype=dtype))
            expect_close(fused(audio, lengths), fused(audio).cpu(), 0)

    def test_a_clip_has_the_same_bits_alone(self) -> None:
        batch, frames = LogMel()(to_gpu(noise()), LENGTHS)
        alone = LogMel()(to_gpu(noise()[1, : LENGTHS[1]]))
        expect_close(alone, batch[1, :, : int(frames[1])].cpu(), 0)

    def test_a_batch_may_take_several_launches_or_none(self) -> None:
        for clips in [0, 300]:
            features, ids = torch.rand(clips, 30, 50) + 1, [str(i) for i in range(clips)]
            made = SpecAugment()(to_gpu(features), ids=ids)
            expect_close(made, SpecAugment()(features, ids=ids), 0)

    def test_in_place_changes_a_transposed_view_and_refuses_a_slice(self) -> None:
        features = torch.rand(100, 80) + 1
        given = to_gpu(features)
        SpecAugment()(given.mT, id="a", in_place=True)
        expect_close(given.mT, SpecAugment()(features.mT, id="a"), 0)
        with self.assertRaisesRegex(UsageError, "gaps in memory"):
            SpecAugment()(given[:, :50], id="a", in_place=True)


class Frameworks(unittest.TestCase):
    def test_the_benchmarks_peer_does_the_same_work(self) -> None:
        audio, lengths = noise()[:2].nan_to_num(), torch.tensor(LENGTHS[:2])
        tables = torch.hann_window(400, periodic=False), torch_chain.slaney_filters()
        expect_close(torch_chain.log_mel(audio, lengths, *tables), LogMel()(audio, lengths)[0])

    def test_a_nan_is_refused_on_both_devices(self) -> None:
        with self.assertRaisesRegex(AudioError, "not finite"):
            NEMO(noise())
        # An assertion on the device ends its process's use of the GPU.
        call = "from test_gpu import *; NEMO(to_gpu(noise())); wait()"
        ended = subprocess.run(
            [sys.executable, "-c", call], cwd=Path(__file__).parent, capture_output=True, text=True
        )
        self.assertNotEqual(ended.returncode, 0)
        self.assertIn("a sample is not finite", ended.stdout + ended.stderr)

    @on_a_real_gpu
    def test_work_waits_its_turn_on_a_side_stream_and_the_host_does_not(self) -> None:
        source, lengths = to_gpu(noise()), to_gpu(torch.tensor(LENGTHS))
        expected, audio = fused(source).cpu(), torch.zeros_like(source)
        side = torch.cuda.Stream()
        with torch.cuda.stream(side):
            fused(audio, lengths)  # Fills this stream's share of PyTorch's cache.
        wait()
        with torch.cuda.stream(side):
            torch.cuda._sleep(2_000_000_000)
            audio.copy_(source)
            made = fused(audio, lengths)
            self.assertFalse(side.query(), "the call waited for the stream")
        wait()
        expect_close(made, expected, 0)

    @on_a_real_gpu
    def test_a_call_can_be_captured_so_it_neither_allocates_nor_waits(self) -> None:
        source, source_lengths = to_gpu(noise()), to_gpu(torch.tensor(LENGTHS))
        expected = NEMO(source, LENGTHS)[0].cpu()
        audio, lengths = torch.zeros_like(source), torch.zeros_like(source_lengths)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            made = NEMO(audio, lengths)[0]
            with self.assertRaisesRegex(UsageError, "the same masks"):
                fused(audio, lengths)
            with self.assertRaisesRegex(UsageError, "the same lengths"):
                NEMO(audio, LENGTHS)
        audio.copy_(source)
        lengths.copy_(source_lengths)
        graph.replay()
        expect_close(made, expected, 0)

    def library(self, name: str) -> Any:
        try:
            return importlib.import_module(name)
        except ImportError:
            self.skipTest(f"{name} is not installed")

    def check_library(self, name: str) -> None:
        audio = to_gpu(noise())
        made = fused(self.library(name).from_dlpack(audio))
        expect_close(torch.from_dlpack(made), fused(audio).cpu(), 0)

    @on_a_real_gpu
    def test_cupy(self) -> None:
        self.check_library("cupy")

    @on_a_real_gpu
    def test_jax(self) -> None:
        self.check_library("jax.numpy")

    @on_a_real_gpu
    def test_jax_waits_for_the_stream_that_computes(self) -> None:
        source = to_gpu(noise())
        audio = self.library("jax.numpy").from_dlpack(source)
        expected = fused(source).cpu()
        fused(audio).block_until_ready()  # Compiles JAX's part.
        # JAX lends its streams in turn. Go round them once, and hold up the one that comes next.
        lend = audio.device.get_stream_for_external_ready_events
        first = lend()
        others = list(iter(lend, first))
        with torch.cuda.stream(torch.cuda.ExternalStream([*others, first][0])):
            torch.cuda._sleep(2_000_000_000)
        made = fused(audio)
        self.assertFalse(made.is_ready(), "the result is called ready before it is computed")
        expect_close(torch.from_dlpack(made), expected, 0)


if __name__ == "__main__":
    unittest.main()
