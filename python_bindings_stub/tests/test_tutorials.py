import json
import sys
from xml.etree import ElementTree

import pytest
from tutorial import follow

import badline
from badline import samples

COMMAND = f'badline() {{ "{sys.executable}" -m badline "$@"; }}'
# PocketSphinx is slow on babble, so this leaves one short clip of each speaker.
TWO_CLIPS = """
python() { command python "$@" && sed -i -nE '/reader-2|dealer-1/p' "$3/clips.jsonl"; }"""


def test_training_data_is_made_like_the_calls(tmp_path):
    follow("like-your-calls.md", tmp_path, COMMAND)
    corpora = ("calls", "samples/clips.jsonl", "train/manifest.jsonl")
    clean, matched = badline.profile(*(tmp_path / name for name in corpora)).distances
    assert matched < clean / 3


def test_a_release_is_gated(tmp_path):
    follow("release-gate.md", tmp_path, COMMAND)
    assert ElementTree.parse(tmp_path / "gates.xml").findall(".//failure")


def test_a_phone_table_is_reproduced(tmp_path):
    follow("phone-table.md", tmp_path, COMMAND + TWO_CLIPS)
    ours, theirs = (
        json.loads((tmp_path / name / "report.json").read_text())["conditions"]
        for name in ("published", "their-table")
    )
    for key in ("wer", "audio_fingerprint"):
        assert [each[key] for each in ours] == [each[key] for each in theirs]


def test_the_samples_can_be_written_again_but_replace_nothing(tmp_path):
    samples.write(tmp_path)
    manifest = samples.write(tmp_path)
    assert len(badline.Clips(manifest)) == 10
    manifest.write_text("mine")
    with pytest.raises(badline.UsageError, match="choose another folder"):
        samples.write(tmp_path)
    assert manifest.read_text() == "mine"
