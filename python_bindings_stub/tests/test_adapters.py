"""What every adapter owes a clip, and its user, without a trainer."""

import json
import pickle
import shutil

import numpy as np
import pytest
from conftest import RATE, voice, write_rows

import badline

lhotse = pytest.importorskip("lhotse")
datasets = pytest.importorskip("datasets")
transformers = pytest.importorskip("transformers")
import soundfile

import badline.huggingface
import badline.lhotse
import badline.torch

BABBLE = {"steps": [{"type": "babble", "voices": 3, "snr_db": 10}]}
NOISY = badline.Graph({"steps": [{"type": "colored_noise", "snr_db": {"min": 0, "max": 30}}]})
EXTRACTOR = transformers.Wav2Vec2FeatureExtractor(do_normalize=False)


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    """Four recordings, r0 to r3, by the speakers s0 to s3."""
    folder = tmp_path_factory.mktemp("bank")
    for i in range(4):
        badline.save(folder / f"{i}.wav", voice(i, 2), RATE)
    rows = [{"id": f"r{i}", "audio_filepath": f"{i}.wav", "speaker": f"s{i}"} for i in range(4)]
    return write_rows(folder / "bank.jsonl", rows)


def voices(traces):
    return {source["file"] for trace in traces for source in trace[0]["sources"]}


def by_torch(graph, row, epoch):
    item = badline.torch.AugmentedDataset([row], graph, epoch=epoch)[0]
    return item | {"audio": item["audio"].numpy()}


def by_hugging_face(graph, row, epoch):
    made = badline.huggingface.Transform(graph, epoch=epoch)(row)
    return made | {"audio": made["audio"]["array"], "sample_rate": RATE}


@pytest.mark.parametrize(
    "known",
    [
        {"audio": "0.wav"},
        {"audio": {"path": "0.wav", "bytes": None}},
        {"audio": "decoder"},
        {"speaker": "s0"},
        {"client_id": "s0"},
        {"recording_id": "r0"},
        {"copy_of": "r0"},
        {"sources": [{"id": "r0"}]},
        {"turns": [{"speaker": "s0"}]},
    ],
    ids=str,
)
def test_a_row_s_own_sound_stays_out_of_its_babble(bank, known, monkeypatch):
    monkeypatch.chdir(bank.parent)
    graph = badline.Graph(BABBLE, speech=bank)
    row = {"id": "other", "audio": voice(9), "sample_rate": RATE} | known
    if known == {"audio": "decoder"}:
        row["audio"] = datasets.Audio().decode_example({"path": "0.wav", "bytes": None})
    items = [by_torch(graph, row, epoch) for epoch in range(6)]
    assert voices(item["trace"] for item in items) == {"r1", "r2", "r3"}
    for epoch, item in enumerate(items):
        assert json.loads(by_hugging_face(graph, row, epoch)["trace"]) == item["trace"]
        batch = badline.huggingface.Collator(graph, EXTRACTOR, epoch=epoch)([row])
        np.testing.assert_array_equal(batch["input_values"][0], item["audio"])


def test_a_cut_s_own_sound_stays_out_of_its_babble(bank, tmp_path):
    graph = badline.Graph(BABBLE, speech=bank)

    def cut_of(path, id):
        return lhotse.Recording.from_file(path, id).to_cut().truncate(offset=0.2, duration=1)

    def heard(cut):
        return voices(badline.lhotse.Transform(graph, epoch=e)(cut).trace for e in range(6))

    copy = shutil.copy(bank.parent / "0.wav", tmp_path)
    by_id, by_file = cut_of(copy, "r0"), cut_of(bank.parent / "1.wav", "another name")
    assert heard(by_id) == {"r1", "r2", "r3"}
    assert heard(by_file.perturb_volume(0.5).pad(2)) == {"r0", "r2", "r3"}
    assert heard(by_id.mix(by_file)) == {"r2", "r3"}
    assert heard(badline.lhotse.Transform(NOISY)(by_id.append(by_file))) == {"r2", "r3"}
    talk = cut_of(copy, "talk")
    talk.supervisions = [
        lhotse.SupervisionSegment(speaker, "talk", 0, 1, speaker=speaker)
        for speaker in ("s1", "s2")
    ]
    assert heard(talk) == {"r0", "r3"}


