import json
import pickle
import subprocess
import sys

import numpy as np
import pytest

import badline


def test_python_and_the_command_write_the_same_conversations(manifest, tmp_path):
    talks = badline.Dialogues(
        manifest, seed=3, duration_s=4, overlap=0.2, graphs=badline.Graph("voip", seed=3)
    )
    summary = talks.write(tmp_path / "python")
    options = ["--seed", "3", "--duration", "4", "--overlap", "0.2", "--recipe", "voip"]
    command = [sys.executable, "-m", "badline", "dialogue", manifest, "-o", tmp_path / "command"]
    subprocess.run(command + options, check=True)

    assert summary.clips == len(talks) > 1
    assert summary.manifest.read_text() == (tmp_path / "command/manifest.jsonl").read_text()
    row = json.loads(summary.manifest.read_text().splitlines()[-1])
    assert (talks[-1].id, talks[-1].text, talks[-1].turns) == (row["id"], row["text"], row["turns"])
    written, _ = badline.load(summary.manifest.parent / row["audio_filepath"])
    np.testing.assert_allclose(written, talks[-1].audio, atol=1 / 32768)


def test_conversations_survive_pickling(manifest):
    talks = badline.Dialogues(manifest, count=3, duration_s=4, graphs=[badline.Graph("phone-line")])
    for ours, theirs in zip(talks, pickle.loads(pickle.dumps(talks)), strict=True):
        np.testing.assert_array_equal(ours.audio, theirs.audio)
    with pytest.raises(IndexError):
        talks[3]


def test_cp_wer_forgives_the_order_of_a_conversations_turns(manifest):
    talk = badline.Dialogues(manifest, duration_s=4)[0]
    scores = badline.score([talk.text], [" ".join(turn["text"] for turn in talk.turns[::-1])])
    assert scores.cp_wer == 0 < scores.wer
