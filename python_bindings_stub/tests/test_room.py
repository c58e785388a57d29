"""The early reflections of `room`, beside those of pyroomacoustics."""

import numpy as np
import pyroomacoustics as pra
import pytest
from scipy import signal

import badline

RATE = 16000
CLICK = 400


def their_response(room):
    """With the direct path at CLICK."""
    size = [room["length_m"], room["width_m"], room["height_m"]]
    shoebox = pra.ShoeBox(size, RATE, materials=pra.Material(room["absorption"]), max_order=12)
    shoebox.add_source(room["talker_m"])
    shoebox.add_microphone(room["microphone_m"])
    shoebox.compute_rir()
    direct = room["distance_m"] / shoebox.c * RATE + pra.constants.get("frac_delay_length") // 2
    turns = np.fft.rfftfreq(RATE) * (CLICK - direct)
    return np.fft.irfft(np.fft.rfft(shoebox.rir[0][0], RATE) * np.exp(-2j * np.pi * turns))


@pytest.mark.parametrize("id", range(6))
def test_the_first_40_ms_are_those_of_the_image_method(id):
    click = np.zeros(RATE, np.float32)
    click[CLICK] = 0.5
    out = badline.Graph([{"type": "room", "rt60_s": {"min": 0.3, "max": 0.9}}])(click, RATE, id=id)
    # Each has its own filter against DC, and its own way of placing a reflection between samples.
    band = signal.butter(6, [500, 6000], "bandpass", fs=RATE, output="sos")
    ours, theirs = (
        signal.sosfiltfilt(band, response)[: CLICK + RATE * 38 // 1000]
        for response in (out.audio, their_response(out.trace[0]))
    )
    theirs *= ours[CLICK] / theirs[CLICK]
    reflections = slice(CLICK + 16, None)
    error = np.sum((ours - theirs)[reflections] ** 2) / np.sum(theirs[reflections] ** 2)
    assert 10 * np.log10(error) < -25
