"""Times badline beside its peers, and prints a Markdown table for each suite."""

import argparse
import importlib
import os
import pkgutil
import tempfile
from pathlib import Path

from benchmarks import suites


def main() -> None:
    names = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("suite", nargs="*", help=f"some of {', '.join(names)} (default: all)")
    parser.add_argument("--build", type=Path, required=True, help="the CMake build folder")
    parser.add_argument(
        "--seconds", type=float, nargs="+", help="clip lengths, in place of each suite's own"
    )
    given = parser.parse_args()
    if unknown := set(given.suite) - set(names):
        parser.error(f"no suite {', '.join(sorted(unknown))}; choose from {', '.join(names)}")

    # Peers get one core, as badline does. These are read when NumPy is first imported.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[variable] = "1"
    from benchmarks.harness import Bench, print_table

    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(given.build.resolve(), Path(scratch), [])
        for name in given.suite or names:
            suite = importlib.import_module(f"benchmarks.suites.{name}")
            bench.seconds = given.seconds or getattr(suite, "SECONDS", [10])
            print_table(name, suite.run(bench))


if __name__ == "__main__":
    main()
