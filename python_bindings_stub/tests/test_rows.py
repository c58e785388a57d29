"""Rows and files that other libraries made, read as those libraries mean them."""

import json
import os
import pickle
import random
import re
import subprocess
import sys

import numpy as np
import pytest
import soundfile

import badline

CLEAN = {"sample_rate": 8000, "steps": [{"type": "clean"}]}


@pytest.fixture
def call(tmp_path, monkeypatch):
    """Four seconds of two sides, in call.wav in the working folder."""
    monkeypatch.chdir(tmp_path)
    sides = np.random.default_rng(0).integers(-3000, 3000, (32000, 2), dtype=np.int16)
    soundfile.write("call.wav", sides, 8000)
    soundfile.write("left.wav", sides[:, 0], 8000)
    return sides.T.astype(np.float32) / 32768


def test_any_iterable_of_rows_serves_as_clips_or_a_bank(call, tmp_path):
    rows = [
        {"audio_filepath": "call.wav", "channel": "B", "offset": 1, "duration": np.float32(2)},
        {"id": "held", "audio": {"array": call[0], "sampling_rate": 8000}, "mos": float("nan")},
        {"audio": {"bytes": (tmp_path / "left.wav").read_bytes(), "path": "x/y.wav"}},
    ]
    clips = pickle.loads(pickle.dumps(badline.Clips(iter(rows))))
    assert [clip.id for clip in clips] == ["call@1#1", "held", "y"]
    for index, expected in enumerate([call[1, 8000:24000], call[0], call[0]]):
        np.testing.assert_array_equal(clips.load(index)[0], expected)
    assert len(badline.Bank(rows)) == 3
    written = badline.augment(badline.Graph(CLEAN), rows, "out").manifest.read_text()
    assert ".tar" not in written
    with pytest.raises(badline.UsageError, match="rows that are dicts"):
        badline.Clips(["left.wav"])


HOLDS_AUDIO = """
import multiprocessing, os, numpy, badline
clips = badline.Clips([{"id": "a", "audio": numpy.full(800, 0.25), "sample_rate": 8000}])
badline.write_manifest(clips, "kept.jsonl")
for start in "fork", "spawn":
    with multiprocessing.get_context(start).Pool(1) as pool:
        print(pool.apply(badline.Clips.load, (clips, 0))[0].sum(), flush=True)
os.kill(os.getpid(), 9)
"""


def test_held_audio_reaches_workers_and_a_kill_leaves_only_what_was_asked_for(tmp_path):
    private = tmp_path / "private"
    private.mkdir()
    env = os.environ | dict.fromkeys(["TMPDIR", "HOME", "XDG_CACHE_HOME"], str(private))
    command = [sys.executable, "-c", HOLDS_AUDIO]
    run = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, check=False)
    assert (run.returncode, run.stdout.split()) == (-9, [b"200.0", b"200.0"]), run.stderr
    assert not [path for path in private.rglob("*") if not (path.is_symlink() or path.is_dir())]
    assert badline.Clips(tmp_path / "kept.jsonl").load(0)[0].sum() == 200


@pytest.mark.parametrize("column", ["audio", "audio_filepath", "wav", "sound"])
def test_held_audio_leaves_no_passing_path_in_what_is_written(call, tmp_path, column):
    held = {"array": np.full(800, 0.25, np.float32), "sampling_rate": 8000}
    rows = [{"id": "held", column: held}, {"id": "stored", column: "left.wav"}]
    clips = pickle.loads(pickle.dumps(badline.Clips(rows, columns={"audio": column})))
    badline.augment(badline.Graph(CLEAN), clips, "out")
    badline.write_manifest(clips, "kept.jsonl")
    for manifest in "out/manifest.jsonl", "kept.jsonl":
        assert "held-audio" not in (tmp_path / manifest).read_text()
        written = badline.Clips(manifest)
        np.testing.assert_array_equal(written.load(0)[0], held["array"])
        np.testing.assert_array_equal(written.load(1)[0], call[0])


