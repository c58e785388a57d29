"""One table of promises, for every route, under each real trainer, with one and two processes."""

import contextlib
import functools
import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import RATE, voice, write_rows
from under_trainers import CLIPS, EPOCHS, GRAPH, PINNED, ROUTES, STEPS, digest

import badline

TABLE = [
    (trainer, ranks, route) for trainer in ROUTES for ranks in (1, 2) for route in ROUTES[trainer]
]
# The Trainer makes its own batches, so it cannot take the native loader.
TRAINED = [case for case in TABLE if (case[0], case[2]) != ("transformers", "native")]
LINES = {
    "lightning": "callbacks=[badline.lightning.EpochCallback()]",
    "accelerate": "set_epoch(epoch)",
    "transformers": "callbacks=[badline.huggingface.EpochCallback()]",
}


def table(cases):
    return pytest.mark.parametrize(("trainer", "ranks", "route"), cases)


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    rows = []
    for index in range(CLIPS):
        audio = voice(index, 0.2 + index / 100)
        badline.save(path := folder / f"{index}.wav", audio, RATE)
        rows.append({"audio_filepath": str(path), "duration": len(audio) / RATE, "text": "x"})
    return badline.Clips(write_rows(folder / "train.jsonl", rows))


def launch(ranks, manifest, folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    loopback = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port), "GLOO_SOCKET_IFNAME": "lo"}
    script = Path(__file__).with_name("under_trainers.py")
    command = [sys.executable, script, str(ranks), manifest, folder]
    environment = os.environ | loopback | {"OMP_NUM_THREADS": "1"}
    with subprocess.Popen(command, env=environment, start_new_session=True) as first_rank:
        try:
            return first_rank.wait(1200)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(first_rank.pid, signal.SIGKILL)


@pytest.fixture(scope="module")
def heard(clips, tmp_path_factory):
    """Each case's record, rank by rank, with every clip as its (id, epoch)."""
    names = {
        digest(GRAPH(*clips.load(index), id=clip.id, epoch=epoch).audio): (clip.id, epoch)
        for index, clip in enumerate(clips)
        for epoch in range(PINNED + 1)
    }
    assert len(names) == CLIPS * (PINNED + 1)

    def named(record):
        parts = ("train", "validation")
        return record | {part: [[names[d] for d in ds] for ds in record[part]] for part in parts}

    @functools.cache
    def run(ranks):
        folder = tmp_path_factory.mktemp("training")
        return launch(ranks, clips.source, folder), folder

    def cases(trainer, ranks, route):
        status, folder = run(ranks)
        assert status == 0
        files = (folder / f"{rank}.json" for rank in range(ranks))
        by_rank = [json.loads(file.read_text())[f"{trainer}-{route}"] for file in files]
        return {case: [named(records[case]) for records in by_rank] for case in by_rank[0]}

    return cases


def passes(records, part):
    """What the ranks together heard in each pass, sorted."""
    assert [record.get("error") for record in records] == [None] * len(records)
    assert {len(record[part]) for record in records} == {EPOCHS * STEPS}
    return [
        sorted(clip for r in records for batch in r[part][at : at + STEPS] for clip in batch)
        for at in range(0, EPOCHS * STEPS, STEPS)
    ]


def every_clip(clips, epochs):
    return [sorted((clip.id, epoch) for clip in clips) for epoch in epochs]


def assert_refused_at_once(records, advice):
    for record in records:
        assert advice in record["error"]
        assert record["train"] == []


@table(TRAINED)
def test_the_ranks_hear_each_clip_once_in_each_new_epoch(heard, clips, trainer, ranks, route):
    records = heard(trainer, ranks, route)["unbroken"]
    assert passes(records, "train") == every_clip(clips, range(EPOCHS))
    ids = [[id for id, _ in batch] for batch in records[0]["train"]]
    assert ids[:STEPS] != ids[STEPS : 2 * STEPS]


@table(TRAINED)
def test_a_resumed_run_has_the_batches_of_an_unbroken_one(heard, trainer, ranks, route):
    cases = heard(trainer, ranks, route)
    resumed = [name for name in cases if name.startswith("resumed after")]
    assert resumed
    for name in resumed:
        done = int(name.split()[2].rstrip(":"))
        rest = [record["train"][done:] for record in cases["unbroken"]]
        assert [record["train"] for record in cases[name]] == rest, name


@table(TRAINED)
def test_a_pinned_set_stays_at_its_epoch(heard, clips, trainer, ranks, route):
    # The Trainer validates with the training collator, which then keeps to epoch 0.
    epoch = 0 if (trainer, route) == ("transformers", "collator") else PINNED
    records = heard(trainer, ranks, route)["unbroken"]
    assert passes(records, "validation") == every_clip(clips, [epoch] * EPOCHS)


@table(TRAINED)
def test_with_no_epoch_set_it_is_right_or_names_the_line(heard, clips, trainer, ranks, route):
    records = heard(trainer, ranks, route)["untold"]
    if route in ("native", "torch", "sampler", "stateful") and (trainer, ranks) != (
        "transformers",
        2,
    ):
        assert passes(records, "train") == every_clip(clips, range(EPOCHS))
    else:
        assert_refused_at_once(records, LINES[trainer])


@table([c for c in TABLE if c[0] == "accelerate" and c[2] not in ("native", "lhotse")])
def test_accelerate_cannot_skip_into_an_unknown_epoch(heard, trainer, ranks, route):
    assert_refused_at_once(heard(trainer, ranks, route)["resumed untold"], LINES[trainer])


@table([c for c in TABLE if c[:2] == ("accelerate", 2) and c[2] not in ("native", "lhotse")])
def test_sharding_twice_is_refused(heard, trainer, ranks, route):
    assert_refused_at_once(heard(trainer, ranks, route)["sharded twice"], "sharded already")


@table([case for case in TABLE if case[0] == "lightning"])
def test_a_loader_may_be_made_before_lightning_launches(heard, clips, trainer, ranks, route):
    records = heard(trainer, ranks, route)["made before the group"]
    if (ranks, route) == (2, "lhotse"):  # Its sampler has taken its rank by then.
        assert_refused_at_once(records, "inside train_dataloader()")
    else:
        assert passes(records, "train") == every_clip(clips, range(EPOCHS))


if "native" in ROUTES["transformers"]:

    @table([case for case in TABLE if case not in TRAINED])
    def test_the_trainer_is_sent_from_the_loader_to_the_dataset(heard, trainer, ranks, route):
        records = heard(trainer, ranks, route)["unbroken"]
        assert_refused_at_once(records, "badline.torch.ManifestDataset")
