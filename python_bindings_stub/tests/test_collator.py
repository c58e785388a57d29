import json
import runpy
from pathlib import Path

import numpy as np
import pytest
from conftest import RATE, voice, write_rows

import badline

transformers = pytest.importorskip("transformers")
import torch

from badline.huggingface import Collator, Transform
from badline.torch import ManifestDataset

WHISPER, WAV2VEC2 = "openai/whisper-tiny", "facebook/wav2vec2-base-960h"
LIBRIVOX = Path("/usr/share/pocketsphinx/test/data/librivox")
STEPS = [{"type": "speed", "factor": 1.1}, {"type": "colored_noise", "snr_db": 10}]
# As in call-train, the recipe's own features are NeMo's, and have the shape of Whisper's.
FEATURES = {"log_mel": {"style": "nemo", "mels": 80}, "spec_augment": {"time_width": 0.2}}
GRAPH = badline.Graph({"steps": STEPS, "features": FEATURES})
TEXTS = ["HE WAS NOT AN ILL DISPOSED YOUNG MAN", "HE MIGHT EVEN HAVE BEEN MADE AMIABLE HIMSELF"]


@pytest.fixture(scope="module")
def whisper():
    return transformers.AutoProcessor.from_pretrained(WHISPER, language="en", task="transcribe")


@pytest.fixture(scope="module")
def rows():
    return [
        {"id": end, "audio": str(next(LIBRIVOX.glob(f"*{end}.wav"))), "text": text}
        for end, text in zip(("0880", "0930"), TEXTS, strict=True)
    ]


def degraded(rows, epoch=2):
    return [GRAPH(*badline.load(row["audio"]), id=row["id"], epoch=epoch).audio for row in rows]


def assert_is_whisper_s(batch, extractor, audios, name="input_features"):
    theirs = extractor(audios, sampling_rate=RATE, return_attention_mask=True, return_tensors="pt")
    torch.testing.assert_close(batch[name], theirs.input_features, atol=1e-3, rtol=0)
    assert torch.equal(batch["attention_mask"], theirs.attention_mask)


@pytest.mark.parametrize("threads", [1, 2])
def test_whisper_gets_its_processor_s_features_and_tokens(whisper, rows, threads):
    batch = Collator(GRAPH, whisper, epoch=2, masks=False, threads=threads)(rows)
    assert_is_whisper_s(batch, whisper.feature_extractor, degraded(rows))
    for labels, text in zip(batch["labels"], TEXTS, strict=True):
        spelled = whisper.tokenizer.decode(labels[labels != -100])
        assert spelled == f"<|en|><|transcribe|><|notimestamps|>{text}<|endoftext|>"
    assert (batch["labels"] == -100).any()


@pytest.mark.parametrize("options", [{}, {"feature_size": 128}, {"n_fft": 512}])
def test_whisper_s_padding_is_right_at_any_length(options):
    extractor = transformers.WhisperFeatureExtractor(**options)
    sizes = (1, 159, 160, 161, 4321, 479300, 479481, 479900, 480000)
    audios = [np.random.default_rng(n).uniform(-0.5, 0.5, n).astype(np.float32) for n in sizes]
    audios += [np.zeros(800, np.float32), voice(0) * 1e-3]
    collator = Collator(badline.Graph({"steps": []}), extractor, sample_rate=RATE)
    batch = collator([{"id": i, "audio": audio} for i, audio in enumerate(audios)])
    assert_is_whisper_s(batch, extractor, audios)


def test_masks_fall_on_speech_alone_and_change_with_the_epoch(whisper, rows):
    masks = []
    for epoch in (2, 3):
        masked = Collator(GRAPH, whisper, epoch=epoch)(rows)
        plain = Collator(GRAPH, whisper, epoch=epoch, masks=False)(rows)
        masks.append(masked["input_features"] != plain["input_features"])
        for changed, heard in zip(masks[-1], plain["attention_mask"].bool(), strict=True):
            assert not changed[:, ~heard].any()
            assert changed[:, heard].all(0).any()
            assert changed[:, heard].all(1).any()
    assert not torch.equal(*masks)


def test_wav2vec2_gets_its_processor_s_samples_and_letters(rows):
    processor = transformers.AutoProcessor.from_pretrained(WAV2VEC2)
    batch = Collator(GRAPH, processor, epoch=2)(rows)
    assert set(batch) == {"input_values", "labels"}
    for row, audio in enumerate(degraded(rows)):
        [theirs] = processor(audio=audio, sampling_rate=RATE).input_values
        np.testing.assert_array_equal(batch["input_values"][row, : len(audio)], theirs)
        assert not batch["input_values"][row, len(audio) :].any()
        labels = batch["labels"][row]
        assert processor.decode(labels[labels != -100], group_tokens=False) == TEXTS[row]
    with pytest.raises(badline.UsageError, match="does not know most of a batch's text"):
        Collator(GRAPH, processor)([row | {"text": row["text"].lower()} for row in rows])


