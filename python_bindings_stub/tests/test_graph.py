import json
import multiprocessing
import pickle
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import RATE, interrupt_soon, voice

import badline

AUDIO = voice(99)
IDS = [f"id-{index}" for index in range(16)]


def degrade_all(graph):
    return [graph(AUDIO, RATE, id=id, epoch=2).audio.tobytes() for id in IDS]


def test_a_preset_a_file_and_a_dict_make_the_same_graph(tmp_path):
    preset = badline.Graph("voip", seed=2**64 - 1)
    (tmp_path / "mine.yaml").write_text(badline.presets()["voip"])
    for recipe in (tmp_path / "mine.yaml", str(tmp_path / "mine.yaml"), preset.recipe):
        assert degrade_all(badline.Graph(recipe, seed=preset.seed)) == degrade_all(preset)
    assert degrade_all(badline.Graph("voip")) != degrade_all(preset)


def test_a_dict_may_hold_tuples_and_numpy_numbers():
    step = {"type": "gain", "gain_db": {"choice": np.array([-6.0])}, "p": np.float32(1)}
    output = badline.Graph({"steps": (step,)})(AUDIO, RATE, id="a")
    assert output.trace == [{"type": "gain", "gain_db": -6.0}]


def test_bad_recipes_say_what_is_wrong():
    endless = {"steps": []}
    endless["steps"].append(endless)
    for recipe, advice in (
        ({"steps": [{"type": "gian"}]}, "did you mean 'gain'"),
        ({"steps": [{"type": object()}]}, "expected numbers, text, lists and dicts"),
        ({"steps": [{"type": "gain", "gain_db": float("nan")}]}, "gain_db"),
        (endless, "nest more than"),
        ("call-train", "pass noise="),
    ):
        with pytest.raises(badline.UsageError, match=advice):
            badline.Graph(recipe)


def test_batches_and_threads_give_what_single_calls_give(graph):
    alone = degrade_all(graph)
    for threads in (1, 3):
        outputs = graph.batch(np.tile(AUDIO, (16, 1)), RATE, ids=IDS, epoch=2, threads=threads)
        assert [output.audio.tobytes() for output in outputs] == alone
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(degrade_all, [graph] * 3)) == [alone] * 3


def test_a_trace_replays_after_a_trip_through_json(graph):
    for id in IDS:
        output = graph(AUDIO, RATE, id=id)
        for trace in (output.trace, json.dumps(output.trace)):
            np.testing.assert_array_equal(graph.replay(AUDIO, RATE, trace).audio, output.audio)
        assert output.map_time(1) == pytest.approx(output.duration_s, abs=1 / RATE)


def test_a_graph_pickles_small_and_finds_its_banks_from_any_folder(
    graph, manifest, noise, monkeypatch
):
    monkeypatch.chdir(manifest.parent)
    used = badline.Graph("call-train", seed=5, noise=noise, speech=manifest.name)
    alone = degrade_all(used)
    pickled = pickle.dumps(used)
    monkeypatch.chdir("/")
    assert len(pickled) < 2000
    assert degrade_all(pickle.loads(pickled)) == alone == degrade_all(graph)


def test_unpickling_raises_if_a_bank_has_changed(noise, tmp_path):
    shutil.copytree(noise, tmp_path / "noise")
    pickled = pickle.dumps(badline.Bank(tmp_path / "noise"))
    (tmp_path / "noise/noise-0.wav").unlink()
    with pytest.raises(badline.UsageError, match="lists other clips"):
        pickle.loads(pickled)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_give_the_same_audio_while_the_parent_is_at_work(graph, method):
    alone = degrade_all(graph)
    context = multiprocessing.get_context(method)
    with ThreadPoolExecutor(1) as background:
        busy = background.submit(graph.batch, [AUDIO] * 160, RATE, ids=IDS * 10, threads=2)
        results = context.Queue()
        worker = context.Process(target=put_degraded, args=(graph, results))
        worker.start()
        assert results.get(timeout=120) == alone
        worker.join()
        busy.result()


def put_degraded(graph, results):
    results.put(degrade_all(graph))


def test_other_threads_run_during_a_call():
    graph = badline.Graph({"steps": [{"type": "opus", "bitrate_kbps": 24}]})
    audio = voice(0, 20)
    calling, seen = threading.Event(), []
    watcher = threading.Thread(target=lambda: calling.wait() and seen.append(True))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # Now a thread gets the GIL only if another gives it up.
    try:
        watcher.start()
        calling.set()
        for _ in range(100):
            if not seen:
                graph(audio, RATE, id="a")
        assert seen
    finally:
        sys.setswitchinterval(interval)


def test_ctrl_c_stops_a_batch():
    graph = badline.Graph({"steps": [{"type": "opus", "bitrate_kbps": 24}]})
    # The last clip would raise another error, if the batch ever came to it.
    audios = [AUDIO] * 20000 + [AUDIO * np.nan]
    interrupt_soon()
    with pytest.raises(KeyboardInterrupt) as caught:
        graph.batch(audios, RATE, ids=range(len(audios)), threads=2)
    assert caught.value.__context__ is None


def test_a_row_keeps_its_own_voices_out_of_babble_and_a_second_pass_draws_anew(manifest):
    recipe = {"steps": [{"type": "babble", "voices": 60, "snr_db": 20}]}
    graph = badline.Graph(recipe, speech=manifest)
    audio = badline.load(manifest.parent / "clip-00.flac")[0][100:]

    def heard(**row):
        sources = graph(audio, 16000, id="cut", row=row).trace[0]["sources"]
        return [int(source["file"][-2:]) for source in sources]

    assert set(heard(tensor=audio)) == set(range(23))
    assert set(heard(audio_filepath=manifest.parent / "clip-00.flac")) == set(range(1, 23))
    row = {"recording_id": "clip-00", "turns": [{"speaker": "speaker-1"}]}
    assert {index % 8 for index in heard(**row)} == set(range(2, 8))
    assert 1 not in {index % 8 for index in heard(speaker_id="speaker-1")}
    assert heard(trace="[]") != heard()
