import os
import signal
import sys

import pytest
from conftest import files_of, write_rows

import badline

pytest.importorskip("ray.data")
import ray

import badline.ray

pytestmark = pytest.mark.usefixtures("ray_cluster")
ray.cloudpickle.register_pickle_by_value(sys.modules[__name__])


def die_once(audio, sample_rate, rng, marker: str, driver: int):
    """Kills the first worker that comes to one of the longest clips."""
    if len(audio) > 20000 and os.getpid() != driver:
        try:
            os.close(os.open(marker, os.O_CREAT | os.O_EXCL))
        except FileExistsError:
            return audio
        os.kill(os.getpid(), signal.SIGKILL)
    return audio


def test_a_cluster_writes_the_bytes_of_one_process_though_a_worker_is_killed(
    graph, manifest, noise, tmp_path
):
    badline.register_step(die_once)
    marker = tmp_path / "killed"
    steps = [{"type": "die_once", "marker": marker, "driver": os.getpid()}, *graph.recipe["steps"]]
    fatal = badline.Graph({"steps": steps}, seed=1, noise=noise, speech=manifest)
    badline.augment(fatal, manifest, tmp_path / "alone", epoch=3, clean=True)
    assert not marker.exists()
    summary = badline.ray.augment(fatal, manifest, tmp_path / "cluster", epoch=3, clean=True)
    assert marker.exists()
    assert summary.clips == 23
    assert files_of(tmp_path / "cluster") == files_of(tmp_path / "alone")


def test_a_bad_clip_is_reported_and_the_rest_finish(graph, manifest, tmp_path):
    rows = [
        {"audio_filepath": str(manifest.parent / name)} for name in ("gone.wav", "clip-01.flac")
    ]
    with pytest.warns(UserWarning, match="1 clips failed"):
        summary = badline.ray.augment(
            graph, write_rows(tmp_path / "m.jsonl", rows), tmp_path / "out"
        )
    assert (summary.clips, [failure.id for failure in summary.failures]) == (1, ["gone"])


def test_workers_refuse_a_manifest_that_is_not_the_driver_s(graph, manifest, tmp_path):
    rows = [{"audio_filepath": str(manifest.parent / f"clip-0{i}.flac")} for i in (1, 2)]
    clips = badline.Clips(write_rows(tmp_path / "m.jsonl", rows))
    write_rows(tmp_path / "m.jsonl", rows[::-1])
    with pytest.raises(Exception, match="lists other clips"):
        badline.ray.augment(graph, clips, tmp_path / "out", workers=1)
    assert not (tmp_path / "out/manifest.jsonl").exists()


def test_the_example_writes_the_bytes_of_one_process(run_example, manifest, noise, tmp_path):
    assert "Wrote 23 clips" in run_example("ray_augment.py", manifest, noise, tmp_path / "cluster")
    graph = badline.Graph("call-train", noise=noise, speech=manifest)
    badline.augment(graph, manifest, tmp_path / "alone", format="flac")
    assert files_of(tmp_path / "cluster") == files_of(tmp_path / "alone")
