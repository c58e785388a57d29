import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import jsonschema
import numpy as np
import pytest
import yaml

import badline
from badline import Choice, Range, steps

TONE = np.sin(np.arange(8000) * 0.3, dtype=np.float32) / 4


def test_typed_steps_are_the_recipe_that_a_dict_gives():
    opus = steps.Opus(bitrate_kbps=Range(6, 12), loss=steps.Opus.Loss(rate=0.1))
    graph = badline.Graph([steps.OneOf([steps.G711(law=Choice("mu", "a"), weight=2), opus], p=0.5)])
    assert pickle.loads(pickle.dumps(opus)) == opus
    assert graph.recipe["steps"] == yaml.safe_load("""
        - type: one_of
          p: 0.5
          steps:
            - {type: g711, law: {choice: [mu, a]}, weight: 2}
            - {type: opus, bitrate_kbps: {min: 6, max: 12}, loss: {rate: 0.1}}""")
    with pytest.raises(TypeError, match="bitrate"):
        steps.Opus(bitrate=8)


def test_a_type_checker_finds_each_slip_and_nothing_else(tmp_path):
    right = [
        "steps.G711(law=Choice('mu', 'a'), loss=steps.G711.Loss(rate=Range(0, 0.1)))",
        "Graph([steps.Speed(factor=Choice(0.9, 1)), steps.Opus(bitrate_kbps=Range(6, 12))])",
    ]
    wrong = [
        "steps.Opus(bitrate=8)",
        "steps.G711(law='ulaw')",
        "steps.Speed()",
        "steps.Opus(bitrate_kbps=8, complexity=Range(0.5, 3))",
    ]
    lines = ["from badline import Choice, Graph, Range, steps", *right, *wrong]
    (tmp_path / "use.py").write_text("\n".join(lines))
    found = subprocess.run(
        [sys.executable, "-m", "mypy", "--no-site-packages", "--follow-imports=silent", "use.py"],
        cwd=tmp_path,
        env=os.environ | {"MYPYPATH": str(Path(badline.__file__).parent.parent)},
        capture_output=True,
        text=True,
    ).stdout
    flagged = {lines[int(row.split(":")[1]) - 1] for row in found.splitlines() if ": error" in row}
    assert flagged == set(wrong), found


def test_one_step_applies_in_one_line():
    out = badline.apply(steps.Gain(gain_db=-6), TONE, 8000)
    assert out.sample_rate == 8000
    np.testing.assert_allclose(out.audio, TONE * 10 ** (-6 / 20), rtol=1e-5)


def test_the_caller_can_supply_the_buffer():
    graph = badline.Graph("phone-line")
    buffer = np.zeros(20000, np.float32)
    out = graph(TONE, 16000, id="a", out=buffer)
    assert out.audio.base is buffer
    assert np.array_equal(out.audio, graph(TONE, 16000, id="a").audio)
    with pytest.raises(badline.UsageError, match="at least 8000 samples"):
        graph(TONE, 16000, id="a", out=buffer[:10])
    buffer.flags.writeable = False
    with pytest.raises(badline.UsageError, match="read-only"):
        graph(TONE, 16000, id="a", out=buffer)


def test_the_schema_takes_every_preset_and_refuses_slips():
    schema = json.loads(
        subprocess.check_output([sys.executable, "-m", "badline", "steps", "--schema"])
    )
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    recipes = [yaml.safe_load(text) for text in badline.presets().values()]
    recipes = [recipe for recipe in recipes if "conditions" not in recipe]
    assert len(recipes) > 5
    for recipe in recipes:
        validator.validate(recipe)
    for step in (
        {"type": "opus", "bitrate": 8},
        {"type": "opsu"},
        {"type": "one_of", "steps": []},
        {"type": "speed", "factor": 99},
        {"type": "speed", "factor": [0.9, 1.1]},
        {"type": "one_of", "steps": [{"type": "g711", "loss": {"rat": 0.1}}]},
    ):
        assert not validator.is_valid({"steps": [step]})
