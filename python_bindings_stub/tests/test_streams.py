import copy
import pickle
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from conftest import RATE, voice

import badline

AUDIO = voice(0)
LOSSY = badline.Graph([{"type": "opus", "bitrate_kbps": 12, "loss": {"rate": 0.2}}])
LINE = badline.Graph("phone-line")


def through(stream, audio=AUDIO, size=320):
    frames = [stream.process(audio[start : start + size]) for start in range(0, len(audio), size)]
    return np.concatenate([*frames, stream.finish()])


@pytest.mark.parametrize("size", [1, 320, 777, RATE])
def test_frames_of_any_size_give_the_clip_and_its_trace(size):
    whole = LOSSY(AUDIO, RATE, id=7, epoch=2)
    stream = LOSSY.stream(RATE, id=7, epoch=2)
    live = through(stream, size=size)
    assert (live.dtype, live.tobytes()) == (np.float32, whole.audio.tobytes())
    assert stream.trace == whole.trace


def test_the_output_trails_by_the_latency_unless_the_start_is_padded():
    plain = LOSSY.stream(RATE, id="a", output_rate=8000)
    padded = LOSSY.stream(RATE, id="a", output_rate=8000, pad_start=True)
    assert (plain.sample_rate, padded.latency) == (8000, plain.latency)
    assert plain.output_size(8000) == 4000 - plain.latency < 4000
    first = plain.process(AUDIO[:8000])
    frames = [padded.process(frame) for frame in AUDIO[:8000].reshape(-1, 320)]
    assert {len(frame) for frame in frames} == {160}
    np.testing.assert_array_equal(np.concatenate(frames), np.pad(first, (plain.latency, 0)))
    assert len(plain.process([])) == 0
    assert len(plain.finish()) == plain.latency


def test_it_takes_the_arrays_that_a_graph_takes():
    torch = pytest.importorskip("torch")
    pcm = badline.to_int16(AUDIO)
    floats = pcm / np.float32(32768)
    unaligned = np.frombuffer(b"\0" + floats.tobytes(), np.float32, offset=1)
    others = [np.frombuffer(pcm.tobytes(), np.int16), floats.astype(">f8"), floats[:, None]]
    others += [np.repeat(floats, 2)[::2], unaligned, floats.tolist(), torch.from_numpy(floats)]
    for audio in others:
        live = through(LINE.stream(RATE, id="a"), audio)
        np.testing.assert_array_equal(live, LINE(floats, RATE, id="a").audio)


@pytest.mark.parametrize(
    ("frame", "out", "advice"),
    [
        (np.zeros((320, 2), np.float32), None, "could be channels"),
        (np.zeros(320, np.int32), None, "ambiguous"),
        (b"\0\0", None, "bytes"),
        ([0, np.nan], None, "NaN"),
        ([0, 20000.0], None, "32768"),
        (AUDIO[:320], np.zeros(319, np.float32), "at least 320"),
        (AUDIO[:320], np.zeros(320), "float32"),
        (AUDIO[:320], np.frombuffer(bytes(1280), np.float32), "read-only"),
    ],
)
def test_a_refused_call_leaves_the_stream_as_it_was(frame, out, advice):
    stream, untouched = (LINE.stream(RATE, id="a", pad_start=True) for _ in range(2))
    with pytest.raises(badline.Error, match=advice):
        stream.process(frame, out=out)
    np.testing.assert_array_equal(through(stream), through(untouched))


def test_out_may_be_the_frame_or_one_channel_of_several():
    expected = LINE.stream(RATE, id="a").process(AUDIO)
    frame, stereo = AUDIO.copy(), np.zeros((RATE, 2), np.float32)
    for out in frame, stereo[:, 1]:
        result = LINE.stream(RATE, id="a").process(frame if out is frame else AUDIO, out=out)
        assert np.shares_memory(result, out)
        np.testing.assert_array_equal(result, expected)


