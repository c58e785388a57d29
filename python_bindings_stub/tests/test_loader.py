import json
import multiprocessing
import os
import shutil
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import RATE, interrupt_soon, read_rows, voice, write_rows

import badline


def ids_of(batches):
    return [batch["id"] for batch in batches]


def absolute_rows(manifest):
    return [
        row | {"audio_filepath": str(manifest.parent / row["audio_filepath"])}
        for row in read_rows(manifest)
    ]


@pytest.fixture
def make(manifest, graph):
    return lambda **options: badline.Loader(manifest, graph, **{"batch_size": 4, **options})


def test_each_pass_is_the_next_epoch_in_a_new_order(make, check_batch):
    loader = make()
    orders = []
    for epoch in range(2):
        batches = list(loader)
        assert len(batches) == len(loader) == 6
        for batch in batches:
            check_batch(batch, epoch)
        orders.append([id for ids in ids_of(batches) for id in ids])
    assert orders[0] != orders[1]
    assert sorted(orders[0]) == sorted(orders[1]) == [f"clip-{index:02}" for index in range(23)]


def test_a_pass_that_is_cut_short_is_not_repeated_unless_asked(make):
    loader = make()
    iter(loader)
    first, second = next(iter(loader)), next(iter(loader))
    assert (first["epoch"], second["epoch"]) == (0, 1)
    loader.set_epoch(1)
    assert next(iter(loader))["id"] == second["id"]


@pytest.mark.parametrize("world_size", [2, 5])
def test_ranks_share_the_clips_in_equal_numbers_of_batches(make, check_batch, world_size):
    ranks = [
        list(make(batch_duration_s=3, rank=rank, world_size=world_size))
        for rank in range(world_size)
    ]
    assert len({len(batches) for batches in ranks}) == 1
    ids = [id for batches in ranks for batch in batches for id in batch["id"]]
    assert len(ids) == len(set(ids)) == 23
    check_batch(ranks[-1][0], 0)


def test_buckets_work_on_a_folder_without_durations(manifest, tmp_path):
    for path in manifest.parent.glob("*.flac"):
        (tmp_path / path.name).write_bytes(path.read_bytes())
    loader = badline.Loader(tmp_path, badline.Graph({"steps": []}), batch_size=4, buckets=6)
    assert max(np.ptp(batch["lengths"]) for batch in loader) == 3 * 800


@pytest.mark.parametrize("used", [1, 4, 6])
@pytest.mark.parametrize("sets_epoch", [False, True])
def test_it_resumes_where_the_reader_was(make, used, sets_epoch):
    loader = make(buckets=2)
    loader.set_epoch(3)
    whole = []
    for _ in range(2):
        for batch in loader:
            whole.append(batch["audio"].tobytes())
            if len(whole) == used:
                state = json.dumps(loader.state_dict())
    resumed = make(buckets=2, threads=3)
    resumed.load_state_dict(json.loads(state))
    rest = []
    for epoch in range(resumed.epoch, 5):
        if sets_epoch:
            resumed.set_epoch(epoch)
        rest += [batch["audio"].tobytes() for batch in resumed]
    assert rest == whole[used:]


def test_other_settings_can_resume_only_between_epochs(make):
    loader = make()
    for _ in loader:
        with pytest.raises(badline.UsageError, match=r"other clips.*set_epoch\(1\)"):
            make(batch_size=5).load_state_dict(loader.state_dict())
    other = make(batch_size=5)
    other.load_state_dict(loader.state_dict())
    assert next(iter(other))["epoch"] == 1
    with pytest.raises(badline.UsageError, match="not the state_dict"):
        other.load_state_dict({"epoch": 1})


def test_a_state_from_the_last_batch_leaves_no_empty_epoch(make):
    loader = make()
    state = [loader.state_dict() for _ in loader][-1]
    for told, epochs in (None, [1] * 6), (1, [1] * 6), (0, []):
        resumed = make()
        resumed.load_state_dict(state)
        if told is not None:
            resumed.set_epoch(told)
        assert [batch["epoch"] for batch in resumed] == epochs


