"""A Pipecat processor that puts a bad line between a caller and an agent.

    Pipeline([transport.input(), BadLine(badline.Graph("call-center"), id="call-7"), stt, ...])

Run as a program, it plays a recording down such a pipeline, and saves what the agent hears:

    python pipecat_bad_line.py clip.wav heard.wav
"""

import asyncio
import dataclasses
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pipecat.frames.frames import EndFrame, Frame, InputAudioRawFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
from pipecat.workers.runner import WorkerRunner

import badline


class BadLine(FrameProcessor):  # type: ignore[misc]
    """Degrades callers' audio, frame for frame, and lets every other frame pass.

    Each participant and track gets a line of its own, in `streams`. An interruption stops the
    agent and not the caller, so the lines carry on through it.
    """

    def __init__(self, graph: badline.Graph, *, id: str, **options: Any) -> None:
        """`options` are those of `graph.stream`, such as `speech_level_dbov`."""
        super().__init__()
        graph.stream(graph.sample_rate, id=id, **options)  # What cannot stream fails here.
        self.streams: dict[tuple[str, int], badline.Stream] = {}
        self._graph, self._call_id, self._options = graph, id, options
        self._last_frames: dict[tuple[str, int], InputAudioRawFrame] = {}
        self._ended = False

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if direction == FrameDirection.DOWNSTREAM and isinstance(frame, InputAudioRawFrame):
            await self._degrade(frame)
            return
        if isinstance(frame, EndFrame):
            self._ended = True
            for line, last in self._last_frames.items():
                await self._send(self.streams[line].finish(), like=last)
        await self.push_frame(frame, direction)

    async def _degrade(self, frame: InputAudioRawFrame) -> None:
        names = self._call_id, getattr(frame, "user_id", None), frame.transport_source
        line = id, rate = "/".join(name for name in names if name), frame.sample_rate
        if line not in self.streams:
            # This may read banks, which the event loop should not wait for.
            self.streams[line] = await asyncio.to_thread(
                self._graph.stream, rate, id=id, output_rate=rate, pad_start=True, **self._options
            )
        if self._ended:  # Audio has a queue of its own, so some may come after the end.
            return
        self._last_frames[line] = frame
        channels = np.frombuffer(frame.audio, np.int16).reshape(-1, frame.num_channels)
        await self._send(self.streams[line].process(channels.mean(axis=1) / 32768), like=frame)

    async def _send(self, audio: NDArray[np.float32], like: InputAudioRawFrame) -> None:
        if len(audio) == 0:
            return
        # A line is mono, so each channel gets the same. The frame is a new one, since the
        # branches of a ParallelPipeline share the old.
        pcm = np.repeat(badline.to_int16(audio), like.num_channels)
        frame = dataclasses.replace(like, audio=pcm.tobytes())
        frame.pts, frame.metadata = like.pts, dict(like.metadata)
        frame.transport_source = like.transport_source
        await self.push_frame(frame)


class Listener(FrameProcessor):  # type: ignore[misc]
    """Stands where the agent's recognizer would."""

    def __init__(self) -> None:
        super().__init__()
        self.heard = bytearray()

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, InputAudioRawFrame):
            self.heard += frame.audio
        await self.push_frame(frame, direction)


async def main(source: str, target: str) -> None:
    audio, rate = badline.load(source)
    pcm, size = badline.to_int16(audio), rate // 50
    frames = [
        InputAudioRawFrame(pcm[start : start + size].tobytes(), rate, num_channels=1)
        for start in range(0, len(pcm), size)
    ]
    line, agent = BadLine(badline.Graph("call-center"), id="call-7"), Listener()
    worker = PipelineWorker(Pipeline([line, agent]))
    await worker.queue_frames([*frames, EndFrame()])
    runner = WorkerRunner()
    await runner.add_workers(worker)
    await runner.run()
    badline.save(target, np.frombuffer(agent.heard, np.int16), rate)
    for stream in line.streams.values():
        print(stream.trace)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
