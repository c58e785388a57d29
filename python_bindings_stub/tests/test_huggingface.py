import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import RATE, voice

import badline
from badline.huggingface import Transform

datasets = pytest.importorskip("datasets")


@pytest.fixture(params=["arrays", "paths", "encoded", "decoded"])
def dataset(request, manifest):
    clips = list(badline.Clips(manifest))[:6]
    audio = [clip.path for clip in clips]
    if request.param == "arrays":
        audio = [{"array": badline.load(path)[0], "sampling_rate": RATE} for path in audio]
    elif request.param != "paths":
        audio = [{"bytes": Path(path).read_bytes(), "path": None} for path in audio]
    rows = datasets.Dataset.from_dict({"id": [clip.id for clip in clips], "audio": audio})
    if request.param == "decoded":
        pytest.importorskip("torchcodec")
    if request.param in ("encoded", "decoded"):
        return rows.cast_column("audio", datasets.Audio(decode=request.param == "decoded"))
    return rows


@pytest.fixture
def check_rows(expected):
    def check(rows, epoch, count=6, tolerance=0):
        rows = list(rows)
        assert len(rows) == count
        for row in rows:
            output = expected(row["id"], epoch)
            np.testing.assert_allclose(row["audio"]["array"], output.audio, 0, tolerance)
            assert row["audio"]["sampling_rate"] == RATE
            assert json.loads(row["trace"]) == output.trace

    return check


@pytest.mark.parametrize("options", [{}, {"batched": True, "batch_size": 4}])
def test_map(dataset, graph, check_rows, options):
    is_feature = isinstance(dataset.features["audio"], datasets.Audio)
    if is_feature:
        pytest.importorskip("torchcodec")
    mapped = dataset.map(Transform(graph, epoch=2), **options)
    if is_feature:
        assert mapped.features["audio"] == dataset.features["audio"]
        mapped = mapped.cast_column("audio", datasets.Audio())
    check_rows(mapped, 2, tolerance=1 / 32768 if is_feature else 0)


def test_map_on_a_stream(dataset, graph, check_rows):
    transform = Transform(graph)
    stream = dataset.to_iterable_dataset().map(transform).shuffle(seed=0)
    for epoch in (0, 1):
        transform.set_epoch(epoch)
        check_rows(stream, epoch)


def test_with_transform_follows_the_epoch_through_later_steps(dataset, graph, check_rows):
    transform = Transform(graph)
    view = dataset.with_transform(transform).shuffle(seed=0).select(range(5))
    for epoch in (0, 1):
        transform.set_epoch(epoch)
        check_rows(view, epoch, 5)
    assert len(view[:2]["audio"]) == 2
    assert len(set(view["id"])) == 5


@pytest.mark.parametrize("dataset", ["paths"], indirect=True)
def test_the_cache_of_map_tells_epochs_apart_and_processes_agree(
    dataset, graph, check_rows, tmp_path
):
    dataset.save_to_disk(tmp_path / "stored")
    stored = datasets.load_from_disk(tmp_path / "stored")
    mapped = [stored.map(Transform(graph, epoch=epoch), num_proc=2) for epoch in (0, 1, 0)]
    for rows, epoch in zip(mapped, (0, 1, 0), strict=True):
        check_rows(rows, epoch)
    assert mapped[0].cache_files == mapped[2].cache_files


@pytest.mark.parametrize("changed", ["clip.wav", "noise/noise-0.wav"])
@pytest.mark.parametrize("form", ["path", "feature", "in a function", "in another column"])
def test_the_cache_of_map_notices_other_audio_under_a_name(noise, tmp_path, changed, form):
    path = str(tmp_path / "clip.wav")
    badline.save(path, voice(0), RATE)
    shutil.copytree(noise, tmp_path / "noise", ignore=shutil.ignore_patterns("*-[12].wav"))
    column = "file" if form == "in another column" else "audio"
    rows = datasets.Dataset.from_dict({"id": ["a"], column: [path]})
    if form == "feature":
        rows = rows.cast_column("audio", datasets.Audio())
    # `save_to_disk` would take the audio into the table.
    rows = rows.map(
        lambda row: {"n": 1}, input_columns="id", cache_file_name=str(tmp_path / "a.arrow")
    )

    def mapped():
        graph = badline.Graph({"steps": [{"type": "noise", "snr_db": 0}]}, noise=tmp_path / "noise")
        transform = Transform(graph, epoch=0)
        made = rows.map(
            transform
            if form in ("path", "feature")
            else lambda row: transform({"id": row["id"], "audio": row[column]})
        )
        wanted = graph(*badline.load(path), id="a").audio
        np.testing.assert_allclose(made[0]["audio"]["array"], wanted, 0, 1 / 32768)
        return made.cache_files

    first = mapped()
    assert first
    assert (mapped() == first) == (form != "in another column")
    badline.save(tmp_path / changed, badline.load(tmp_path / changed)[0][::-1], RATE)
    assert mapped() != first


@pytest.mark.parametrize("dataset", ["paths"], indirect=True)
def test_a_missing_column_is_named(dataset, graph):
    with pytest.raises(badline.UsageError, match=r"no 'id'; pass id=.*It has: name, audio"):
        dataset.rename_column("id", "name").with_transform(Transform(graph))[0]


def test_the_example_runs(run_example, manifest):
    assert "epoch 1" in run_example("huggingface_dataset.py", manifest.parent)
