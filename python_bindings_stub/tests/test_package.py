import ast
import inspect
import subprocess
import sys
from pathlib import Path

import pytest

import badline
from badline import _core

ROOT = Path(__file__).parents[2]
TOPICS = [name for name, value in vars(_core).items() if inspect.ismodule(value)]


def public(names):
    return {name for name in names if not name.startswith("_")}


def declared(body):
    """The nodes of a stub's module or class, by the names that they declare."""
    names = {}
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names[node.name] = node
        elif isinstance(node, ast.AnnAssign):
            names[node.target.id] = node
        elif isinstance(node, ast.Assign):
            names[node.targets[0].id] = node
    return names


@pytest.mark.parametrize("topic", TOPICS)
def test_stubs_declare_what_the_bindings_define(topic):
    stub = ROOT / "python_bindings_stub/badline/_core" / f"{topic}.pyi"
    nodes = declared(ast.parse(stub.read_text()).body)
    module = getattr(_core, topic)
    assert public(nodes) == public(vars(module))
    for name in public(nodes):
        if isinstance(nodes[name], ast.ClassDef):
            assert public(declared(nodes[name].body)) == public(vars(getattr(module, name))), name


def test_the_package_has_the_version_of_the_library():
    assert f'\nversion = "{badline.__version__}"\n' in (ROOT / "pyproject.toml").read_text()


def test_importing_needs_only_numpy():
    code = (
        "import sys, numpy.random; before = set(sys.modules); import badline;"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before}"
        " - sys.stdlib_module_names - {'numpy'})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["badline"]


def test_the_command_runs_and_gives_its_exit_status(manifest, tmp_path):
    command = [sys.executable, "-m", "badline", "augment", manifest, "-o", tmp_path, "--recipe"]
    assert subprocess.run([*command, "phone-line"]).returncode == 0
    assert len(list(tmp_path.glob("audio/*.wav"))) == 23
    refused = subprocess.run([*command, "phone-lime"], capture_output=True, text=True)
    assert refused.returncode == 2
    assert "phone-line" in refused.stderr
