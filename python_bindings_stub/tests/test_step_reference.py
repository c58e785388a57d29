import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_the_step_reference_says_what_the_steps_declare():
    steps = json.loads(
        subprocess.check_output([sys.executable, "-m", "badline", "steps", "--json"])
    )
    page = runpy.run_path(ROOT / "scripts/step_reference.py")["page"](steps)
    assert (ROOT / "docs/steps.md").read_text() == page, "run scripts/step-reference"
    assert {file.stem for file in (ROOT / "docs/steps").iterdir()} == {s["name"] for s in steps}


def test_each_snippet_of_the_cpp_page_is_in_a_compiled_example():
    compiled = " ".join(" ".join(f.read_text().split()) for f in (ROOT / "examples").glob("*.cpp"))
    snippets = re.findall(r"```cpp\n(.*?)```", (ROOT / "docs/cpp.md").read_text(), re.DOTALL)
    assert len(snippets) > 9
    assert [code for code in snippets if " ".join(code.split()) not in compiled] == []
