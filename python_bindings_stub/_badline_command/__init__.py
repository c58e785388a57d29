"""Starts the `badline` command without NumPy and the rest of the package, which take 0.1 s."""

import importlib.util
import sys


def main() -> int:
    spec = importlib.util.find_spec("badline")
    assert spec
    # The package is made known but not run, so that only the modules that are asked for load.
    sys.modules.setdefault("badline", importlib.util.module_from_spec(spec))
    from badline.__main__ import main as run_command

    return run_command()
