import subprocess
import sys
import tarfile

import numpy as np
import pytest
from conftest import RATE, read_rows, voice, write_rows

import badline


def command(*arguments):
    subprocess.run([sys.executable, "-m", "badline", *map(str, arguments)], check=True)


def test_split_and_sample_write_what_the_command_does(manifest, tmp_path):
    report = badline.split_clips(manifest, tmp_path / "py", seed=3, test_hours=0.002)
    command("split", manifest, "-o", tmp_path / "cli", "--seed", 3, "--test-hours", 0.002)
    clips = badline.Clips(manifest)
    badline.sample_clips(clips, tmp_path / "py/sample.jsonl", by="speaker", clips=8)
    command("sample", manifest, "-o", tmp_path / "cli/sample.jsonl", "--by=speaker", "--clips=8")
    for name in ("train.jsonl", "dev.jsonl", "test.jsonl", "split.json", "sample.jsonl"):
        assert (tmp_path / "py" / name).read_bytes() == (tmp_path / "cli" / name).read_bytes()
    assert sum(part["clips"] for part in report["parts"].values()) == len(clips) == 23
    assert len({row["speaker"] for row in read_rows(tmp_path / "py/sample.jsonl")}) == 8

    assert badline.check_splits(tmp_path / "py")["clean"]
    leaky = badline.check_splits(tmp_path / "py/test.jsonl", clips)
    assert len(leaky["shared_audio"]) == report["parts"]["test"]["clips"]


def test_filter_takes_a_callable(manifest, tmp_path):
    report = badline.filter_clips(
        manifest, tmp_path / "kept.jsonl", lambda audios: ["This is clip 3."] * len(audios),
        max_cer=0, max_median_cer=1, batch_size=4,
    )  # fmt: skip
    assert [row["id"] for row in read_rows(tmp_path / "kept.jsonl")] == ["clip-03"]
    assert len(read_rows(tmp_path / "kept.dropped.jsonl")) == report["reasons"]["cer"] == 22


def test_stats_by_field(manifest):
    stats = badline.corpus_stats(manifest, by="speaker")
    assert (stats["total"]["words"], len(stats["groups"]), stats["unreadable"]) == (92, 8, [])


def test_mistakes_are_named(manifest, tmp_path):
    with pytest.raises(badline.UsageError, match=r"by is \['speaker'\], but must be text"):
        badline.split_clips(manifest, tmp_path / "parts", by=["speaker"])
    with pytest.raises(badline.UsageError, match="strict or primary"):
        badline.split_clips(manifest, tmp_path, dialogues="all")
    with pytest.raises(badline.UsageError, match="would overwrite the input"):
        badline.sample_clips(manifest, manifest, clips=1)


@pytest.fixture
def mixed_corpus(tmp_path):
    """A whole file, a side of a call, a member of a shard, and a dialogue."""
    soundfile = pytest.importorskip("soundfile")
    badline.save(tmp_path / "a b.wav", voice(0, 2), RATE)
    soundfile.write(tmp_path / "call.wav", np.stack([voice(1, 2), voice(2, 2)], 1), RATE)
    with tarfile.open(tmp_path / "0.tar", "w") as shard:
        shard.add(tmp_path / "a b.wav", "inside.wav")
    turns = [
        {"speaker": "x", "start": 0, "end": 0.7, "text": "is it"},
        {"speaker": "y", "start": 0.5, "end": 1, "text": "yes"},
    ]
    part = {"offset": 0.5, "duration": 1}
    words = [{"word": "right", "start": 0.25, "end": 0.5}]
    rows = [
        {"id": "a", "path": "a b.wav", "text": "whole", "speaker": "x", "domain": "news"},
        {"id": "b", "path": "call.wav", "text": "right", "channel_selector": 1, "words": words},
        {"id": "c", "path": "0.tar/inside.wav", "text": "shard", **part},
        {"id": "d", "path": "call.wav", "text": "is it <sc> yes", "turns": turns, **part},
    ]
    rows[1].update(part)
    return write_rows(tmp_path / "all.jsonl", rows)


def test_lhotse_loads_the_cuts_that_are_written(mixed_corpus, tmp_path):
    lhotse = pytest.importorskip("lhotse")
    badline.write_manifest(mixed_corpus, tmp_path / "cuts.jsonl.gz", manifest_format="lhotse")
    cuts = lhotse.load_manifest(tmp_path / "cuts.jsonl.gz")
    lhotse.validate(cuts, read_data=True)
    clips = badline.Clips(mixed_corpus)
    for index, cut in enumerate(cuts):
        np.testing.assert_array_equal(cut.load_audio().mean(0), clips.load(index)[0])
    assert cuts["a"].domain == "news"
    assert cuts["b"].supervisions[0].alignment["word"][0].start == 0.75
    assert [(s.speaker, s.text) for s in cuts["d"].supervisions] == [("x", "is it"), ("y", "yes")]


def test_lhotse_loads_the_kaldi_folder_that_is_written(mixed_corpus, tmp_path):
    lhotse = pytest.importorskip("lhotse")
    badline.write_manifest(mixed_corpus, tmp_path / "data", manifest_format="kaldi")
    recordings, supervisions, _ = lhotse.load_kaldi_data_dir(tmp_path / "data", RATE)
    lhotse.validate_recordings_and_supervisions(recordings, supervisions)
    clips = badline.Clips(mixed_corpus)
    assert len(supervisions) == len(clips)
    for index, said in enumerate(supervisions):
        assert (said.id, said.text) == (clips[index].id, clips[index].fields["text"])
        audio = recordings[said.recording_id].load_audio(offset=said.start, duration=said.duration)
        np.testing.assert_allclose(audio[0], clips.load(index)[0], atol=1 / 32768)


def test_lhotse_reads_the_nemo_rows_and_badline_reads_lhotses_own_cuts(manifest, tmp_path):
    lhotse = pytest.importorskip("lhotse")
    badline.write_manifest(manifest, tmp_path / "nemo.jsonl")
    rows = list(lhotse.serialization.load_jsonl(tmp_path / "nemo.jsonl"))
    recordings = [lhotse.Recording.from_file(row["audio_filepath"]) for row in rows]
    assert [r.duration for r in recordings] == [row["duration"] for row in rows]
    cuts = lhotse.CutSet.from_cuts(r.to_cut().truncate(offset=0.1) for r in recordings)
    cuts.to_file(tmp_path / "theirs.jsonl.gz")
    clips = badline.Clips(tmp_path / "theirs.jsonl.gz")
    for index, cut in enumerate(cuts):
        np.testing.assert_array_equal(clips.load(index)[0], cut.load_audio()[0])


def test_segments_of_turns(mixed_corpus, tmp_path):
    report = badline.segment_clips(badline.Clips(mixed_corpus), tmp_path / "segments.jsonl")
    texts = [row["text"] for row in read_rows(tmp_path / "segments.jsonl")]
    assert sorted(texts) == ["right <sc> is it <sc> yes", "shard", "whole"]
    assert report["clips"] == 3


def test_copies_make_a_three_way_speed_set(manifest, tmp_path):
    graph = badline.Graph({"steps": [{"type": "speed", "factor": {"choice": [0.9, 1.0, 1.1]}}]})
    summary = badline.augment(graph, manifest, tmp_path, copies=3, manifest_format="kaldi")
    assert summary.clips == len(badline.Clips(tmp_path / "kaldi")) == 69
    factors = [row["trace"][0]["factor"] for row in read_rows(summary.manifest)]
    assert factors == [0.9, 1.0, 1.1] * 23
