"""`clean=True` by every route. The collator's is in test_collator.py."""

import subprocess
import sys

import numpy as np
import pytest
from conftest import RATE, read_rows, voice

import badline

MOVES = [
    {"type": "speed", "factor": {"min": 0.8, "max": 1.2}},
    {"type": "pad", "after_s": 0.1},
    {"type": "shift", "shift_ms": {"min": -100, "max": 100}},
]
GRAPH = badline.Graph({"steps": [{"type": "colored_noise", "snr_db": 5}, *MOVES, {"type": "g711"}]})


def unpadded(batches):
    return [
        (id, audio[:length], clean[:length])
        for batch in batches
        for id, audio, clean, length in zip(
            *map(batch.get, ("id", "audio", "clean", "lengths")), strict=True
        )
    ]


def rows_of(clips):
    return [{"id": clip.id, "audio": clip.path} for clip in clips]


def by_loader(clips, _):
    return unpadded(badline.Loader(clips, GRAPH, batch_size=5, epoch=2, clean=True))


def by_torch_loader(clips, _):
    module = pytest.importorskip("badline.torch")
    return unpadded(module.Loader(clips, GRAPH, batch_size=5, epoch=2, clean=True))


def by_manifest_dataset(clips, _):
    module = pytest.importorskip("badline.torch")
    return unpadded(
        [module.collate(list(module.ManifestDataset(clips, GRAPH, epoch=2, clean=True)))]
    )


def by_own_dataset(clips, _):
    module = pytest.importorskip("badline.torch")
    dataset = module.AugmentedDataset(rows_of(clips), GRAPH, epoch=2, clean=True)
    return [(item["id"], item["audio"], item["clean"]) for item in dataset]


def by_hugging_face(clips, _):
    transform = pytest.importorskip("badline.huggingface").Transform(GRAPH, epoch=2, clean=True)
    rows = pytest.importorskip("datasets").Dataset.from_list(rows_of(clips)).map(transform)
    return [(row["id"], row["audio"]["array"], row["clean"]["array"]) for row in rows]


def by_lhotse(clips, _):
    transform = pytest.importorskip("badline.lhotse").Transform(GRAPH, epoch=2, clean=True)
    recording = pytest.importorskip("lhotse").Recording
    cuts = [transform(recording.from_file(clip.path, clip.id).to_cut()) for clip in clips]
    return [(cut.id, cut.load_audio()[0], cut.load_clean()[0]) for cut in cuts]


def by_augment(clips, folder):
    summary = badline.augment(GRAPH, clips, folder, epoch=2, format="float", clean=True)
    return [
        (
            row["id"],
            *(badline.load(folder / row[f"{name}_filepath"])[0] for name in ("audio", "clean")),
        )
        for row in read_rows(summary.manifest)
    ]


@pytest.mark.parametrize("route", [value for name, value in vars().items() if name[:3] == "by_"])
def test_the_clean_clip_moves_as_the_degraded_one_did(route, manifest, tmp_path):
    pairs = route(badline.Clips(manifest), tmp_path)
    assert len(pairs) == 23
    only_moves = badline.Graph({"steps": MOVES})
    for id, audio, clean in pairs:
        source = badline.load(manifest.parent / f"{id}.flac")
        np.testing.assert_array_equal(audio, GRAPH(*source, id=id, epoch=2).audio)
        np.testing.assert_array_equal(clean, only_moves(*source, id=id, epoch=2).audio)


def test_a_step_of_one_s_own_moves_both_or_is_refused():
    def cut_at_random(audio, rate, rng):
        return audio[rng.integers(100, 1000) :]

    def drop_quiet(audio, rate, rng):
        return audio[np.abs(audio) > 0.01]

    noise, audio = {"type": "colored_noise", "snr_db": 5}, voice(0)
    for step in cut_at_random, drop_quiet:
        badline.register_step(step, stretches=True)
    graph = badline.Graph({"steps": [noise, {"type": "cut_at_random"}]})
    output = graph(audio, RATE, id="a")
    np.testing.assert_array_equal(graph.clean(audio, RATE, output), audio[-len(output.audio) :])
    graph = badline.Graph({"steps": [noise, {"type": "drop_quiet"}]})
    with pytest.raises(badline.UsageError, match="'drop_quiet' moves the clean clip otherwise"):
        graph.clean(audio, RATE, graph(audio, RATE, id="a"))


def test_clean_files_are_kept_track_of_like_the_rest(manifest, tmp_path):
    def augment(*flags):
        command = [sys.executable, "-m", "badline", "augment", manifest, "-o", tmp_path, *flags]
        return subprocess.run([*command, "--recipe=phone-line"], capture_output=True, text=True)

    (tmp_path / "clean").mkdir()
    mine = tmp_path / "clean/clip-03.wav"
    mine.write_text("mine")
    assert "no run that badline has a record of wrote it" in augment("--clean").stderr
    mine = mine.rename(tmp_path / "clean/mine.wav")
    assert augment("--clean").returncode == 0
    assert len(list(tmp_path.glob("clean/clip-*.wav"))) == 23
    [batch] = badline.Loader(tmp_path / "manifest.jsonl", GRAPH, batch_size=23)
    assert "clean_filepath" not in batch
    assert "different choice of clean clips" in augment().stderr
    assert augment("--overwrite").returncode == 0
    assert list((tmp_path / "clean").iterdir()) == [mine]
