"""What can be checked of the GPU's Python path and of scripts/gpu-check with stand-ins alone."""

import itertools
import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from badline import _frameworks

GPU_CHECK = Path(__file__).parents[2] / "scripts/gpu-check"


def test_a_jax_result_is_ready_on_a_stream_that_waits_for_the_kernels(monkeypatch):
    """JAX lends four streams in turn, and marks an imported array ready on the next of them."""
    lend = itertools.cycle([11, 12, 13, 14]).__next__
    waits = []

    def from_dlpack(array):
        stream = lend()
        assert array.__dlpack__(stream=stream) == f"capsule for {stream}"
        return SimpleNamespace(ready_on=stream, waits=waits.copy(), is_ready=lambda: True)

    array = SimpleNamespace(
        device=SimpleNamespace(get_stream_for_external_ready_events=lend),
        __dlpack_device__=lambda: (2, 5),
        __dlpack__=lambda stream: f"capsule for {stream}",
    )
    monkeypatch.setattr(_frameworks.cuda, "order_streams", lambda *order: waits.append(order))
    jax = SimpleNamespace(dlpack=SimpleNamespace(from_dlpack=from_dlpack))
    for _ in range(4):
        waits.clear()
        framework = _frameworks._JaxOnGpu(jax, array)
        result = framework.finish(array)
        assert result.ready_on != framework.stream
        assert (framework.stream, result.ready_on, 5) in result.waits


@pytest.fixture
def gpu_check(tmp_path):
    """Runs the script with programs that only say how they were called."""

    def run(*stages, sanitizer="exit 0", python="exit 0"):
        programs = {
            "cmake": 'echo "cmake $1"',
            "python3": f'[ "$1" != -c ] || exec echo 90; echo "ran $*"; {python}',
            "compute-sanitizer": sanitizer,
        }
        for name, body in programs.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / name).chmod(0o755)
        env = {"PATH": f"{tmp_path}:{os.defpath}", "BADLINE_GPU_BUILD": str(tmp_path)}
        return subprocess.run([GPU_CHECK, *stages], env=env, capture_output=True, text=True)

    return run


def test_gpu_check_goes_on_when_the_sanitizer_refuses_the_device(gpu_check):
    ended = gpu_check(sanitizer="echo '========= Error: Device not supported'; exit 1")
    assert ended.returncode == 3
    assert ended.stdout.count("NOT RUN, because compute-sanitizer does not support") == 4
    assert ended.stdout.endswith("benchmark: passed\n")


def test_gpu_check_fails_on_a_finding_and_still_runs_the_rest(gpu_check):
    ended = gpu_check(sanitizer='[ "$2" != racecheck ]')
    assert ended.returncode == 1
    assert "racecheck: FAILED" in ended.stdout
    assert ended.stdout.count(": passed") == 7


def test_gpu_check_builds_and_runs_one_stage_alone(gpu_check):
    ended = gpu_check("frameworks")
    assert ended.returncode == 0
    assert "cmake --build" in ended.stdout
    assert [line for line in ended.stdout.splitlines() if line.startswith("ran")] == [
        "ran cuda/check/test_gpu.py -v Frameworks"
    ]
    assert gpu_check("frameworks", python="exit 1").returncode == 1
    assert "not one of the stages: build kernels" in gpu_check("speed").stderr
