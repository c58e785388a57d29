"""A pytest gate on a recognizer's phone table: pytest examples/test_robustness.py"""

import json
from pathlib import Path

import pytest

import badline

CARDS = Path("/usr/share/pocketsphinx/test/data/cards")


@pytest.fixture(scope="module")
def report(tmp_path_factory: pytest.TempPathFactory) -> badline.Report:
    # Your own manifest and recognizer go here.
    texts = {"001": "ten of clubs", "003": "seven of clubs"}
    rows = [{"audio_filepath": f"{CARDS}/{id}.wav", "text": text} for id, text in texts.items()]
    manifest = tmp_path_factory.mktemp("cards") / "test.jsonl"
    manifest.write_text("\n".join(map(json.dumps, rows)))
    conditions = [{"name": "clean", "steps": []}, {"name": "g722", "steps": [{"type": "g722"}]}]
    return badline.evaluate(manifest, "pocketsphinx", {"conditions": conditions})


def test_holds_up_on_a_wideband_call(report: badline.Report) -> None:
    # Add baseline="report.json" to fail on a significant or large rise from an earlier run too.
    report.check(max_wer={"clean": 0.2, "g722": 0.4})
