import multiprocessing
import pickle
import subprocess
import sys
from typing import Literal

import numpy as np
import pytest
from conftest import RATE, voice

import badline

AUDIO = voice(0)


def hiss(audio, sample_rate, rng, level_db=-40, shape: "Literal['flat', 'rising']" = "flat"):
    """Adds hiss."""
    audio += rng.normal(0, 10 ** (level_db / 20), len(audio)).astype(np.float32)
    return audio


def graph_of(*steps, seed=0):
    return badline.Graph({"steps": steps}, seed=seed)


def run(graph, id="a", epoch=0):
    return graph(AUDIO, RATE, id=id, epoch=epoch).audio.tobytes()


@pytest.fixture(autouse=True)
def registered():
    badline.register_step(hiss)


def test_its_generator_follows_the_seed_the_id_the_epoch_and_nothing_else():
    graph = graph_of({"type": "hiss"})
    others = [run(graph, id="b"), run(graph, epoch=1), run(graph_of({"type": "hiss"}, seed=1))]
    assert len({run(graph), *others}) == 4
    assert run(graph) == run(graph_of({"type": "gain", "gain_db": 0}, {"type": "hiss"}))
    np.testing.assert_array_equal(AUDIO, voice(0))


def test_its_parameters_are_drawn_traced_checked_and_replayed():
    graph = graph_of({"type": "hiss", "level_db": {"min": -50, "max": -30}})
    output = graph(AUDIO, RATE, id="a")
    measured_db = 20 * np.log10((output.audio - AUDIO).std())
    assert measured_db == pytest.approx(output.trace[0]["level_db"], abs=0.2)
    np.testing.assert_array_equal(graph.replay(AUDIO, RATE, output.trace).audio, output.audio)
    assert badline.step_types()["hiss"]["summary"] == "Adds hiss."
    with pytest.raises(badline.UsageError, match="did you mean 'level_db'"):
        graph_of({"type": "hiss", "level": 3})
    with pytest.raises(badline.UsageError, match="one of flat, rising"):
        graph_of({"type": "hiss", "shape": "round"})


def test_parameters_get_the_types_they_declare():
    seen = {}

    @badline.register_step
    def typed(audio, sample_rate, rng, count: int, on=True, word="w", cut: float | None = None):
        seen.update(count=count, on=on, word=word, cut=cut)
        return audio

    run(graph_of({"type": "typed", "count": 2.0}))
    assert repr(seen) == "{'count': 2, 'on': True, 'word': 'w', 'cut': None}"
    with pytest.raises(badline.UsageError, match="'count' is missing"):
        graph_of({"type": "typed"})


def test_it_runs_on_threads_and_in_a_process_that_never_registered_it():
    graph = graph_of({"type": "one_of", "steps": [{"type": "hiss"}]})
    outputs = graph.batch([AUDIO] * 6, RATE, ids=["a", "b", "c", "d", "e", "f"], threads=3)
    assert [output.audio.tobytes() for output in outputs] == [run(graph, id) for id in "abcdef"]
    assert run(pickle.loads(pickle.dumps(graph))) == run(graph)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply_async(run, (graph,)).get(120) == run(graph)


def test_its_exception_reaches_the_caller_from_any_thread(manifest):
    badline.register_step(lambda audio, rate, rng: 1 / 0, name="divide")
    graph = graph_of({"type": "divide"})
    with pytest.raises(ZeroDivisionError):
        graph.batch([AUDIO] * 8, RATE, ids=range(8), threads=4)
    with pytest.raises(ZeroDivisionError):
        list(badline.Loader(manifest, graph, batch_size=2))


@pytest.mark.parametrize(
    ("name", "function", "advice"),
    [
        ("none", lambda audio, rate, rng: None, "returned None"),
        ("nan", lambda audio, rate, rng: audio * np.nan, "'nan' returned samples that are NaN"),
        ("half", lambda audio, rate, rng: audio[::2], "16000 samples into 8000.*stretches=True"),
        ("short", lambda audio: audio, r"must take \(audio, sample_rate, rng\)"),
        ("open", lambda audio, rate, rng, **rest: audio, r"'\*\*rest' must be a float"),
        ("gain", lambda audio, rate, rng: audio, "already a step named 'gain'"),
        ("hiss", lambda audio, rate, rng: audio, "already a step named 'hiss'"),
    ],
)
def test_a_bad_step_is_refused(name, function, advice):
    with pytest.raises(badline.Error, match=advice):
        badline.register_step(function, name=name)
        run(graph_of({"type": name}))


def test_a_stretch_is_recorded():
    badline.register_step(lambda audio, rate, rng: audio[::2], name="double", stretches=True)
    assert graph_of({"type": "double"})(AUDIO, RATE, id="a").map_time(0.5) == 0.25


def test_defining_it_again_leaves_earlier_graphs_alone():
    graphs = []
    for gain in (0.5, 0.25):
        badline.register_step(lambda audio, rate, rng, gain=gain: audio * gain, name="again")
        graphs.append(graph_of({"type": "again"}))
    assert [run(graph) for graph in graphs] == [(AUDIO / 2).tobytes(), (AUDIO / 4).tobytes()]


def test_the_interpreter_ends_cleanly_with_a_loader_in_a_python_step(manifest):
    code = """if True:
        import sys, time, badline
        badline.register_step(lambda audio, rate, rng: time.sleep(0.01) or audio, name="slow")
        graph = badline.Graph({"steps": [{"type": "slow"}]})
        next(iter(badline.Loader(sys.argv[1], graph, batch_size=1, threads=3)))
        kept = iter(badline.Loader(sys.argv[1], graph, batch_size=1, threads=3))
        next(kept)
    """
    ended = subprocess.run([sys.executable, "-c", code, manifest], capture_output=True, timeout=120)
    assert (ended.returncode, ended.stderr) == (0, b"")


def test_the_example_runs(run_example, manifest, tmp_path):
    printed = run_example("python_step.py", manifest.parent / "clip-01.flac", tmp_path / "a.wav")
    assert "flutter" in printed and "the same audio" in printed
    assert (tmp_path / "a.wav").exists()