def test_another_model_s_features_are_its_own_and_are_masked(rows):
    extractor = transformers.SeamlessM4TFeatureExtractor()
    theirs = extractor(degraded(rows), sampling_rate=RATE, return_tensors="pt")
    plain, masked = (Collator(GRAPH, extractor, epoch=2, masks=m)(rows) for m in (False, True))
    heard = theirs.attention_mask.bool()
    assert torch.equal(plain["attention_mask"].bool(), heard)
    torch.testing.assert_close(plain["input_features"][heard], theirs.input_features[heard])
    changed = masked["input_features"] != plain["input_features"]
    assert changed[heard].any()
    assert not changed[~heard].any()


def test_a_narrowband_recipe_is_brought_to_the_model_s_rate(whisper, rows):
    graph = badline.Graph({"sample_rate": 8000, "steps": []})
    outputs = [graph(*badline.load(row["audio"]), id=row["id"]) for row in rows]
    audios = [badline.resample(output.audio, 8000, RATE) for output in outputs]
    assert_is_whisper_s(Collator(graph, whisper)(rows), whisper.feature_extractor, audios)


def test_pairs_and_rows_that_are_degraded_already(whisper, rows, tmp_path):
    collator = Collator(GRAPH, whisper, epoch=2, clean=True)
    batch = collator(rows)
    faster = badline.Graph({"steps": STEPS[:1]})
    cleans = [faster(*badline.load(row["audio"]), id="any").audio for row in rows]
    assert_is_whisper_s(batch, whisper.feature_extractor, cleans, "clean_input_features")
    listed = [{"id": r["id"], "audio_filepath": r["audio"], "text": r["text"]} for r in rows]
    dataset = ManifestDataset(write_rows(tmp_path / "m.jsonl", listed), GRAPH, epoch=2, clean=True)
    for made in list(map(Transform(GRAPH, epoch=2, clean=True), rows)), list(dataset):
        torch.testing.assert_close(
            Collator(GRAPH, whisper, clean=True)(made), batch, atol=0, rtol=0
        )
    with pytest.raises(badline.UsageError, match="pass clean=True there too"):
        collator(list(map(Transform(GRAPH), rows)))


def test_the_trainer_evaluates_at_one_epoch_without_masks(whisper, rows, tmp_path):
    class Model(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.weight, self.heard = torch.nn.Parameter(torch.ones(1)), {True: [], False: []}

        def forward(self, input_features, attention_mask, labels):
            self.heard[self.training].append(input_features)
            return {"loss": self.weight.sum()}

    options = {"num_train_epochs": 2, "eval_strategy": "epoch", "eval_on_start": True}
    arguments = transformers.TrainingArguments(tmp_path, use_cpu=True, **options)
    model, callbacks = Model(), [badline.huggingface.EpochCallback()]
    collator = Collator(GRAPH, whisper)
    transformers.Trainer(model, arguments, collator, rows[:1], rows, callbacks=callbacks).train()
    masked = [Collator(GRAPH, whisper, epoch=e)(rows[:1])["input_features"] for e in (0, 1)]
    plain = Collator(GRAPH, whisper, epoch=0, masks=False)(rows)["input_features"]
    torch.testing.assert_close(model.heard, {True: masked, False: [plain] * 3}, atol=0, rtol=0)


def test_mistakes_are_named(whisper):
    collator = Collator(GRAPH, whisper, sample_rate=RATE)
    with pytest.raises(badline.AudioError, match=r"clip 'long': it lasts 30\.91 s"):
        collator([{"id": "long", "audio": voice(0, 34), "text": "a"}])
    with pytest.raises(badline.UsageError, match=r"EpochCallback\(\)\], which keeps the columns"):
        collator([{"labels": [1]}])
    with pytest.raises(badline.UsageError, match="no 'text'; pass text="):
        collator([{"id": "a", "audio": voice(0), "sentence": "a"}])
    with pytest.raises(badline.UsageError, match=r"pass AutoProcessor\.from_pretrained"):
        Collator(GRAPH, WHISPER)


@pytest.mark.parametrize("model", [WHISPER, WAV2VEC2])
def test_the_example_fine_tunes(model, rows, noise, tmp_path, monkeypatch, capsys):
    listed = [{"audio_filepath": row["audio"], "text": row["text"]} for row in rows]
    manifest = write_rows(tmp_path / "train.jsonl", listed)
    test = write_rows(tmp_path / "test.jsonl", listed[:2])
    options = {"noise": noise, "steps": 2, "batch-size": 1, "workers": 0, "output": tmp_path / "m"}
    flags = [f"--{name}={value}" for name, value in options.items()]
    monkeypatch.setattr("sys.argv", ["", model, str(manifest), str(test), *flags])
    runpy.run_path(str(Path(__file__).parents[2] / "examples/finetune.py"), run_name="__main__")
    before, after = capsys.readouterr().out.split("After\n")
    assert "g711-babble-10db" in before
    assert "g711-babble-10db" in after
    state = json.loads((tmp_path / "m/checkpoint-2/trainer_state.json").read_text())
    assert state["global_step"] == 2
    assert 0 < float(before.split("Mean training loss: ")[1]) < np.inf