@pytest.mark.parametrize("route", [by_torch, by_hugging_face, "lhotse"])
def test_each_pass_over_a_clip_gets_other_draws(route, bank):
    row = {"id": "a", "audio": voice(0), "sample_rate": RATE}
    cut = lhotse.Recording.from_file(bank.parent / "0.wav").to_cut()
    traces = set()
    for _ in range(3):
        if route == "lhotse":
            traces.add(str((cut := badline.lhotse.Transform(NOISY, epoch=0)(cut)).trace))
        else:
            traces.add(str((row := route(NOISY, row, 0))["trace"]))
    assert len(traces) == 3


def test_channels_that_cancel_do_not_become_silence(tmp_path):
    path = str(tmp_path / "opposed.wav")
    soundfile.write(path, np.stack([voice(0), -voice(0)], axis=1), RATE, "FLOAT")
    graph, wanted = badline.Graph({"steps": []}), badline.load(path)[0]
    assert np.abs(wanted).max() == np.abs(voice(0)).max()
    row = {"id": "a", "audio": datasets.Audio().decode_example({"path": path, "bytes": None})}
    np.testing.assert_array_equal(by_hugging_face(graph, row, 0)["audio"], wanted)
    cut = badline.lhotse.Transform(graph)(lhotse.Recording.from_file(path).to_cut())
    np.testing.assert_array_equal(cut.load_audio()[0], wanted)


@pytest.fixture(params=["loader", "tensors", "manifest", "own", "lhotse", "transform", "collator"])
def make(request, manifest):
    return lambda **options: {
        "loader": lambda: badline.Loader(manifest, NOISY, batch_size=2, **options),
        "tensors": lambda: badline.torch.Loader(manifest, NOISY, batch_size=2, **options),
        "manifest": lambda: badline.torch.ManifestDataset(manifest, NOISY, **options),
        "own": lambda: badline.torch.AugmentedDataset([], NOISY, **options),
        "lhotse": lambda: badline.lhotse.Transform(NOISY, **options),
        "transform": lambda: badline.huggingface.Transform(NOISY, **options),
        "collator": lambda: badline.huggingface.Collator(NOISY, EXTRACTOR, **options),
    }[request.param]()


def test_a_setting_cannot_be_assigned(make):
    made = make()
    for name, value in ("graph", badline.Graph("voip")), ("clean", True), ("epoch", 3):
        with pytest.raises(badline.UsageError, match=rf"\.{name} cannot be assigned; (make|call)"):
            setattr(made, name, value)
    made.note = "other attributes are the user's"


def test_an_epoch_that_was_given_holds_for_good(make):
    pinned, free = make(epoch=4), make()
    for each in pinned, free:
        each.set_epoch(9)
    assert [each.epoch for each in pickle.loads(pickle.dumps([pinned, free]))] == [4, 9]


@pytest.mark.parametrize("pinned", [False, True])
def test_a_version_1_pickle_keeps_its_epoch(manifest, pinned):
    epoch = badline._epoch.Epoch.__new__(badline._epoch.Epoch)
    epoch.__setstate__({"epoch": 3})
    state = {"graph": NOISY, "_epoch": epoch, "_was_given_epoch": pinned}
    dataset = badline.torch.ManifestDataset.__new__(badline.torch.ManifestDataset)
    dataset.__setstate__(state | {"clips": badline.Clips(manifest)})
    assert dataset[0]["epoch"] == 3
    badline.torch.Sampler(dataset).set_epoch(5)
    assert dataset[0]["epoch"] == (3 if pinned else 5)
