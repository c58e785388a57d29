import io
import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from conftest import read_rows, write_rows

import badline

pytest.importorskip("nemo.collections.asr")
from lightning.pytorch import Callback, Trainer
from lightning.pytorch.callbacks import ModelCheckpoint
from nemo.collections.asr.parts.preprocessing.features import WaveformFeaturizer
from nemo.collections.asr.parts.preprocessing.perturb import process_augmentations
from omegaconf import OmegaConf

import badline.nemo

EXAMPLE = Path(__file__).parents[2] / "examples/nemo_train.py"


class Listener(Callback):
    def __init__(self):
        self.heard = {}

    def on_train_batch_start(self, trainer, module, batch, index):
        clips = (audio[:length].numpy().tobytes() for audio, length in zip(*batch[:2], strict=True))
        self.heard.setdefault(trainer.current_epoch, set()).update(clips)


def featurizer(**options):
    return WaveformFeaturizer(augmentor=process_augmentations({"badline": {"prob": 1, **options}}))


@pytest.mark.parametrize("route", ["augmentor", "lhotse"])
def test_a_model_hears_each_epoch_s_clips_also_after_resuming(route, manifest, noise, tmp_path):
    example = runpy.run_path(EXAMPLE)

    def train(epochs, checkpoint=None):
        badline.nemo.set_epoch(99)
        model = example["EncDecCTCModel"](example["OmegaConf"].create(example["MODEL"]))
        arguments = [model] * (route == "augmentor") + [str(manifest), str(noise)]
        loader, callback = example[f"through_{route}"](*arguments)
        listener, saver = Listener(), ModelCheckpoint(tmp_path)
        trainer = Trainer(max_epochs=epochs, callbacks=[callback, listener, saver], logger=False)
        trainer.fit(model, loader, ckpt_path=checkpoint)
        return listener.heard, saver.best_model_path

    graph = badline.Graph("call-train", noise=noise, speech=manifest)
    clips = badline.Clips(manifest)

    def degraded(epoch):
        outputs = (graph(*clips.load(i), id=clip.id, epoch=epoch) for i, clip in enumerate(clips))
        return {output.audio.tobytes() for output in outputs}

    heard, checkpoint = train(2)
    assert heard == {0: degraded(0), 1: degraded(1)}
    assert train(3, checkpoint)[0] == {2: degraded(2)}


def test_a_segment_gets_the_id_that_its_manifest_gives_it(manifest, tmp_path):
    path = str(manifest.parent / read_rows(manifest)[3]["audio_filepath"])
    rows = [
        {"audio_filepath": path, "offset": s, "duration": 0.5, "id": f"at-{s}"} for s in (0, 0.5)
    ]
    recipe = {"steps": [{"type": "speed", "factor": {"min": 0.8, "max": 1.2}}]}
    reader = featurizer(recipe=recipe, manifest=[write_rows(tmp_path / "m.jsonl", rows)])
    badline.nemo.set_epoch(4)
    audio, rate = badline.load(path, offset_s=0.5, duration_s=0.5)
    wanted = badline.Graph(recipe)(audio, rate, id="at-0.5", epoch=4).audio
    np.testing.assert_array_equal(reader.process(path, offset=0.5, duration=0.5), wanted)


def test_a_clip_s_own_speaker_and_file_stay_out_of_its_babble(manifest, tmp_path):
    paths = [str(manifest.parent / f"clip-0{i}.flac") for i in range(3)]
    bank = [{"audio_filepath": path, "speaker": f"s{i}"} for i, path in enumerate(paths)]
    row = {
        "audio_filepath": paths[0],
        "id": "other",
        "turns": [{"speaker": "s1", "start": 0, "end": 0.1}],
    }
    recipe = {"steps": [{"type": "babble", "voices": 3, "snr_db": 10}]}
    speech, listed = (
        write_rows(tmp_path / "bank.jsonl", bank),
        write_rows(tmp_path / "m.jsonl", [row]),
    )
    wanted = badline.Graph(recipe, speech=speech)(
        *badline.load(paths[0]), id="other", epoch=1, row=row
    )
    assert {source["file"] for source in wanted.trace[0]["sources"]} == {"clip-02"}
    reader = featurizer(recipe=recipe, manifest=[listed], speech=speech, epoch=1)
    np.testing.assert_array_equal(reader.process(paths[0]), wanted.audio)


def test_the_manual_s_configuration_runs(manifest, noise):
    page = (EXAMPLE.parents[1] / "docs/training.md").read_text()
    text = re.search(r"```yaml\n(train_ds:.*?)```", page, re.DOTALL)[1]
    text = text.replace("train.jsonl", str(manifest)).replace("musan/noise", str(noise))
    augmentor = process_augmentations(OmegaConf.create(text).train_ds.augmentor)
    badline.nemo.set_epoch(3)
    path = str(manifest.parent / "clip-01.flac")
    graph = badline.Graph("call-train", noise=noise, speech=manifest)
    wanted = graph(*badline.load(path), id="clip-01", epoch=3).audio
    np.testing.assert_array_equal(WaveformFeaturizer(augmentor=augmentor).process(path), wanted)


def test_audio_without_a_name_is_refused(manifest):
    tarred = io.BytesIO((manifest.parent / "clip-01.flac").read_bytes())
    with pytest.raises(badline.UsageError, match=r"has no id.*badline.lhotse.Dataset"):
        featurizer(recipe="phone-line", manifest=str(manifest)).process(tarred)


def test_the_example_runs(manifest, noise, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["nemo_train.py", str(manifest), str(noise)])
    runpy.run_path(str(EXAMPLE), run_name="__main__")
    assert "Trained for 6 steps." in capsys.readouterr().out


def test_the_evaluation_example_runs(manifest, tmp_path, monkeypatch, capsys):
    training = runpy.run_path(EXAMPLE)
    untrained = training["EncDecCTCModel"](training["OmegaConf"].create(training["MODEL"]))
    untrained.sample_rate = 16000
    monkeypatch.setattr("nemo.collections.asr.models.ASRModel.from_pretrained", lambda _: untrained)
    monkeypatch.setattr("sys.argv", ["", str(manifest), str(tmp_path), "untrained", "en"])
    runpy.run_path(EXAMPLE.with_name("evaluate_nemo.py"))
    assert "g711-babble-10db" in capsys.readouterr().out
    assert all(
        isinstance(row["pred_text"], str) for row in read_rows(tmp_path / "hypotheses.jsonl")
    )
