import tracemalloc

import numpy as np
import pytest
from conftest import RATE, voice

import badline

LINE = badline.Graph("phone-line")
PCM = (voice(1) * 32768).round().astype(np.int16)
FLOATS = PCM.astype(np.float32) / 32768


def degrade(audio):
    return LINE(audio, RATE, id="a").audio


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


FORMS = {
    "float32": FLOATS.copy(),
    "float64": FLOATS.astype(np.float64),
    "int16": PCM.copy(),
    "big-endian int16": PCM.astype(">i2"),
    "big-endian float32": FLOATS.astype(">f4"),
    "read-only": read_only(FLOATS),
    "strided": np.repeat(FLOATS, 2)[::2],
    "strided int16": np.repeat(PCM, 3)[::3],
    "reversed view": FLOATS[::-1].copy()[::-1],
    "unaligned": np.frombuffer(b"\0" + FLOATS.tobytes(), np.float32, offset=1),
    "row": FLOATS[None],
    "column": FLOATS[:, None],
    "list": FLOATS.tolist(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_clip_gives_the_same_audio_and_is_left_unchanged(form):
    audio = FORMS[form]
    before = np.array(audio)
    np.testing.assert_array_equal(degrade(audio), degrade(FLOATS))
    np.testing.assert_array_equal(audio, before)


def test_tensors_give_the_same_audio():
    torch = pytest.importorskip("torch")
    floats = torch.tensor(FLOATS)
    strided = floats.repeat_interleave(2)[::2]
    with_grad = floats.clone().requires_grad_()
    for tensor in (floats, floats.double(), floats[None], torch.tensor(PCM), strided, with_grad):
        np.testing.assert_array_equal(degrade(tensor), degrade(FLOATS))
    short = floats.bfloat16()
    np.testing.assert_array_equal(degrade(short), degrade(short.float()))
    assert badline._arrays.as_samples(floats).ctypes.data == floats.data_ptr()
    with pytest.raises(badline.AudioError, match=r"on meta; pass audio.cpu\(\)"):
        degrade(floats.to("meta"))


def test_float32_is_not_copied_on_its_way_in_or_out():
    def peak_of_numpy_memory(audio):
        tracemalloc.start()
        degrade(audio)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    assert peak_of_numpy_memory(read_only(FLOATS)) < FLOATS.nbytes / 4
    assert peak_of_numpy_memory(PCM) >= FLOATS.nbytes


def test_output_is_writable_and_its_own():
    output = badline.Graph({"steps": []})(FLOATS, RATE, id="a").audio
    assert output.flags.writeable
    assert not np.shares_memory(output, FLOATS)


def test_an_empty_clip_stays_empty():
    assert degrade(np.zeros(0, np.float32)).shape == (0,)


@pytest.mark.parametrize(
    ("audio", "advice"),
    [
        (np.stack([FLOATS, FLOATS]), r"shape \(2, 16000\).*audio.mean.*graph.batch"),
        (np.float32(1)[None, None, None], r"shape \(1, 1, 1\)"),
        (PCM.astype(np.int32), "int32, whose full scale is ambiguous; pass int16"),
        (PCM.tolist(), "int64, whose full scale is ambiguous"),
        (PCM.astype(np.uint8), "uint8, whose full scale is ambiguous"),
        (PCM.astype(np.float32), "divide 16-bit values by 32768"),
        (np.append(FLOATS, np.nan), "NaN or infinite; pass finite samples"),
        (np.append(FLOATS, -np.inf), "NaN or infinite"),
        (FLOATS.astype(complex), "complex128; pass an array"),
        ("clip.wav", r"badline.load\(path\)"),
        (None, "NoneType"),
    ],
)
def test_ambiguous_audio_is_refused_with_advice(audio, advice):
    with pytest.raises(badline.AudioError, match=advice):
        degrade(audio)
    with pytest.raises(badline.AudioError, match=advice):
        LINE.batch([FLOATS, audio], RATE, ids=["a", "b"])


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({}, "id is missing; pass a name that stays the same"),
        ({"id": ""}, "the id is empty"),
        ({"id": 1.5}, "id is 1.5, which is not text"),
        ({"id": "a", "epoch": -1}, "epoch is -1; pass a whole number"),
        ({"id": "a", "epoch": 0.5}, "epoch is 0.5"),
        ({"id": "a", "sample_rate": None}, "sample_rate is None"),
        ({"id": "a", "sample_rate": 16}, "16"),
    ],
)
def test_bad_arguments_are_named(arguments, advice):
    with pytest.raises(ValueError, match=advice):
        LINE(FLOATS, **{"sample_rate": RATE, **arguments})


def test_a_batch_needs_an_id_for_each_clip():
    for ids in (None, "ab", ["a"]):
        with pytest.raises(badline.UsageError, match="pass"):
            LINE.batch([FLOATS, FLOATS], RATE, ids=ids)


def test_numbers_of_any_kind_will_do(graph):
    plain = graph(FLOATS, RATE, id="17", epoch=3)
    other = graph(FLOATS, 16000.0, id=np.int64(17), epoch=np.uint8(3))
    np.testing.assert_array_equal(other.audio, plain.audio)


def test_files_round_trip_and_resample(tmp_path):
    for name, format in (("a.wav", None), ("a.flac", None), ("\udcff.wav", "float")):
        badline.save(tmp_path / name, PCM, RATE, format=format)
        audio, rate = badline.load(tmp_path / name, offset_s=0.5, duration_s=0.25)
        assert rate == RATE
        np.testing.assert_array_equal(audio, FLOATS[8000:12000])
    assert len(badline.resample(FLOATS, RATE, 8000)) == 8000
    with pytest.raises(badline.AudioError, match="absent-\udcff"):
        badline.load(tmp_path / "absent-\udcff.wav")
    with pytest.raises(badline.UsageError, match="format is 'mp3'"):
        badline.save(tmp_path / "a.wav", PCM, RATE, format="mp3")
