import json
import pickle
from pathlib import Path

import pytest

import badline

SPEECH = Path("/usr/share/pocketsphinx/test/data/librivox")


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    folder = tmp_path_factory.mktemp("private-calls")
    graph = badline.Graph([{"type": "g711"}, {"type": "level", "level_dbov": -33}])
    for file in SPEECH.glob("*.wav"):
        badline.save(folder / file.name, graph(*badline.load(file), id=file.stem).audio, 16000)
    return folder


def test_a_profile_gives_marks_distances_and_a_page(calls):
    profile = badline.profile(calls, SPEECH, calls, labels=["calls", "<clean>", "again"])
    assert profile.marks["level_dbov"]["median"] == pytest.approx(-33, abs=1.5)
    assert profile.distances[0] > 0.5
    assert profile.distances[1] == 0
    assert "&#60;clean&#62;" in profile.page
    assert "private-calls" not in profile.page + str(profile) + json.dumps(profile.inputs)
    with pytest.raises(badline.UsageError, match="1 labels for 2 corpora"):
        badline.profile(calls, SPEECH, labels=["calls"])


def test_a_fitted_recipe_is_what_a_graph_takes(calls, tmp_path):
    rows = [{"audio_filepath": str(file)} for file in [*sorted(calls.iterdir())[:3], "absent.wav"]]
    recipe = badline.fit(rows, speech=SPEECH, output=tmp_path / "mine.yaml", draws=4)
    assert (tmp_path / "mine.yaml").read_text() == recipe.yaml
    assert badline.Graph(recipe).recipe == badline.Graph(tmp_path / "mine.yaml").recipe
    assert "g711" in [step["type"] for step in recipe["steps"]]
    assert recipe.report["check"] is None
    assert [failure.id for failure in recipe.failures] == ["absent"]
    assert pickle.loads(pickle.dumps(recipe)).yaml == recipe.yaml


def test_a_fit_writes_over_nothing_unasked(calls, tmp_path):
    with pytest.raises(badline.UsageError, match=r"must end in \.yaml"):
        badline.fit(calls, speech=SPEECH, output=tmp_path / "train.jsonl")
    (edited := tmp_path / "mine.yaml").write_text("# My own.")
    with pytest.raises(badline.UsageError, match="pass overwrite=True"):
        badline.fit(calls, speech=SPEECH, output=edited)
    assert edited.read_text() == "# My own."
    with pytest.raises(badline.UsageError, match="new or empty folder"):
        badline.fit(calls, speech=SPEECH, harvest_noise=calls)
