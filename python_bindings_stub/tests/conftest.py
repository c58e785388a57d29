import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import badline

RATE = 16000

# Ray reads these as it is imported. They keep it on the loopback address, and reporting nothing.
os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


def voice(seed, seconds=1.0, rate=RATE):
    """Something like speech: harmonics of a pitch, in syllables."""
    rng = np.random.default_rng(seed)
    time = np.arange(round(seconds * rate)) / rate
    pitch = rng.uniform(90, 240)
    tone = sum(np.sin(2 * np.pi * pitch * k * time + rng.uniform(0, 6)) / k for k in range(1, 13))
    return (0.1 * tone * np.sin(2 * np.pi * rng.uniform(1, 3) * time) ** 2).astype(np.float32)


def read_rows(manifest):
    return [json.loads(line) for line in Path(manifest).read_text().splitlines()]


def write_rows(manifest, rows):
    manifest.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return manifest


@pytest.fixture(scope="session")
def manifest(tmp_path_factory):
    """23 FLAC clips of 0.3 to 1.4 s, by 8 speakers."""
    folder = tmp_path_factory.mktemp("speech")
    rows = []
    for index in range(23):
        name = f"clip-{index:02}"
        audio = voice(index, 0.3 + 0.05 * (index * 7 % 23))
        badline.save(folder / f"{name}.flac", audio, RATE)
        rows.append(
            {
                "audio_filepath": f"{name}.flac",
                "duration": len(audio) / RATE,
                "text": f"this is clip {index}",
                "speaker": f"speaker-{index % 8}",
            }
        )
    return write_rows(folder / "train.jsonl", rows)


@pytest.fixture(scope="session")
def noise(tmp_path_factory):
    folder = tmp_path_factory.mktemp("noise")
    for index in range(3):
        hiss = np.random.default_rng(index).uniform(-0.3, 0.3, 2 * RATE)
        badline.save(folder / f"noise-{index}.wav", hiss, RATE)
    return folder


@pytest.fixture(scope="session")
def graph(manifest, noise):
    return badline.Graph("call-train", seed=5, noise=noise, speech=manifest)


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("BADLINE_TEST_DATA"):
        pytest.skip("BADLINE_TEST_DATA is not set")
    return Path(os.environ["BADLINE_TEST_DATA"])


@pytest.fixture(scope="session")
def expected(graph, manifest):
    """What the graph gives a clip of the manifest, by its id."""

    def output(id, epoch=0):
        return graph(*badline.load(manifest.parent / f"{id}.flac"), id=id, epoch=epoch)

    return output


@pytest.fixture(scope="session")
def check_batch(expected):
    def check(batch, epoch):
        audio, lengths = np.asarray(batch["audio"]), batch["lengths"].tolist()
        assert (batch["epoch"], batch["sample_rate"]) == (epoch, RATE)
        assert (audio.dtype, audio.shape) == (np.float32, (len(batch["id"]), max(lengths)))
        for row, id in enumerate(batch["id"]):
            output = expected(id, epoch)
            np.testing.assert_array_equal(audio[row, : lengths[row]], output.audio)
            assert not audio[row, lengths[row] :].any()
            assert batch["trace"][row] == output.trace
            assert batch["text"][row] == f"this is clip {int(id[-2:])}"
            assert batch["duration"][row] == output.duration_s

    return check


@pytest.fixture
def run_example():
    def run(name, *arguments):
        script = Path(__file__).parents[2] / "examples" / name
        return subprocess.check_output([sys.executable, script, *arguments], text=True)

    return run


@pytest.fixture(scope="module")
def ray_cluster():
    ray = pytest.importorskip("ray")
    with pytest.MonkeyPatch.context() as patch:
        # That process asks cloud metadata servers where it runs, even with statistics off.
        patch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
        context = ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=2**27)
        assert context.address_info["node_ip_address"] == "127.0.0.1"
        patch.setenv("RAY_ADDRESS", context.address_info["address"])
        yield
        ray.shutdown()


def files_of(folder):
    """The bytes of a run's output, by name."""
    paths = [folder / "manifest.jsonl", *folder.glob("audio/*"), *folder.glob("clean/*")]
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def interrupt_soon():
    """Presses Ctrl-C in this process."""
    # A shell starts background jobs with Ctrl-C ignored, and Python then leaves it so.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