def test_a_side_in_a_mono_file_is_read_alike_everywhere(call):
    from badline.torch import AugmentedDataset

    rows = [{"id": "a", "audio": "left.wav", "channel": "B"}]
    np.testing.assert_array_equal(badline.Clips(rows).load(0)[0], call[0])
    item = AugmentedDataset(rows, badline.Graph(CLEAN), epoch=0)[0]
    np.testing.assert_array_equal(item["audio"], call[0])


def test_errors_name_keywords(call, tmp_path):
    with pytest.raises(badline.UsageError, match=re.escape("columns={'offset': ''}")):
        badline.Clips([{"audio": "left.wav", "text": text} for text in ("yes", "no")])
    (tmp_path / "r.txt").write_text("so it is\n")
    (tmp_path / "h.txt").write_text("no it is\n")
    with pytest.raises(badline.UsageError, match="format='lines'"):
        badline.score_files("r.txt", "h.txt")


def test_parquet_goes_by_the_route_that_its_error_names(call, tmp_path):
    import datasets

    held = {"audio": [{"bytes": (tmp_path / "left.wav").read_bytes(), "path": "a.wav"}]}
    table = datasets.Dataset.from_dict(held | {"text": ["hi"]})
    table.cast_column("audio", datasets.Audio()).to_parquet("a.parquet")
    with pytest.raises(badline.UsageError, match=r"datasets\.Dataset\.from_parquet"):
        badline.Clips("a.parquet")
    rows = datasets.Dataset.from_parquet("a.parquet", cache_dir=str(tmp_path / "hf"))
    badline.write_manifest(rows, "clips.jsonl")
    clips = badline.Clips("clips.jsonl")
    assert (clips[0].id, clips[0].text) == ("a", "hi")
    np.testing.assert_array_equal(clips.load(0)[0], call[0])


def test_a_channel_is_chosen_or_each_is_a_clip(call):
    np.testing.assert_array_equal(badline.load("call.wav", channel=1)[0], call[1])
    clips = pickle.loads(pickle.dumps(badline.Clips("call.wav", channel="each")))
    assert [clip.id for clip in clips] == ["call#0", "call#1"]
    badline.save("mu.wav", call[0], 8000, format="ulaw")
    assert soundfile.info("mu.wav").subtype == "ULAW"


def test_adapters_hear_the_part_that_a_row_means(call):
    from badline.huggingface import Transform
    from badline.torch import AugmentedDataset

    graph, part = badline.Graph(CLEAN), call[0, 8000:16000]
    for row in (
        {"audio": "left.wav", "offset": 1, "duration": 1},
        {"audio": "call.wav", "channel": "A", "start_ms": 1000, "end_ms": 2000},
        {"audio": call[0], "sample_rate": 8000, "offset": 1, "duration": 1},
        {"audio": part, "sample_rate": 8000, "begin_time": 0.2, "end_time": 1.2},
    ):
        item = AugmentedDataset([row | {"id": "a"}], graph, epoch=0)[0]
        np.testing.assert_array_equal(item["audio"], part)
        assert item.get("offset", 0) == 0
        np.testing.assert_array_equal(
            Transform(graph, epoch=0)(row | {"id": "a"})["audio"]["array"], part
        )
    with pytest.raises(badline.AudioError, match="its row says 1 s"):
        Transform(graph, epoch=0)({"id": "a", "audio": "left.wav", "duration": 1})


def lhotse_cuts():
    from lhotse import CutSet, MonoCut, Recording, SupervisionSegment
    from lhotse.supervision import AlignmentItem

    alignment = {
        "word": [AlignmentItem("hi", 1.5, 0.5, 0.9)],
        "phone": [AlignmentItem("h", 1.5, 0.1)],
    }
    first = SupervisionSegment("s1", "left", 0.5, 1, 0, "hi", "en", "a", "f", {"age": 9}, alignment)
    second = SupervisionSegment("s2", "left", 1.25, 0.5, 0, "yes", speaker="b")
    alone = SupervisionSegment("s3", "left", 0.25, 0.5, 0, "so", speaker="b")
    recording = Recording.from_file("left.wav")
    return CutSet.from_cuts(
        MonoCut(id, 1, 2, 0, held, recording=recording)
        for id, held in (("c1", [first, second]), ("c2", [alone]))
    )


