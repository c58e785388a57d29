"""The example's processor in real Pipecat pipelines. scripts/test gives it an environment."""

import asyncio
import importlib.util
import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import RATE, voice

import badline

if not importlib.util.find_spec("pipecat"):
    pytest.skip("Pipecat is not installed", allow_module_level=True)

EXAMPLE = Path(__file__).parents[2] / "examples/pipecat_bad_line.py"
GRAPH = badline.Graph([{"type": "opus", "bitrate_kbps": 12, "loss": {"rate": 0.2}}])


@pytest.fixture(scope="module")
def pipecat():
    """The names that the tests need, imported and used with every connection refused."""
    attempts = []

    def refuse(*arguments, **_):
        attempts.append(arguments)
        raise OSError("the tests have no network")

    with pytest.MonkeyPatch.context() as patch:
        for name in "socket.connect", "socket.connect_ex", "getaddrinfo":
            patch.setattr(f"socket.{name}", refuse)
        names = runpy.run_path(EXAMPLE)
        for module in (
            "frames.frames",
            "pipeline.parallel_pipeline",
            "tests.utils",
            "transports.base_input",
            "transports.base_transport",
        ):
            names |= vars(importlib.import_module(f"pipecat.{module}"))
        yield SimpleNamespace(**names)
    assert attempts == []


def frames_of(kind, pcm, rate=RATE, **fields):
    channels = 1 if pcm.ndim == 1 else pcm.shape[1]
    return [kind(part.tobytes(), rate, channels, **fields) for part in np.split(pcm, 50)]


def run(pipecat, processor, frames):
    work = pipecat.run_test(processor, frames_to_send=frames, start_timeout=60)
    down, up = asyncio.run(work)
    assert not [frame for frame in up if isinstance(frame, pipecat.ErrorFrame)]
    return down


def over_the_line(pcm, rate=RATE, id="call-7"):
    stream = GRAPH.stream(rate, id=id, output_rate=rate, pad_start=True)
    return badline.to_int16(np.append(stream.process(pcm), stream.finish()))


def joined(frames):
    return np.frombuffer(b"".join(frame.audio for frame in frames), np.int16)


@pytest.mark.parametrize(("rate", "channels"), [(8000, 1), (16000, 1), (48000, 2)])
def test_each_frame_keeps_its_form_and_the_tail_comes_before_the_end(pipecat, rate, channels):
    pcm = badline.to_int16(voice(0, 1, rate))
    sent = frames_of(pipecat.InputAudioRawFrame, np.stack([pcm] * channels, axis=1), rate)
    for index, frame in enumerate(sent):
        frame.pts, frame.metadata = index, {"index": index}
    heard = run(pipecat, pipecat.BadLine(GRAPH, id="call-7"), sent)

    def form(frame):
        return frame.sample_rate, frame.num_channels, frame.num_frames, frame.pts, frame.metadata

    assert [form(frame) for frame in heard[:-1]] == [form(frame) for frame in sent]
    np.testing.assert_array_equal(joined(heard), np.repeat(over_the_line(pcm, rate), channels))


def test_an_interruption_loses_nothing_and_the_agents_own_voice_passes(pipecat):
    pcm = badline.to_int16(voice(0))
    sent = frames_of(pipecat.InputAudioRawFrame, pcm)
    reply = pipecat.TTSAudioRawFrame(pcm.tobytes(), RATE, 1)
    frames = [*sent[:20], pipecat.InterruptionFrame(), *sent[20:], reply]
    reply.interruptible = False
    heard = run(pipecat, pipecat.BadLine(GRAPH, id="call-7"), frames)
    assert isinstance(heard[20], pipecat.InterruptionFrame)
    assert reply in heard and reply.audio == pcm.tobytes()
    caller = [frame for frame in heard if isinstance(frame, pipecat.InputAudioRawFrame)]
    np.testing.assert_array_equal(joined(caller), over_the_line(pcm))


def test_each_participant_has_a_line(pipecat):
    voices = {"ann": badline.to_int16(voice(1)), "bo": badline.to_int16(voice(2))}
    sides = [frames_of(pipecat.UserAudioRawFrame, voices[user], user_id=user) for user in voices]
    sent = [frame for pair in zip(*sides, strict=True) for frame in pair]
    heard = run(pipecat, pipecat.BadLine(GRAPH, id="call-7"), sent)
    for user, pcm in voices.items():
        own = joined(frame for frame in heard if frame.user_id == user)
        np.testing.assert_array_equal(own, over_the_line(pcm, id=f"call-7/{user}"))


def test_behind_a_transport_a_parallel_branch_stays_clean(pipecat):
    class Microphone(pipecat.BaseInputTransport):
        async def start(self, frame):
            await super().start(frame)
            await self.set_transport_ready(frame)

        async def process_frame(self, frame, direction):
            if isinstance(frame, pipecat.EndFrame):  # It would drop the audio that is queued.
                await self._audio_in_queue.join()
            await super().process_frame(frame, direction)

    pcm = badline.to_int16(voice(0))
    bad, clean = pipecat.Listener(), pipecat.Listener()
    branches = pipecat.ParallelPipeline([pipecat.BadLine(GRAPH, id="call-7"), bad], [clean])
    pipeline = pipecat.Pipeline(
        [Microphone(pipecat.TransportParams(audio_in_enabled=True)), branches]
    )
    run(pipecat, pipeline, frames_of(pipecat.InputAudioRawFrame, pcm))
    assert (clean.heard, bad.heard) == (pcm.tobytes(), over_the_line(pcm).tobytes())


def test_a_recipe_that_cannot_stream_fails_before_the_call(pipecat):
    with pytest.raises(badline.UsageError, match="'speed'"):
        pipecat.BadLine(badline.Graph("call-today"), id="call-7")


def test_the_example_runs(pipecat, manifest, tmp_path, capsys):
    clip = manifest.parent / "clip-01.flac"
    asyncio.run(pipecat.main(clip, tmp_path / "heard.wav"))
    assert "handset" in capsys.readouterr().out
    heard, _ = badline.load(tmp_path / "heard.wav")
    assert len(heard) > len(badline.load(clip)[0]) and heard.std() > 0.001
