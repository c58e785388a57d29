"""What a released version wrote still opens, replays, resumes and compares."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import read_rows, write_rows

import badline

PLACES = [Path(__file__).parents[2] / "tests/released"]
if data := os.environ.get("BADLINE_TEST_DATA"):
    PLACES.append(Path(data).parent / "released")
SAMPLES = [found.parent for place in PLACES for found in sorted(place.glob("*/graph.pickle"))]
EVAL = "eval clips.jsonl -o results --recognizer pocketsphinx --conditions conditions.yaml"


@pytest.fixture(params=SAMPLES, ids=lambda path: f"{path.parts[-3]}-{path.name}", autouse=True)
def stored(request, tmp_path, monkeypatch):
    """The samples' own folder. The test works in a copy."""
    copy = shutil.copytree(request.param, tmp_path / "copy")
    for path in [copy, *copy.rglob("*")]:
        path.chmod(0o700)
    monkeypatch.chdir(copy)
    return request.param


def run(arguments, *more):
    command = [sys.executable, "-m", "badline", *arguments.split(), *map(str, more)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout


def visible_files(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {p.relative_to(folder): p.read_bytes() for p in files if ".badline" not in p.parts}


def test_traces_replay():
    graph = badline.Graph({"steps": []}, speech="clips.jsonl")
    rows = read_rows("augmented/manifest.jsonl")
    assert len(rows) == 4
    for row in rows:
        output = graph.replay(*badline.load(f"clips/{row['id']}.flac"), row["trace"])
        written, _ = badline.load(Path("augmented", row["audio_filepath"]))
        assert output.trace == row["trace"]
        np.testing.assert_array_equal(np.round(output.audio * 32768), written * 32768)


@pytest.mark.parametrize("killed", [False, True])
def test_an_output_folder_resumes(stored, killed):
    if killed:
        Path("augmented/manifest.jsonl").unlink()
        next(Path("augmented/audio").iterdir()).unlink()
    run("augment clips.jsonl -o augmented --recipe recipe.yaml --seed 3 --format flac")
    assert visible_files("augmented") == visible_files(stored / "augmented")


def test_an_output_folder_is_input_and_can_be_replaced():
    run("augment augmented -o again --recipe phone-line")
    assert len(read_rows("again/manifest.jsonl")) == 4
    run("augment clips.jsonl -o augmented --recipe phone-line --overwrite")
    assert [path.suffix for path in Path("augmented/audio").iterdir()] == [".wav"] * 4


def test_hypotheses_resume_and_the_report_is_a_baseline(stored):
    run(EVAL, "--baseline", stored / "results/report.json")
    # A clip that was recognized again would have another time.
    rows = read_rows("results/hypotheses.jsonl")
    assert all(row.pop("recognizer_versions") for row in rows)
    assert rows == read_rows(stored / "results/hypotheses.jsonl")
    old, new = (json.loads(Path(at, "results/report.json").read_text()) for at in (stored, "."))
    for before, after in zip(old["conditions"], new["conditions"], strict=True):
        for key in "name", "wer", "cer", "word_errors", "audio_fingerprint":
            assert after[key] == before[key]
    assert new["data"]["audio_fingerprint"] == old["data"]["audio_fingerprint"]
    assert "g711" in run("compare", stored / "results", "results")


def test_an_old_run_that_counted_tags_is_no_baseline():
    shutil.copytree("results", "old")
    rows = read_rows("old/hypotheses.jsonl")
    rows[0]["pred_text"] += " [noise]"
    write_rows(Path("old/hypotheses.jsonl"), rows)
    command = [sys.executable, "-m", "badline", *EVAL.split(), "--baseline", "old"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode != 0
    assert "counted tags" in result.stderr


def test_an_old_report_is_a_baseline_only_if_it_is_known_to_have_counted_no_tags():
    now = badline.evaluate_hypotheses("clips.jsonl", ["results"], conditions="conditions.yaml")
    hypotheses = Path("results/hypotheses.jsonl")
    rows = read_rows(hypotheses)
    hypotheses.unlink()
    now.check(baseline="results")  # PocketSphinx writes none.
    old = json.loads(Path("results/report.json").read_text())
    old["recognizer"]["name"] = "another"
    Path("results/report.json").write_text(json.dumps(old))
    assert "may count tags" in run("compare", "results", "results")
    for baseline in "results", badline.Report(old):
        with pytest.raises(badline.UsageError, match=r"Keep its hypotheses\.jsonl beside it"):
            now.check(baseline=baseline)
    write_rows(hypotheses, rows[1:])
    with pytest.raises(badline.UsageError, match="older run"):
        now.check(baseline="results")
    write_rows(hypotheses, rows)
    now.check(baseline="results")


def test_hypotheses_are_scored_again_and_the_report_opens(stored):
    report = badline.Report.load(stored / "results/report.json")
    again = badline.evaluate_hypotheses("clips.jsonl", ["results"], conditions="conditions.yaml")
    assert [again[name].wer for name in ("clean", "g711")] == [
        report[name].wer for name in ("clean", "g711")
    ]


def test_a_pickled_graph_and_a_loader_state_go_on():
    graph = pickle.loads(Path("graph.pickle").read_bytes())
    unbroken = list(
        badline.Loader("clips.jsonl", badline.Graph("phone-line", seed=3), batch_size=1)
    )
    loader = badline.Loader("clips.jsonl", graph, batch_size=1)
    loader.load_state_dict(json.loads(Path("loader-state.json").read_text()))
    for resumed, expected in zip(loader, unbroken[1:], strict=True):
        assert resumed["id"] == expected["id"]
        np.testing.assert_array_equal(resumed["audio"], expected["audio"])