def test_the_speaker_and_the_row_count_as_for_a_clip(manifest):
    steps = [{"type": "babble", "snr_db": 5, "when": {"domain": "cafe"}}]
    graph = badline.Graph(steps, speech=manifest)
    assert graph.stream(RATE, id="a", row={"domain": "car"}).trace == []
    alone = [{"audio_filepath": str(manifest.parent / "clip-01.flac"), "speaker": "speaker-1"}]
    graph = badline.Graph(steps, speech=alone)
    assert graph.stream(RATE, id="a", row={"domain": "cafe"}).trace[0]["type"] == "babble"
    for key in {"speaker": "speaker-1", "row": {}}, {"row": {"speaker": "speaker-1"}}:
        with pytest.raises(badline.Error, match="speaker"):
            graph.stream(RATE, id="a", **key | {"row": key["row"] | {"domain": "cafe"}})


def test_noise_goes_by_the_speech_level(noise):
    graph = badline.Graph([{"type": "noise", "snr_db": 10}], noise=noise)
    loud, quiet = (
        through(graph.stream(RATE, id="a", speech_level_dbov=level), 0 * AUDIO).std()
        for level in (np.float32(-20), -40)
    )
    assert loud / quiet == pytest.approx(10, rel=0.01)


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({}, "id is missing"),
        ({"id": "a", "epoch": -1}, "epoch is -1"),
        ({"id": "a", "output_rate": 8}, "rate"),
        ({"id": "a", "speech_level_dbov": 26}, "from -90 to 0"),
        ({"id": "a", "speech_level_dbov": "-26"}, "pass a number"),
    ],
)
def test_bad_options_are_named(options, advice):
    with pytest.raises(badline.Error, match=advice):
        LINE.stream(RATE, **options)


def test_a_finished_stream_keeps_its_trace_and_takes_no_more():
    stream = LINE.stream(RATE, id="a")
    through(stream)
    assert stream.trace[0]["type"] == "g711"
    with pytest.raises(badline.UsageError, match="has finished"):
        stream.process(AUDIO)


@pytest.mark.parametrize("duplicate", [pickle.dumps, copy.copy, copy.deepcopy])
def test_a_stream_cannot_be_pickled(duplicate):
    with pytest.raises(badline.UsageError, match="send the graph instead"):
        duplicate(LINE.stream(RATE, id="a"))


def test_streams_run_on_threads_and_outlive_their_graph(noise):
    steps = [{"type": "noise", "snr_db": 10}, {"type": "gsm"}]
    streams = [badline.Graph(steps, noise=noise).stream(RATE, id=id) for id in range(8)]
    graph = badline.Graph(steps, noise=noise)
    with ThreadPoolExecutor(4) as pool:
        threaded = list(pool.map(lambda id: through(graph.stream(RATE, id=id)), range(8)))
    np.testing.assert_array_equal(threaded, [through(stream) for stream in streams])


def test_a_second_thread_is_refused_and_harms_nothing():
    entered, leave = threading.Event(), threading.Event()

    @badline.register_step(streams=True)
    def waiting(sample_rate, rng):
        return lambda frame: (entered.set(), leave.wait(60), frame)[-1]

    stream = badline.Graph([{"type": "waiting"}]).stream(RATE, id="a")
    entered.clear()
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(stream.process, AUDIO)
        assert entered.wait(60)
        for use in (lambda: stream.process(AUDIO), stream.finish, lambda: stream.trace):
            with pytest.raises(badline.UsageError, match="another thread"):
                use()
        leave.set()
    np.testing.assert_array_equal([first.result(), stream.process(AUDIO)], [AUDIO, AUDIO])


def rustle(sample_rate, rng, level_db: float = -40):
    return lambda frame: frame + rng.normal(0, 10 ** (level_db / 20), len(frame))


def test_a_python_step_that_opts_in_serves_clips_streams_replays_and_pickles():
    badline.register_step(rustle, streams=True)
    steps = [{"type": "rustle", "level_db": {"min": -50, "max": -30}}, {"type": "g711"}]
    graph = badline.Graph(steps)
    whole = graph(AUDIO, RATE, id="a")
    for same in (
        through(graph.stream(RATE, id="a"), size=77),
        graph.replay(AUDIO, RATE, whole.trace).audio,
        pickle.loads(pickle.dumps(graph)).batch([AUDIO] * 4, RATE, ids=[*"abcd"])[0].audio,
    ):
        np.testing.assert_array_equal(same, whole.audio)
    # The step that measures the made-up voice after it must not use up its draws.
    measured = badline.Graph([steps[0], {"type": "colored_noise", "snr_db": 100}])
    alone = badline.Graph(steps[:1])(AUDIO, RATE, id="a").audio
    assert (alone - AUDIO).std() > 0.003
    np.testing.assert_allclose(through(measured.stream(RATE, id="a")), alone, atol=1e-4)


