"""Runs every snippet of the README and the manual, in a folder with the files that they name."""

import importlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import RATE, voice, write_rows
from tutorial import TUTORIALS

import badline

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SNIPPETS = [
    pytest.param(found[1], found[2], id=f"{page.name}:{text.count(chr(10), 0, found.start()) + 1}")
    for page in PAGES
    for text in [page.read_text()]
    for found in re.finditer(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    # The test run has itself built the project, and test_nemo.py runs NeMo's configuration.
    if not re.match("scripts/|cmake |train_ds:", found[2])
    # Its snippets are parts of the examples, which the C++ tests build and run.
    if page.name != "cpp.md"
]

# What would need a GPU, a cluster or minutes, and what runs in its place.
STAND_INS = {
    "--recognizer pocketsphinx": "--recognizer 'command:sh asr.sh'",
    "--recognizer transformers:openai/whisper-base": "--recognizer 'command:sh asr.sh'",
    "openai:http://localhost:8000/v1 --model openai/whisper-base": "'command:sh asr.sh'",
    "build/quickstart/clips.jsonl": "test.jsonl",
    "--recognizer sherpa-onnx:model": "--recognizer 'command:sh asr.sh'",
    'badline.TransformersRecognizer("openai/whisper-base", language="en")': "load_model()",
    ".cuda()": "",
    ', resources={"num_gpus": 1}': "",
    "loader.epoch, 100": "loader.epoch, 2",
    "range(100)": "range(2)",
    "max_epochs=100": "max_epochs=2",
    "max_steps=1000, per_device_train_batch_size=16": "max_steps=1, per_device_train_batch_size=1",
    "--dev-hours 5 --test-hours 10": "--dev-hours 0.002 --test-hours 0.004",
    "-o my-calls.yaml": "-o my-calls.yaml --draws 4",
    'output="my-calls.yaml"': 'output="my-calls.yaml", draws=4',
    "num_workers=8": "num_workers=2",
    '"/shared/': '"',
}


@pytest.fixture(scope="module")
def files(tmp_path_factory, noise):
    folder = tmp_path_factory.mktemp("manual")
    shutil.copytree(noise, folder / "musan/noise")
    badline.save(folder / "clip.flac", voice(0, 2), RATE)
    rows = []
    for i in range(20):
        badline.save(folder / f"{i}.wav", voice(i, 3), RATE)
        labels = {"speaker": i % 10, "gender": "fm"[i % 2], "domain": "news", "speech_type": "read"}
        row = {"id": str(i), "audio_filepath": f"{i}.wav", "duration": 3, "text": "hello there"}
        rows.append(row | labels | {"channel": f"station-{i % 3}", "pred_text": "hello"})
    (folder / "calls").mkdir()
    for i in range(4):
        badline.save(folder / f"calls/{i}.wav", voice(i, 3, 8000), 8000)
    for name in ("all", "captions"):
        write_rows(folder / f"{name}.jsonl", rows)
    for name, speakers in (("train", (0, 1, 2)), ("dev", (3,)), ("test", (4, 5, 6, 7, 8))):
        write_rows(folder / f"{name}.jsonl", [row for row in rows if row["speaker"] in speakers])
    shutil.copy(folder / "test.jsonl", folder / "out.jsonl")
    for name in ("ref", "hyp"):
        (folder / f"{name}.txt").write_text(f"u1 hello {name}\n")
        (folder / f"{name}.trn").write_text(f"hello {name} (a)\n")
    (folder / "ref.stm").write_text("call A anna 0 1 hello\n")
    (folder / "hyp.ctm").write_text("call A 0 1 hello\n")
    (folder / "names.txt").write_text("hello\n")
    (folder / "asr.sh").write_text(
        """while IFS=':,' read -r _ id _; do echo '{"text": "hello there", "id": '$id}; done"""
    )
    turn = {"id": "t", "recording_id": "0", "start": 0, "duration": 1, "text": "hi", "speaker": "a"}
    subprocess.run(["gzip", write_rows(folder / "supervisions.jsonl", [turn])], check=True)

    badline.write_manifest(
        folder / "train.jsonl", folder / "train-cuts.jsonl.gz", manifest_format="lhotse"
    )

    test = folder / "test.jsonl"
    report = badline.evaluate(test, load_model(), output=folder / "release")
    shutil.copytree(folder / "release", folder / "candidate")
    predictions = [
        {"id": f"{name}__{clip.id}", "pred_text": "hello"}
        for name in ("clean", "g711", "opus-8k", "g711-babble-10db")
        for clip in badline.Clips(test)
    ]
    write_rows(folder / "predictions.jsonl", predictions)
    assert report["clean"].wer == 0
    return folder


def load_model():
    return lambda audios: ["hello there"] * len(audios)


def given_names(code):
    """What a snippet takes as given by the text around it."""
    audio = voice(0, 2)
    names = {
        "badline": badline,
        "graph": badline.Graph("call-train", noise="musan/noise", speech="train.jsonl"),
        "audio": audio,
        "padded": np.stack([audio, audio]),
        "lengths": [len(audio), RATE],
        "batch": np.ones((2, 300, 80), np.float32),
        "frames": [300, 200],
        "ids": ["a", "b"],
        "references": ["egy, kettő"],
        "hypotheses": ["egy"],
        "reference": "one two",
        "hypothesis": "one",
        "text": "İki",
        "load_model": lambda: lambda audios: ["hello there"] * len(audios),
    }
    if "badline.ray" in code:
        importlib.import_module("badline.ray")
    return names


def run_python(code, request):
    if "ray" in re.split(r"[._(]", code):
        request.getfixturevalue("ray_cluster")
    exec(code, given_names(code))


def run_sh(code, _):
    shell = f'badline() {{ "{sys.executable}" -m badline "$@"; }}\n{code}'
    subprocess.run(
        ["bash", "-euc", shell], env={**os.environ, "SLURM_ARRAY_TASK_ID": "63"}, check=True
    )


def run_yaml(code, _):
    Path("snippet.yaml").write_text("steps: []\n" + code if code.startswith("features") else code)
    if code.startswith("conditions:"):
        badline.evaluate("dev.jsonl", load_model(), conditions="snippet.yaml")
    else:
        badline.Graph("snippet.yaml")(
            voice(0), RATE, id="a", row={"domain": "studio", "duration": 3}
        )


def run_json(code, _):
    shutil.move("musan/noise/noise-0.wav", "musan/noise/noise-free-sound-0000.wav")
    badline.Graph({"steps": []}, noise="musan/noise").replay(voice(0), RATE, json.loads(code))


def run_cpp(code, _):
    given = (
        "badline::Graph& graph, std::span<const float> padded, std::span<const float> samples, "
        "std::span<const std::int64_t> lengths, std::span<const std::string> ids"
    )
    source = f"#include <badline/badline.hpp>\nvoid snippet({given}) {{\n{code}}}"
    built = Path(badline.__file__).parents[2] / "include"
    headers = [f"-I{folder}" for folder in (*(ROOT / "include").iterdir(), built)]
    compiler = ["c++", "-std=c++20", "-fsyntax-only", *headers, "-xc++", "-"]
    subprocess.run(compiler, input=source, text=True, check=True)


@pytest.mark.parametrize(("language", "code"), SNIPPETS)
def test_a_snippet_runs(language, code, files, tmp_path, monkeypatch, request):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "work"))
    for real, stand_in in STAND_INS.items():
        code = code.replace(real, stand_in)
    globals()[f"run_{language}"](code, request)


@pytest.mark.parametrize("page", [*PAGES, *TUTORIALS.glob("*.md")], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text()):
        name, _, anchor = target.partition("#")
        linked = page.parent / (name or page.name)
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
