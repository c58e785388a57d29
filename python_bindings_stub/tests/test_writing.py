import subprocess
import sys

import pytest
from conftest import files_of, read_rows, write_rows

import badline


def test_it_writes_what_the_command_writes(graph, manifest, noise, tmp_path):
    reports = []
    summary = badline.augment(
        graph, manifest, tmp_path / "a", epoch=2, progress=lambda *done: reports.append(done)
    )
    assert (summary.clips, summary.failures, reports[-1]) == (23, [], (23, 23))
    assert summary.duration_s == pytest.approx(
        sum(row["duration"] for row in read_rows(summary.manifest))
    )
    options = ["--recipe", "call-train", "--noise", noise, "--seed", "5", "--epoch", "2"]
    command = [sys.executable, "-m", "badline", "augment", manifest, "-o", tmp_path / "b", *options]
    shards = [subprocess.Popen([*command, "--shard", f"{index}/3"]) for index in (2, 0, 1)]
    assert [shard.wait() for shard in shards] == [0, 0, 0]
    assert files_of(tmp_path / "b") == files_of(tmp_path / "a")


def test_a_bad_clip_is_reported_and_the_rest_finish(graph, manifest, tmp_path):
    rows = [
        {"audio_filepath": str(manifest.parent / name)} for name in ("gone.wav", "clip-01.flac")
    ]
    with pytest.warns(UserWarning, match="1 clips failed"):
        summary = badline.augment(graph, write_rows(tmp_path / "m.jsonl", rows), tmp_path / "out")
    assert [failure.id for failure in summary.failures] == ["gone"]
    assert [row["id"] for row in read_rows(summary.manifest)] == ["clip-01"]


def test_another_run_is_replaced_only_when_asked(graph, manifest, tmp_path):
    badline.augment(graph, manifest, tmp_path)
    with pytest.raises(badline.UsageError, match="different format"):
        badline.augment(graph, manifest, tmp_path, format="flac")
    badline.augment(graph, manifest, tmp_path, format="flac", overwrite=True)
    assert {path.suffix for path in (tmp_path / "audio").iterdir()} == {".flac"}


def test_clips_lists_and_loads(manifest):
    clips = badline.Clips(manifest)
    assert [clip.fields for clip in clips] == read_rows(manifest)
    assert (clips[-1].id, clips[-1].speaker) == ("clip-22", "speaker-6")
    assert len(clips.load(0)[0]) == 4800
    with pytest.raises(IndexError, match="no clip 23"):
        clips[23]


@pytest.mark.parametrize(
    ("keywords", "problem"),
    [
        ({"overwrite": "no"}, "overwrite is 'no', but must be True or False"),
        ({"epoch": None}, "epoch is None; pass a whole number"),
        ({"copies": 1.5}, "copies is 1.5; pass a whole number"),
        ({"shard": 3}, "shard is 3, but must be text"),
    ],
)
def test_a_keyword_of_the_wrong_kind_is_named(manifest, tmp_path, keywords, problem):
    with pytest.raises(badline.UsageError, match=problem):
        badline.augment(badline.Graph([]), manifest, tmp_path / "out", **keywords)
    assert not (tmp_path / "out").exists()