def test_a_python_step_that_has_not_is_refused_by_name():
    badline.register_step(lambda audio, rate, rng: audio[::-1], name="backwards")
    with pytest.raises(badline.UsageError, match="'backwards' needs the whole clip"):
        badline.Graph([{"type": "backwards", "p": 0.01}]).stream(RATE, id="a")


@pytest.mark.parametrize(
    ("name", "function", "advice"),
    [
        ("of_a_clip", lambda audio, rate, rng: audio, r"must take \(sample_rate, rng\)"),
        ("no_function", lambda rate, rng: None, "must return a function of a frame"),
        ("no_frame", lambda rate, rng: lambda frame: None, "returned None"),
        ("half_frame", lambda rate, rng: lambda frame: frame[::2], "320 samples into 160"),
        ("nan_frame", lambda rate, rng: lambda frame: frame * np.nan, "'nan_frame' returned"),
    ],
)
def test_a_bad_streaming_step_is_refused(name, function, advice):
    with pytest.raises(badline.Error, match=advice):
        badline.register_step(function, name=name, streams=True)
        through(badline.Graph([{"type": name}]).stream(RATE, id="a"))


def test_a_steps_exception_reaches_the_caller_and_ends_the_stream():
    badline.register_step(lambda rate, rng: lambda frame: 1 / 0, name="failing", streams=True)
    stream = badline.Graph([{"type": "failing"}]).stream(RATE, id="a")
    with pytest.raises(ZeroDivisionError):
        stream.process(AUDIO)
    with pytest.raises(badline.UsageError, match="failed in an earlier call"):
        stream.process(AUDIO)


def test_to_int16_rounds_as_files_do_and_never_wraps(tmp_path):
    audio = np.append(AUDIO, np.float32([1, -1]))
    badline.save(tmp_path / "a.wav", audio, RATE)
    assert (tmp_path / "a.wav").read_bytes()[44:] == badline.to_int16(audio).tobytes()
    for sample in 1.5, np.nan:
        with pytest.raises(badline.AudioError, match="full scale is 1"):
            badline.to_int16([sample])


def test_the_manual_has_the_presets_latencies():
    page = (Path(__file__).parents[2] / "docs/streams.md").read_text()
    rows = re.findall(r"^\| `([\w-]+)` \| (\d+) \| \d+ \| (\d+) \|$", page, re.MULTILINE)
    assert len(rows) > 9
    for preset, least_ms, most_ms in rows:
        graph = badline.Graph(preset)
        for id in range(4):
            assert int(least_ms) <= round(graph.stream(RATE, id=id).latency / 16) <= int(most_ms)


@pytest.mark.parametrize("step", ["babble", "overlap"])
def test_a_speech_clip_that_is_damaged_further_on_is_passed_over(step, tmp_path):
    for name in "abc":
        badline.save(tmp_path / f"{name}.flac", voice(ord(name)), RATE)
    damaged = tmp_path / "damaged.flac"
    badline.save(damaged, np.random.default_rng(0).normal(0, 0.1, 60 * RATE), RATE)
    with damaged.open("r+b") as file:
        file.seek(damaged.stat().st_size * 6 // 10)
        file.write(bytes(9000))
    graph = badline.Graph([{"type": step, "snr_db": 10}], speech=tmp_path)
    traces = [graph.stream(RATE, id=id).trace for id in range(6)]
    assert {name for (entry,) in traces for name in entry.get("unreadable", [])} == {"damaged"}


def test_a_stream_and_a_clip_list_what_lc3_measures_in_one_order():
    graph = badline.Graph([{"type": "lc3", "frame_ms": 7.5}])
    for (entry,) in graph(AUDIO, RATE, id=1).trace, graph.stream(RATE, id=1).trace:
        assert list(entry)[-3:] == ["packets", "lost_packets", "coded_kbps"]
        assert entry["coded_kbps"] == 32
