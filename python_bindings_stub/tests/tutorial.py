"""Follows a tutorial as a reader would. It needs only the standard library."""

import os
import re
import subprocess
import sys
from pathlib import Path

TUTORIALS = Path(__file__).parents[2] / "docs/tutorials"


def _form(text):
    """Without figures and spacing, which vary with the libraries' versions."""
    return " ".join(re.sub(r"[-+]?\d[\d.,]*", "#", text).split())


def follow(name, folder, prelude=""):
    """Runs each block of code, and requires it to print the lines of a `text` block after it."""
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    printed = ""
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", (TUTORIALS / name).read_text(), re.M | re.S)
    assert blocks
    for language, code in blocks:
        if language != "text":
            shell = ["bash", "-euc", f"exec 2>&1\n{prelude}\n{code}"]
            command = {"sh": shell, "python": [sys.executable, "-c", code]}[language]
            env = {**os.environ, "PATH": path}
            ended = subprocess.run(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True)
            printed = ended.stdout
            assert ended.returncode == 0, code + printed
        else:
            for line in code.splitlines():
                assert _form(line) in _form(printed), f"{line}\nis not in\n{printed}"
