"""What scripts/check-install runs in an environment that has only the installed package."""

import importlib.metadata
import os
import re
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import numpy.random

SPEECH = "/usr/share/pocketsphinx/test/data/librivox"
# What the manylinux standard lets a wheel take from the system.
SYSTEM = re.compile(r"lib(c|m|mvec|dl|rt|pthread|z|gcc_s|stdc\+\+)\.so")


def mapped_libraries():
    paths = (Path(line.split()[-1]) for line in Path("/proc/self/maps").read_text().splitlines())
    return {path for path in paths if path.name.startswith("lib")}


before = mapped_libraries()
import badline

place = Path(sys.prefix).resolve()
package = Path(badline.__file__).resolve().parent

assert package.is_relative_to(place), package
assert (package / "py.typed").exists() and (package / "_core/graph.pyi").exists()
assert {each.name for each in importlib.metadata.distributions()} == {"badline", "numpy"}

options = ["--recipe", "call-train", "--noise", SPEECH, "--format", "flac"]
subprocess.run([place / "bin/badline", "augment", SPEECH, "-o", "calls", *options], check=True)
listing = {"env": {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}, "capture_output": True}
imports = subprocess.run([place / "bin/badline", "presets"], check=True, **listing).stderr
assert b"badline._core" in imports and b"numpy" not in imports
graph = badline.Graph("call-train", noise=SPEECH, speech=SPEECH)
[batch] = badline.Loader(SPEECH, graph, batch_size=8, shuffle=False)
written = badline.Clips("calls/manifest.jsonl")
assert [clip.id for clip in written] == batch["id"]
for row, length in enumerate(batch["lengths"]):
    np.testing.assert_allclose(written.load(row)[0], batch["audio"][row, :length], 0, 2**-15)

assert (package / "_samples/librivox").is_dir()
tutorial = runpy.run_path(str(Path(__file__).with_name("tutorial.py")))
tutorial["follow"]("like-your-calls.md", tempfile.mkdtemp(dir=place))

faster = badline.Graph({"steps": [{"type": "tempo", "factor": 2}]})
assert len(faster(np.zeros(16000), 16000, id="a").audio) == 8000

if os.environ.get("BADLINE_SELF_CONTAINED"):
    loaded = mapped_libraries() - before
    outside = [path for path in loaded if not path.is_relative_to(place)]
    assert any("opus" in path.name for path in loaded), loaded
    assert all(SYSTEM.match(path.name) for path in outside), outside
