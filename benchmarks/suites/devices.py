"""What comes before the network: rooms, handsets, gates, the suppressor and Bluetooth."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pedalboard
import pyroomacoustics as pra

import badline
from benchmarks.harness import RATE, Bench, Row, Samples, best_time, over_floor

LIBRARIES = {"denoise": "webrtc-audio-processing", "lc3": "liblc3", "msbc": "libsbc"}
SIZE_M = [5, 4, 2.7]
RT60_S = 0.6
ROOM = {"type": "room", "rt60_s": RT60_S, "distance_m": 2}
ROOM |= dict(zip(("length_m", "width_m", "height_m"), SIZE_M, strict=True))


def simulated_room(audio: Samples) -> object:
    absorption, order = pra.inverse_sabine(RT60_S, SIZE_M)
    room = pra.ShoeBox(SIZE_M, RATE, materials=pra.Material(absorption), max_order=order)
    room.add_source([1.2, 1.3, 1.5], signal=audio)
    room.add_microphone([2.8, 2.5, 1.5])
    return room.simulate()


def handset_response() -> Samples:
    """The 1,023 taps that the step convolves with."""
    click = np.zeros(1023, np.float32)
    click[511] = 0.5
    return 2 * badline.apply({"type": "handset"}, click, RATE).audio


def run(bench: Bench) -> Iterator[Row]:
    pra.constants.set("num_threads", 1)
    gate = pedalboard.NoiseGate(threshold_db=-45, ratio=10, attack_ms=5, release_ms=40)
    convolution = pedalboard.Convolution(handset_response(), sample_rate=RATE)
    rivals = (
        (ROOM, "pyroomacoustics", simulated_room, 50),
        ({"type": "gate"}, "pedalboard `NoiseGate`", partial(gate, sample_rate=RATE), 3),
        (
            {"type": "handset"},
            "pedalboard `Convolution`",
            partial(convolution, sample_rate=RATE),
            3,
        ),
    )
    for seconds in bench.seconds:
        audio, clips, scale = bench.speech(seconds), bench.clips(seconds), 1e6 / seconds
        for step, name, rival, target in rivals:
            ours = bench.native("graph", recipe={"steps": [step]}, clips=clips)["seconds"]
            peer = best_time(partial(rival, audio))
            yield Row(f"`{step['type']}`, {seconds:g} s", ours * scale, name, peer * scale, target)
        for kind, library in LIBRARIES.items():
            recipe = {"steps": [{"type": kind}]}
            times = bench.native("graph_and_bare_codecs", recipe=recipe, clips=clips)
            ours, bare = (times[key] * scale for key in ("seconds", "bare_seconds"))
            yield Row(f"`{kind}`, {seconds:g} s", ours, f"bare {library}", bare, over_floor(0.05))