def test_lhotse_to_lhotse_keeps_supervisions_and_alignments(call):
    from lhotse import CutSet

    lhotse_cuts().to_file("cuts.jsonl")
    badline.write_manifest("cuts.jsonl", "again.jsonl", manifest_format="lhotse")
    for ours, theirs in zip(CutSet.from_file("again.jsonl"), lhotse_cuts(), strict=True):
        assert (ours.supervisions, ours.custom) == (theirs.supervisions, None)
    slow = badline.Graph({"sample_rate": 8000, "steps": [{"type": "speed", "factor": 0.5}]})
    badline.augment(slow, "cuts.jsonl", "out", manifest_format="lhotse")
    moved = CutSet.from_file("out/cuts.jsonl.gz")[0].supervisions[0]
    assert (moved.id, moved.start, moved.duration) == ("s1", 1, 2)
    assert tuple(moved.alignment["phone"][0]) == ("h", 1, 0.2, None)


def test_a_shar_folder_has_the_labels_of_its_cuts(call, tmp_path):
    (tmp_path / "shar").mkdir()
    lhotse_cuts().to_shar("shar", fields={"recording": "flac"}, shard_size=1)
    clips = badline.Clips("shar")
    assert [(clip.id, clip.text) for clip in clips] == [("c1", "hi <sc> yes"), ("c2", "so")]
    np.testing.assert_array_equal(clips.load(1)[0], call[0, 8000:24000])


def timed_pair(folder, markup):
    """An STM file, and a CTM file with errors here and there."""
    rng = random.Random(5)
    stm, ctm = [], []
    for side in ("c1 A", "c1 B", "c2 A") if markup else ("c1 A", "c2 A"):
        for start in range(0, 200, 10):
            words = [f"w{start + i}" for i in range(6)]
            heard = [rng.choices([word, "x", ""], [8, 1, 1])[0] for word in words]
            heard.append(rng.choices(["", "more"], [4, 1])[0])
            ctm += [f"{side} {start + i * 1.4:.1f} 0.5 {w}\n" for i, w in enumerate(heard) if w]
            if markup:
                words[1] = f"{{ other one / {words[1]} }}"
                words[4] = f"({words[4]}) {{ @ / very }}"
                words = ["ignore_time_segment_in_scoring"] if start == 50 else words
            stm.append(
                f"{side} {side.replace(' ', '')} {start}.0 {start + 9}.0 {' '.join(words)}\n"
            )
    (folder / "r.stm").write_text("".join(stm))
    (folder / "h.ctm").write_text("".join(ctm))
    return folder / "r.stm", folder / "h.ctm"


def test_counts_equal_sclites(tmp_path):
    stm, ctm = timed_pair(tmp_path, markup=True)
    command = ["sctk", "sclite", "-r", stm, "stm", "-h", ctm, "ctm", "-D", "-o", "rsum", "stdout"]
    table = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    total = next(line for line in table.splitlines() if "| Sum" in line)
    segments, words, _, _, _, _, errors, _ = map(int, re.findall(r"\d+", total))
    ours = badline.score_files(stm, ctm)
    assert (ours["segments"], ours["words"], ours["word_errors"]) == (segments, words, errors)


def test_counts_equal_meetevals(tmp_path):
    import meeteval

    stm, ctm = timed_pair(tmp_path, markup=False)
    said, heard = meeteval.io.STM.load(stm), meeteval.io.CTMGroup.load([ctm])
    theirs = meeteval.wer.combine_error_rates(meeteval.wer.cpwer(said, heard))
    (tmp_path / "r.json").write_text(json.dumps(said.to_seglst().segments, default=float))
    ours = badline.score_files(tmp_path / "r.json", ctm)
    assert (ours["words"], ours["word_errors"]) == (theirs.length, theirs.errors)