@pytest.mark.parametrize("changed", ["clips/3.wav", "noise/noise-1.wav"])
def test_a_state_takes_a_copy_of_its_audio_and_no_other(noise, tmp_path, changed):
    def loader_in(folder):
        recipe = {"steps": [{"type": "noise", "snr_db": 10}]}
        graph = badline.Graph(recipe, noise=folder / "noise")
        return badline.Loader(folder / "clips", graph, batch_size=2)

    here = shutil.copytree(noise, tmp_path / "here/noise").parent
    (here / "clips").mkdir()
    for index in range(6):
        badline.save(here / f"clips/{index}.wav", voice(index), RATE)
    loader = loader_in(here)
    batches = iter(loader)
    next(batches)
    there = shutil.copytree(here, tmp_path / "there")
    resumed = loader_in(there)
    resumed.load_state_dict(state := loader.state_dict())
    np.testing.assert_array_equal(next(iter(resumed))["audio"], next(batches)["audio"])
    badline.save(there / changed, badline.load(there / changed)[0][::-1], RATE)
    with pytest.raises(badline.UsageError, match="other audio under the same names"):
        loader_in(there).load_state_dict(state)


def test_a_state_reads_little_of_a_large_corpus(tmp_path):
    def bytes_read():
        return int(Path("/proc/self/io").read_text().split()[1])

    for index in range(4):
        with open(tmp_path / f"{index}.wav", "wb") as sparse:
            sparse.truncate(2**30)
    loader = badline.Loader(tmp_path, badline.Graph({"steps": []}), batch_size=2)
    before = bytes_read()
    loader.state_dict()
    assert 2**25 < bytes_read() - before < 2**26 + 2**20


def test_a_bad_clip_raises_or_is_reported(manifest, graph, tmp_path):
    rows = [*absolute_rows(manifest)[:3], {"audio_filepath": "gone.wav"}]
    broken = write_rows(tmp_path / "broken.jsonl", rows)
    with pytest.raises(badline.AudioError, match=r"clip 'gone'.*gone.wav"):
        list(badline.Loader(broken, graph, batch_size=2))
    loader = badline.Loader(broken, graph, batch_size=3, shuffle=False, skip_bad_clips=True)
    with pytest.warns(UserWarning, match="left out clip 'gone'"):
        batches = list(loader)
    assert ids_of(batches) == [["clip-00", "clip-01", "clip-02"], []]
    assert batches[1]["audio"].shape == (0, 0)
    assert [failure.id for failure in loader.failures] == ["gone"]


def test_fields_follow_a_speed_change(manifest, tmp_path):
    words = [{"word": "a", "start": 0.1, "end": 0.2}]
    rows = absolute_rows(manifest)[1:3]
    rows[0] |= {"offset": 0.2, "duration": 0.4, "words": words}
    faster = badline.Graph({"steps": [{"type": "speed", "factor": 2}]})
    [batch] = badline.Loader(
        write_rows(tmp_path / "m.jsonl", rows), faster, batch_size=2, shuffle=False
    )
    assert batch["words"] == [[{"word": "a", "start": 0.05, "end": 0.1}], None]
    assert (batch["offset"][0], batch["duration"][0]) == (0.2, 0.2)


def test_leaving_a_pass_ends_its_threads(make):
    before = set(os.listdir("/proc/self/task"))
    batches = iter(make(batch_size=1, threads=3, prefetch=1))
    next(batches)
    own = set(os.listdir("/proc/self/task")) - before
    assert len(own) == 3
    batches.close()
    time.sleep(0.05)  # A thread is listed for a moment after it is joined.
    assert not own & set(os.listdir("/proc/self/task"))


def test_ctrl_c_stops_the_wait_for_a_batch(manifest):
    started = []
    badline.register_step(
        lambda audio, rate, rng: started.append(threading.Event().wait(0.2)) or audio, name="wait"
    )
    graph = badline.Graph({"steps": [{"type": "wait"}]})
    interrupt_soon()
    with pytest.raises(KeyboardInterrupt):
        list(badline.Loader(manifest, graph, batch_size=23, threads=1))
    assert len(started) < 23


def test_a_forked_child_must_begin_its_own_pass_and_can(make):
    loader = make(batch_size=1, prefetch=1)
    batches = iter(loader)
    next(batches)

    def child():
        with pytest.raises(badline.UsageError, match="begun before a fork"):
            next(batches)
        assert len(list(loader)) == 23

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(120)
    assert process.exitcode == 0
    assert len(list(batches)) == 22


def test_a_recipe_in_place_of_a_graph_is_named(manifest):
    with pytest.raises(badline.UsageError, match=r"pass a badline\.Graph"):
        badline.Loader(manifest, "call-train", batch_size=2)


def test_the_example_runs(run_example, manifest, noise):
    assert "resumed" in run_example("native_loader.py", manifest, noise)
