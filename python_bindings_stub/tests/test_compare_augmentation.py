"""The example that compares kinds of augmentation, on a model that is small and untrained."""

import runpy
from pathlib import Path

import pytest
import transformers
from conftest import RATE, read_rows, voice, write_rows

import badline
from badline.huggingface import Collator

EXAMPLE = Path(__file__).parents[2] / "examples/compare_augmentation.py"
WAV2VEC2 = "facebook/wav2vec2-base-960h"


@pytest.fixture
def compare(noise, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sizes = {"hidden_size": 48, "intermediate_size": 8, "num_hidden_layers": 1, "conv_dim": [8] * 7}
    config = transformers.AutoConfig.from_pretrained(WAV2VEC2, **sizes)
    transformers.AutoModelForCTC.from_config(config).save_pretrained("small")
    transformers.AutoProcessor.from_pretrained(WAV2VEC2).save_pretrained("small")
    for place, (name, count) in enumerate({"train": 8, "test": 2, "calls": 2, "more": 12}.items()):
        rows = []
        for i in range(100 * place, 100 * place + count):
            badline.save(f"{i}.wav", voice(i, 1 if count == 2 else 4), RATE)
            rows.append({"audio_filepath": f"{i}.wav", "text": "ONE TWO", "speaker": i})
        write_rows(tmp_path / f"{name}.jsonl", rows)

    def run(more):
        line = "train.jsonl test.jsonl calls.jsonl --fit-to more.jsonl --model small --steps 3"
        line += f" --batch-size 1 --workers 0 --noise {noise} {more}"
        monkeypatch.setattr("sys.argv", ["", *line.split()])
        runpy.run_path(str(EXAMPLE), run_name="__main__")
        lines = Path("comparison/table.md").read_text().splitlines()[2:]
        return {cells[0]: cells[1:] for cells in (each[2:-2].split(" | ") for each in lines)}

    return run


def test_arms_run_apart_on_the_same_clips_and_end_in_one_table(compare, monkeypatch, capsys):
    heard, collate = [], Collator.__call__

    def record(collator, rows):
        heard.extend((row["id"], bool(row["trace"])) for row in rows)
        return collate(collator, rows)

    monkeypatch.setattr(Collator, "__call__", record)
    assert list(compare("--arms untuned call-train")) == ["untuned", "call-train"]
    degraded = heard.copy()
    heard.clear()
    table = compare("--arms none call-train")
    assert all(ran for _, ran in degraded)
    assert heard == [(id, False) for id, _ in degraded]

    table = compare("--arms fitted")
    assert list(table) == ["untuned", "none", "call-train", "fitted"]
    assert "type: " in Path("comparison/fitted/recipe.yaml").read_text()
    before, after = (badline.Report.load(f"comparison/{arm}/calls") for arm in ("none", "fitted"))
    wer, change = after["calls"].wer, after["calls"].wer - before["calls"].wer
    assert table["fitted"][0].startswith(f"{100 * wer:.1f} ({100 * change:+.1f}: ")

    with pytest.raises(SystemExit):
        compare("--steps 4")
    assert "steps was 3 and is now 4" in capsys.readouterr().err


def test_the_fit_may_not_hear_a_speaker_of_the_test(compare, capsys):
    write_rows(Path("more.jsonl"), [read_rows("more.jsonl")[0] | {"speaker": 200}])
    with pytest.raises(SystemExit):
        compare("")
    assert "200 is in both more.jsonl and calls.jsonl" in capsys.readouterr().err
